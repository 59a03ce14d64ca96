"""`generation`, which acts as a Python int.

Once it is down to a few values, as in `generation % 2`, it becomes a real int. The function is then
called again for each other value, so it can use `if` on it, or roll by it.
"""

from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from gpuca.circuits.circuit import ALL
from gpuca.circuits.numbers import Number
from gpuca.tracing.call import Refusal
from gpuca.tracing.operations import GATES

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


def method(ufunc: np.ufunc, kind: type = int, reflected: bool = False) -> Callable[..., Any]:
    def operate(self: "Clock", *others: Any) -> Any:
        if any(isinstance(other, float | np.floating) for other in others):
            self.refuse()
        if not all(isinstance(other, Clock | int | np.integer) for other in others):
            return NotImplemented
        numbers = [o.number if isinstance(o, Clock) else Number.always(int(o)) for o in others]
        numbers.insert(reflected, self.number)
        result = GATES[ufunc].build(*numbers) or self.refuse()
        if result.most - result.least < FEW_VALUES * result.step:
            return kind(self.branches.value_of(result))
        return Clock(result, self.branches)

    return operate


def both_ways(ufunc: np.ufunc) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return method(ufunc), method(ufunc, reflected=True)


class Clock:
    def __init__(self, number: Number, branches: Branches) -> None:
        self.number, self.branches = number, branches

    __add__, __radd__ = both_ways(np.add)
    __sub__, __rsub__ = both_ways(np.subtract)
    __mul__, __rmul__ = both_ways(np.multiply)
    __and__, __rand__ = both_ways(np.bitwise_and)
    __or__, __ror__ = both_ways(np.bitwise_or)
    __xor__, __rxor__ = both_ways(np.bitwise_xor)
    __floordiv__, __mod__ = method(np.floor_divide), method(np.remainder)
    __lshift__, __rshift__ = method(np.left_shift), method(np.right_shift)
    __eq__, __ne__ = method(np.equal, bool), method(np.not_equal, bool)
    __lt__, __le__ = method(np.less, bool), method(np.less_equal, bool)
    __gt__, __ge__ = method(np.greater, bool), method(np.greater_equal, bool)
    __neg__ = method(np.negative)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        if self.number.most - self.number.least >= MOST_BRANCHES * self.number.step:
            self.refuse()
        return self.branches.value_of(self.number)

    def refuse(self, *arguments: object) -> NoReturn:
        raise Refusal(f"the generation has too many values for this: {ADVICE}")

    __truediv__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __pow__ = __rpow__ = refuse
