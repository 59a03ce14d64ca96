"""`generation`, which acts as a Python int.

Once it is down to a few values, as in `generation % 2`, it becomes a real int. The function is then
called again for each other value, so it can use `if` on it, or roll by it.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuca.circuits.circuit import ALL
from gpuca.circuits.numbers import Number
from gpuca.tracing.call import Refusal
from gpuca.tracing.operations import GATES

Sign = Callable[..., Any]

FEW_VALUES, MOST_BRANCHES = 8, 64
ADVICE = "take a remainder or compare it first, as in generation % 4 or generation < 100"


class Branches:
    """Iterating gives the same object for each call of the function, set to its own branch."""

    def __init__(self) -> None:
        self._waiting: list[dict[Number, int]] = [{}]
        self._count = 1

    def __iter__(self) -> Iterator["Branches"]:
        while self._waiting:
            self._values, self.taken = self._waiting.pop(), ALL
            yield self

    def value_of(self, number: Number) -> int:
        if number not in self._values:
            self._count += (number.most - number.least) // number.step
            if self._count > MOST_BRANCHES:
                raise Refusal(f"the generation can choose among at most {MOST_BRANCHES} cases")
            first, *others = number.values
            self._waiting += [{**self._values, number: other} for other in others]
            self._values[number] = first
        self.taken &= number.equals(Number.always(self._values[number]))
        return self._values[number]


def method(sign: Sign, ufunc: np.ufunc, reflected: bool = False) -> Sign:
    """Where there are no gates for it, each of the clock's values gets a branch."""

    def operate(self: "Clock", *others: Any) -> Any:
        if not all(isinstance(other, Clock) or np.isscalar(other) for other in others):
            return NotImplemented
        operands = [*others, self] if reflected else [self, *others]
        kinds = [one.kind if isinstance(one, Clock) else type(one) for one in operands]
        result = None
        if ufunc in GATES and all(kind is np.int64 or issubclass(kind, int) for kind in kinds):
            result = GATES[ufunc].build(*map(number_of, operands))
        if result is None or (np.int64 in kinds and result.width > 63):
            return sign(*(one.value if isinstance(one, Clock) else one for one in operands))
        kind = type(sign(*(np.int64(1) if kind is np.int64 else 1 for kind in kinds)))
        clock = Clock(result, self.branches, kind)
        return clock.value if result.most - result.least < FEW_VALUES * result.step else clock

    return operate


def both_ways(sign: Sign, ufunc: np.ufunc) -> tuple[Sign, Sign]:
    return method(sign, ufunc), method(sign, ufunc, reflected=True)


def number_of(operand: Any) -> Number:
    return operand.number if isinstance(operand, Clock) else Number.always(int(operand))


@dataclass(eq=False)
class Clock:
    number: Number
    branches: Branches
    kind: type = int
    """It becomes np.int64 on meeting one, and then no longer takes an array's type."""

    @property
    def value(self) -> Any:
        if self.number.most - self.number.least >= MOST_BRANCHES * self.number.step:
            self.refuse()
        return self.kind(self.branches.value_of(self.number))

    __add__, __radd__ = both_ways(operator.add, np.add)
    __sub__, __rsub__ = both_ways(operator.sub, np.subtract)
    __mul__, __rmul__ = both_ways(operator.mul, np.multiply)
    __and__, __rand__ = both_ways(operator.and_, np.bitwise_and)
    __or__, __ror__ = both_ways(operator.or_, np.bitwise_or)
    __xor__, __rxor__ = both_ways(operator.xor, np.bitwise_xor)
    __mod__, __rmod__ = both_ways(operator.mod, np.remainder)
    __floordiv__, __rfloordiv__ = both_ways(operator.floordiv, np.floor_divide)
    __truediv__, __rtruediv__ = both_ways(operator.truediv, np.true_divide)
    __pow__, __rpow__ = both_ways(operator.pow, np.power)
    __lshift__, __rlshift__ = both_ways(operator.lshift, np.left_shift)
    __rshift__, __rrshift__ = both_ways(operator.rshift, np.right_shift)
    __eq__, __ne__ = method(operator.eq, np.equal), method(operator.ne, np.not_equal)
    __lt__, __le__ = method(operator.lt, np.less), method(operator.le, np.less_equal)
    __gt__, __ge__ = method(operator.gt, np.greater), method(operator.ge, np.greater_equal)
    __neg__, __abs__ = method(operator.neg, np.negative), method(abs, np.absolute)
    __array_priority__ = 1  # so that numpy's scalars leave their operators to these

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        return int(self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.value, dtype)

    def refuse(self) -> NoReturn:
        raise Refusal(f"the generation has too many values for this: {ADVICE}")
