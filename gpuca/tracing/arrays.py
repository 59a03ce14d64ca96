"""What the function gets in place of an array, and numpy's operators on that."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike

from gpuca.circuits.circuit import Offset, reach_of
from gpuca.circuits.numbers import Number
from gpuca.tracing.call import NEIGHBOURS, Refusal, users_line
from gpuca.tracing.clock import Clock
from gpuca.tracing.fields import Field, applied, cast, constant
from gpuca.tracing.operations import GATES, SCALING, WHERE, Gates
from gpuca.tracing.shapes import WHOLE, Part, Side, refuse_slice, window
from gpuca.tracing.wiring import FURTHEST

FUNCTIONS: dict[Any, Callable[..., Any]] = {}
"""What stands for each of numpy's functions: see functions.py."""

WHOLE_GRID = f"a cell cannot depend on the whole grid: {NEIGHBOURS}"
METHODS = "all any astype choose clip copy max mean min nonzero prod round sum"


class Array(NDArrayOperatorsMixin):
    def __init__(self, field: Field, part: Part = WHOLE, base: "Array | None" = None) -> None:
        """With a `base` it is a view of that array, and neither may change while it is in use."""
        self._field, self.part, self.line = field, part, users_line()
        self._base, self._viewed = base, None if base is None else base.field

    @property
    def field(self) -> Field:
        if self._base is not None and self._base.field is not self._viewed:
            raise Refusal("this is a view of an array that has changed since: take a .copy() of it")
        return self._field

    @field.setter
    def field(self, field: Field) -> None:
        if self._base is not None:
            raise Refusal("this changes a view, and so the array behind it: take a .copy() first")
        self._field, self.line = field, users_line()

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.field.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def shape(self) -> tuple[Side, ...]:
        return self.part.shape

    @property
    def size(self) -> Side:
        return self.shape[0] if self.ndim == 1 else Side()

    def view(self, dtype: DTypeLike) -> "Array":
        new, old = np.dtype(dtype), self.dtype
        if new != old and (new.itemsize != old.itemsize or new.kind not in "iu" or old.kind == "f"):
            raise Refusal("this view would change the cells' values or their number: use astype")
        return Array(cast(self.field, dtype), self.part, self)

    def fill(self, value: Any) -> None:
        self[...] = value

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in METHODS.split():
            return partial(self.call, getattr(np, name), self)
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        raise Refusal(f".{name} cannot be traced: {NEIGHBOURS}")

    def __getitem__(self, index: Any) -> Any:
        if index is None:
            return FUNCTIONS[np.stack]([self])
        if mask := mask_of(index):
            self.part.check_whole()
            return Array(self.field, Part(mask.whole.nonzero))
        offset, part = window(index, self.part)
        return self if part == self.part else shifted(self, offset, part, base=self)

    def __setitem__(self, index: Any, value: Any) -> None:
        if (target := self[index]) is not self and mask_of(index) is None:
            refuse_slice()
        part_of([target, value])
        (new,) = operands_of([self, value])[1:]
        new = cast(new, self.dtype) if isinstance(new, Field) else constant(new, self.dtype)
        mask = mask_of(index)
        self.field = applied(np.where, [mask, new, self.field], WHERE) if mask else new

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **named: Any) -> Any:
        if any(map(has_own_operators, (*inputs, *named.get("out", ())))):
            return NotImplemented
        if method != "__call__":
            raise Refusal(WHOLE_GRID)
        name, out = ufunc.__name__, named.pop("out", None)
        wanted = named.pop("where", True) if out else True
        for option in named:
            raise Refusal(f"{name}'s {option}= cannot be traced: use astype or np.where")
        if ufunc is np.divmod and not out:
            return np.floor_divide(*inputs), np.remainder(*inputs)
        if ufunc.nout > 1 or ufunc.signature:
            raise Refusal(f"{name} cannot be traced, as it is not one value for each cell")
        result = elementwise(ufunc, inputs, gates_for(ufunc, inputs))
        if not out:
            return result
        if not isinstance(target := out[0], Array):
            Side().refuse()
        FUNCTIONS[np.copyto](target, result, where=wanted)
        return target

    def __array_function__(self, function: Any, types: Any, given: Any, named: Any) -> Any:
        if not all(issubclass(kind, Array | np.ndarray) for kind in types):
            return NotImplemented
        return self.call(function, *given, **named)

    @staticmethod
    def call(function: Any, /, *given: Any, **named: Any) -> Any:
        if function not in FUNCTIONS:
            raise Refusal(
                f"np.{function.__name__} cannot be traced: work on each cell with arithmetic and "
                f"np.where, and {NEIGHBOURS}"
            )
        return FUNCTIONS[function](*given, **named)

    def __copy__(self, memo: object = None) -> "Array":
        return Array(self.field, self.part)

    __deepcopy__ = __copy__

    def __repr__(self) -> str:
        return f"<a stand-in for an array of {self.dtype}>"

    def __bool__(self) -> NoReturn:
        raise Refusal(
            "`if`, `and`, `or`, `not`, `in`, `min` and `max` need one answer for the whole grid: "
            "write np.where(condition, a, b), &, |, ~, np.isin, np.minimum and np.maximum"
        )

    def __iter__(self) -> NoReturn:
        raise Refusal(
            f"a loop cannot go over the cells, as all are worked on at once: {NEIGHBOURS}"
        )

    def __hash__(self) -> NoReturn:
        raise Refusal(
            "a dict or a set takes one key, and gets one for each cell: "
            "write np.vectorize(table.get)(cells), or np.isin(cells, list)"
        )

    def __len__(self) -> NoReturn:
        Side().refuse()

    def __float__(self) -> NoReturn:
        raise Refusal(
            "this needs one number, and gets one for each cell: use numpy's function, such as "
            "np.exp for math.exp, or make a list into np.array(list)[cells]"
        )

    __index__ = __int__ = __float__

    def __array__(self, *given: object, **named: object) -> NoReturn:
        raise Refusal(
            "this needs a real array, as scipy and most libraries do: write "
            "gpuca.convolve(cells, weights) for a filter, np.take(table, cells) for a lookup, "
            "np.zeros_like(cells) for a new array, and astype for a type"
        )


def has_own_operators(operand: object) -> bool:
    return hasattr(operand, "__array_ufunc__") and not isinstance(operand, Array | np.ndarray)


def gates_for(ufunc: np.ufunc, inputs: Sequence[Any]) -> Gates | None:
    if ufunc is np.invert and inputs[0].dtype == bool:
        return GATES[np.logical_not]
    if ufunc is np.multiply and not all(isinstance(one, Array) for one in inputs):
        return SCALING
    return GATES.get(ufunc)


def mask_of(index: Any) -> Field | None:
    """The mask that an index is, if it is one."""
    (first, *others) = index if isinstance(index, tuple) and index else (index,)
    if others or not isinstance(first, Array) or first.dtype != bool:
        return None
    first.part.check_whole()
    return first.field


def shifted(array: Array, offset: Offset, part: Part, base: Array | None = None) -> Array:
    field = array.field.moved(*offset)
    reach = max(reach_of([wire for key in field.keys(deep=True) for wire, _ in key.terms]))
    if reach > FURTHEST:
        raise Refusal(f"this reaches {reach} cells away, and a rule can reach at most {FURTHEST}")
    return Array(field, part, base)


def part_of(values: Sequence[Any]) -> Part:
    """The one that all the arrays among them have."""
    parts = [value.part for value in values if isinstance(value, Array)]
    if len({*parts}) > 1:
        for part in parts:
            part.check_whole()
    return parts[0] if parts else WHOLE


def operands_of(values: Sequence[Any]) -> list[Any]:
    """Fields and scalars."""

    def operand(value: Any) -> Any:
        if isinstance(value, Array):
            return value.field
        if isinstance(value, Clock):  # an int takes the type of those beside it
            beside = (one.dtype for one in values if isinstance(one, Array | np.generic))
            dtype = np.result_type(value.kind(0), *beside)
            return Field(dtype, value.number) if fits(value.number, dtype) else value.value
        if isinstance(value, Side):
            value.refuse()
        if np.ndim(value):
            raise Refusal(
                f"an array of shape {np.shape(value)} cannot be laid over a world of any size: "
                "name the parameters x and y, or keep a fixed map in the cells' own states"
            )
        return value

    return [*map(operand, values)]


def fits(number: Number, dtype: np.dtype[Any]) -> bool:
    most = np.iinfo(dtype).max if dtype.kind in "iu" else 1 << np.finfo(dtype).nmant
    least = 0 if dtype.kind == "u" else -most
    return least <= number.least and number.most <= most


def elementwise(
    function: Callable[..., Any], values: Sequence[Any], gates: Gates | None = None
) -> Array:
    return Array(applied(function, operands_of(values), gates), part_of(values))
