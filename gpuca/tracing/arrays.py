"""What the function gets in place of an array, and numpy's operators on that."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike

from gpuca.circuits.circuit import Wire
from gpuca.circuits.numbers import Number
from gpuca.tracing.call import CALL, Refusal, users_line
from gpuca.tracing.clock import Clock
from gpuca.tracing.fields import Field, applied, cast, constant, sample_of
from gpuca.tracing.operations import GATES, SCALING, WHERE, Gates

FUNCTIONS: dict[Any, Callable[..., Any]] = {}
"""What stands for each of numpy's functions: see functions.py."""

NEIGHBOURS = "reach a cell's neighbours with np.roll or gpuca.convolve"
WHOLE_GRID = f"a cell cannot depend on the whole grid: {NEIGHBOURS}"
METHODS = "all any astype clip copy max mean min round sum std var prod cumsum argmax nonzero"


class Side:
    """In an array's shape. A rule is for worlds of any size, so it has no value."""

    def refuse(self, *arguments: object) -> NoReturn:
        raise Refusal(
            "a rule cannot depend on the world's size: make arrays with np.zeros_like(cells), and "
            "name the parameters x and y for coordinates, or rng for chance"
        )

    def __eq__(self, other: object) -> bool:
        return other is self or (not isinstance(other, Side) and self.refuse())

    __index__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = refuse
    __floordiv__ = __truediv__ = __rtruediv__ = __mod__ = __rmod__ = __bool__ = refuse
    __lt__ = __le__ = __gt__ = __ge__ = refuse


SIDES = Side(), Side()


def check_shape(shape: Any) -> None:
    """That it is the grid's."""
    if [*(shape if isinstance(shape, tuple | list) else [shape])] != [*SIDES[-CALL.get().ndim :]]:
        raise Refusal("every array must have one value for each cell: give it cells.shape")


class Array(NDArrayOperatorsMixin):
    def __init__(self, field: Field, mask: Wire | None = None) -> None:
        """With a `mask` it is a selection, such as `cells[cells > 0]`."""
        self.field, self.mask, self.line = field, mask, users_line()

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.field.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def shape(self) -> tuple[Side, ...]:
        self.check_whole()
        return SIDES[-CALL.get().ndim :]

    @property
    def size(self) -> Side:
        return self.shape[0] if self.ndim == 1 else Side()

    def check_whole(self) -> None:
        if self.mask is not None:
            raise Refusal(
                "a selection such as cells[mask] can only be put back under the same mask: "
                "use np.where(mask, a, b)"
            )

    def view(self, dtype: DTypeLike) -> "Array":
        if np.dtype(dtype).itemsize != self.dtype.itemsize or "f" in (
            np.dtype(dtype).kind,
            self.dtype.kind,
        ):
            raise Refusal("this view would change the cells' values or their number: use astype")
        return Array(cast(self.field, dtype), self.mask)

    def fill(self, value: Any) -> None:
        self[...] = value

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in METHODS.split():
            return partial(self.call, getattr(np, name), self)
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        raise Refusal(f".{name} cannot be traced: {NEIGHBOURS}")

    def __getitem__(self, index: Any) -> "Array":
        mask = mask_of(index)
        self.check_whole()
        return Array(self.field, mask.whole.nonzero) if mask else self

    def __setitem__(self, index: Any, value: Any) -> None:
        mask = mask_of(index)
        mask_in([self[index], value])
        (new,) = operands_of([self, value])[1:]
        new = cast(new, self.dtype) if isinstance(new, Field) else constant(new, self.dtype)
        self.field = applied(np.where, [mask, new, self.field], WHERE) if mask else new
        self.line = users_line()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **named: Any) -> Any:
        if method != "__call__":
            raise Refusal(WHOLE_GRID)
        if any(map(has_own_operators, inputs)):
            return NotImplemented
        out = named.pop("out", None)
        for option in named:
            raise Refusal(f"{ufunc.__name__}'s {option}= cannot be traced: use astype or np.where")
        if ufunc is np.divmod and not out:
            return np.floor_divide(*inputs), np.remainder(*inputs)
        if ufunc.nout > 1 or ufunc.signature:
            raise Refusal(
                f"{ufunc.__name__} cannot be traced, as it is not one value for each cell"
            )
        result = elementwise(ufunc, inputs, gates_for(ufunc, inputs))
        if not out:
            return result
        if not isinstance(target := out[0], Array):
            Side().refuse()
        ufunc(*map(sample_of, operands_of(inputs)), out=sample_of(target.field))  # it may not cast
        mask_in([target, result])
        target.field, target.line = cast(result.field, target.dtype), result.line
        return target

    def __array_function__(self, function: Any, types: Any, given: Any, named: Any) -> Any:
        return self.call(function, *given, **named)

    @staticmethod
    def call(function: Any, /, *given: Any, **named: Any) -> Any:
        if function not in FUNCTIONS:
            raise Refusal(
                f"np.{function.__name__} cannot be traced, as a cell can depend only on those near "
                f"it: {NEIGHBOURS}"
            )
        return FUNCTIONS[function](*given, **named)

    def __copy__(self, memo: object = None) -> "Array":
        return Array(self.field, self.mask)

    __deepcopy__ = __copy__

    def __bool__(self) -> NoReturn:
        raise Refusal(
            "`if`, `and`, `or`, `not`, `min` and `max` need one answer for the whole grid: "
            "write np.where(condition, a, b), &, |, ~, np.minimum and np.maximum"
        )

    def __iter__(self) -> NoReturn:
        raise Refusal(
            f"a loop cannot go over the cells, as all are worked on at once: {NEIGHBOURS}"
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
            "gpuca.convolve(cells, weights) for a filter, np.take(table, cells) for a lookup, and "
            "astype for a type"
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
    """The mask that an index is, or None if it takes every cell."""
    parts = index if isinstance(index, tuple) else (index,)
    if len(parts) == 1 and isinstance(parts[0], Array) and parts[0].dtype == bool:
        parts[0].check_whole()
        return parts[0].field
    if all(part is ... or (isinstance(part, slice) and part == slice(None)) for part in parts):
        return None
    raise Refusal(
        f"cells can be picked out only by a mask of bools: {NEIGHBOURS}, and name the parameters "
        "x and y to treat some places differently"
    )


def mask_in(values: Sequence[Any]) -> Wire | None:
    """The one that all the arrays among them are selected by."""
    arrays = [value for value in values if isinstance(value, Array)]
    if len({array.mask for array in arrays}) > 1:
        for array in arrays:
            array.check_whole()
    return arrays[0].mask if arrays else None


def operands_of(values: Sequence[Any]) -> list[Any]:
    """Fields and scalars."""

    def operand(value: Any) -> Any:
        if isinstance(value, Array):
            return value.field
        if isinstance(value, Clock):  # like an int, it takes the arrays' type
            dtype = np.result_type(0, *(v.dtype for v in values if isinstance(v, Array)))
            return Field(dtype, fitting(value.number, dtype) or value.refuse())
        if isinstance(value, Side):
            value.refuse()
        if np.ndim(value):
            raise Refusal(
                f"an array of shape {np.shape(value)} cannot be laid over a world of any size: "
                "name the parameters x and y, or keep a fixed map in the cells' own states"
            )
        return value

    return [*map(operand, values)]


def fitting(number: Number, dtype: np.dtype[Any]) -> Number | None:
    most = np.iinfo(dtype).max if dtype.kind in "iu" else 1 << np.finfo(dtype).nmant
    least = 0 if dtype.kind == "u" else -most
    return number if least <= number.least and number.most <= most else None


def elementwise(
    function: Callable[..., Any], values: Sequence[Any], gates: Gates | None = None
) -> Array:
    return Array(applied(function, operands_of(values), gates), mask_in(values))
