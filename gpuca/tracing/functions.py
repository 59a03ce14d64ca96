"""What numpy's functions do to the stand-ins for arrays."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, TypeVar

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike, NDArray

from gpuca.circuits.circuit import ALL, reach_of
from gpuca.circuits.numbers import Number
from gpuca.tracing.arrays import (
    FUNCTIONS,
    WHOLE_GRID,
    Array,
    check_shape,
    elementwise,
    operands_of,
)
from gpuca.tracing.call import CALL, Refusal
from gpuca.tracing.fields import Field, cast, constant, sample_of
from gpuca.tracing.operations import WHERE, Gates, larger, smaller
from gpuca.tracing.wiring import FURTHEST

Function = TypeVar("Function", bound=Callable[..., Any])


def stands_for(*functions: object) -> Callable[[Function], Function]:
    def note(stand_in: Function) -> Function:
        FUNCTIONS.update(dict.fromkeys(functions, stand_in))
        return stand_in

    return note


@stands_for(np.roll)
def roll(a: Array, shift: Any, axis: Any = None) -> Array:
    call, offset = CALL.get(), [0, 0]
    if axis is None:  # numpy rolls the flattened array
        axis, call.rows_only = -1, call.rows_only or a.ndim > 1
    axes = normalize_axis_tuple(axis, a.ndim, allow_duplicate=True)
    shifts = [one.__index__() for one in (shift if np.iterable(shift) else [shift])]
    for cells, along in np.broadcast(shifts, axes):
        offset[along - a.ndim] += int(cells)
    field = a.field.moved(*offset)
    wires = [wire for key in field.keys(deep=True) for wire, _ in key.terms]
    if (reach := max(reach_of(wires))) > FURTHEST:
        raise Refusal(f"this reaches {reach} cells away, and a rule can reach at most {FURTHEST}")
    return Array(field)


@stands_for(np.where)
def where(condition: Any, *choices: Any) -> Any:
    return elementwise(np.where, [condition, *choices], WHERE) if choices else (condition != 0,)


@stands_for(np.select)
def select(condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Any:
    conditions, choices = ([*map(sample_of, operands_of(one))] for one in (condlist, choicelist))
    dtype = np.select(conditions, choices, sample_of(*operands_of([default]))).dtype
    result = filled(np.asarray(default).astype(dtype) if np.isscalar(default) else default, dtype)
    for condition, choice in reversed([*zip(condlist, choicelist, strict=True)]):
        choice = np.asarray(choice).astype(dtype) if np.isscalar(choice) else choice
        result = where(condition, filled(choice, dtype), result)
    return result


@stands_for(np.choose)
def choose(a: Array, choices: Sequence[Any]) -> Any:
    check_index(a, 0, len(choices))
    return select([a == number for number in range(len(choices))], choices, False)


@stands_for(np.clip)
def clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    least, most = min if a_min is None else a_min, max if a_max is None else a_max
    if most is None or least is None:
        gates = Gates(smaller if least is None else larger, floats=True)
        ends = (lambda end: (None, end)) if least is None else (lambda end: (end, None))
        values = [a, most if least is None else least]
        return elementwise(lambda a, end: np.clip(a, *ends(end)), values, gates)
    gates = Gates(lambda a, least, most: smaller(larger(a, least), most), floats=True)
    return elementwise(np.clip, [a, least, most], gates)


@stands_for(np.astype)
def astype(x: Array, dtype: DTypeLike, *, copy: bool = True) -> Array:
    return Array(cast(x.field, dtype), x.mask) if copy or x.dtype != dtype else x


@stands_for(np.copy)
def copy(a: Array, order: str = "K") -> Array:
    return Array(a.field, a.mask)


@stands_for(np.asarray, np.asanyarray, np.ascontiguousarray)
def asarray(a: Any, dtype: DTypeLike | None = None, *, copy: bool | None = None) -> Any:
    if not isinstance(a, Array):
        return stack(a, dtype=dtype)
    return astype(a, a.dtype if dtype is None else dtype, copy=bool(copy))


FUNCTIONS[np.array] = partial(asarray, copy=True)


@stands_for(np.putmask)
def putmask(a: Array, mask: Array, values: Any) -> None:
    a[mask != 0] = values[mask != 0] if isinstance(values, Array) else values


# New arrays


def filled(value: Any, dtype: DTypeLike) -> Array:
    array = Array(constant(0, dtype), value.mask if isinstance(value, Array) else None)
    (operand,) = operands_of([array, value])[1:]
    array.field = cast(operand, dtype) if isinstance(operand, Field) else constant(operand, dtype)
    return array


@stands_for(np.full)
def full(shape: Any, fill_value: Any, dtype: DTypeLike | None = None) -> Array:
    check_shape(shape)
    return filled(fill_value, np.result_type(fill_value) if dtype is None else dtype)


@stands_for(np.full_like)
def full_like(a: Array, fill_value: Any, dtype: DTypeLike | None = None) -> Array:
    return Array(filled(fill_value, a.dtype if dtype is None else dtype).field, a.mask)


def note_makers(value: int, by_shape: object, by_example: object) -> None:
    FUNCTIONS[by_shape] = lambda shape, dtype=float: full(shape, value, dtype)
    FUNCTIONS[by_example] = lambda a, dtype=None: full_like(a, value, dtype)


note_makers(0, np.empty, np.empty_like)
note_makers(0, np.zeros, np.zeros_like)
note_makers(1, np.ones, np.ones_like)


def coordinate(name: str) -> Array:
    return Array(Field(np.dtype(np.int64), Number.spelled(CALL.get().coordinates[name], True)))


@stands_for(np.indices)
def indices(dimensions: Any) -> list[Array]:
    check_shape(dimensions)
    return [*map(coordinate, "yx"[-CALL.get().ndim :])]


FUNCTIONS[np.shape], FUNCTIONS[np.ndim] = (lambda a: a.shape), (lambda a: a.ndim)


# Tables


def check_index(index: Array, least: int, end: int) -> None:
    if index.dtype.kind not in "iu":
        raise Refusal(f"an index must be of whole numbers, and not {index.dtype}: use astype(int)")
    number = index.field.whole
    outside = number.reaches(Number.always(end)) | ~number.reaches(Number.always(least))
    CALL.get().rule_out(
        outside & (index.mask or ALL),
        f"this index may be from {number.least} to {number.most}, and there are {end} entries: "
        "add more, or use np.clip",
    )


def looked_up(table: NDArray[Any], index: Sequence[Any]) -> Array:
    """`table[index]`, where an index that is a stand-in picks an entry for each cell."""
    if len(index) != table.ndim or any(isinstance(one, slice) for one in index):
        raise Refusal(f"a table of shape {table.shape} needs an index for each of its axes")
    within = []
    for one, length in zip(index, table.shape, strict=True):
        if isinstance(one, Array):
            check_index(one, -length, length)
            one = Array(cast(one.field, np.int64), one.mask)
            if not -length <= one.field.whole.least <= one.field.whole.most < length:
                one = clip(one, -length, length - 1)
        within.append(one)
    return elementwise(lambda *places: table[places], within)


@stands_for(np.take)
def take(a: Any, indices: Array) -> Array:
    return looked_up(np.ravel(a), [indices.astype(int) if indices.dtype == bool else indices])


def tabulating(function: Callable[..., Any], /, *given: Any, **named: Any) -> Array:
    """An elementwise function of the stand-ins among its arguments."""
    places = [place for place, value in enumerate(given) if isinstance(value, Array)]

    def on_values(*values: Any) -> Any:
        real = dict(zip(places, values, strict=True))
        return function(*(real.get(place, one) for place, one in enumerate(given)), **named)

    return elementwise(on_values, [given[place] for place in places])


TABULATED = "around digitize interp isclose isin nan_to_num polyval round searchsorted sinc"
for name in TABULATED.split():
    FUNCTIONS[getattr(np, name)] = partial(tabulating, getattr(np, name))


# Arrays that are piled up, to be reduced to one


class Stack(list[Any]):
    def __getattr__(self, name: str) -> Callable[..., Any]:
        if getattr(np, name, None) not in REDUCTIONS:
            raise AttributeError(
                f"a stack of arrays can only be reduced, as by sum(axis=0): no {name}"
            )
        return partial(FUNCTIONS[getattr(np, name)], self)

    def refuse(self, other: object) -> Any:
        raise Refusal("a stack of arrays can only be reduced: work on each before stacking them")

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = refuse
    __add__ = __mul__ = __rmul__ = refuse


@stands_for(np.stack)
def stack(arrays: Sequence[Any], axis: int = 0, *, dtype: DTypeLike | None = None) -> Stack:
    if axis != 0 or not all(isinstance(array, Array) for array in arrays):
        raise Refusal("only arrays of the grid can be stacked, and only along axis 0")
    dtype = np.result_type(*(array.dtype for array in arrays)) if dtype is None else dtype
    return Stack(astype(array, dtype) for array in arrays)


def reduced(
    ufunc: np.ufunc, arrays: Any, axis: int | None = None, dtype: DTypeLike | None = None
) -> Any:
    if isinstance(arrays, Array) or axis != 0:
        raise Refusal(f"{WHOLE_GRID}, and add up arrays with a + b or np.sum([a, b], axis=0)")
    layers = stack(arrays)
    dtype = ufunc.reduce(np.ones(1, layers[0].dtype), dtype=dtype).dtype
    return reduce(ufunc, (astype(layer, dtype) for layer in layers))


REDUCTIONS: dict[Any, Callable[..., Any]] = {
    np.sum: partial(reduced, np.add),
    np.prod: partial(reduced, np.multiply),
    np.any: partial(reduced, np.logical_or),
    np.all: partial(reduced, np.logical_and),
    np.max: partial(reduced, np.maximum),
    np.min: partial(reduced, np.minimum),
    np.mean: lambda arrays, axis=None: reduced(np.add, arrays, axis) / len(arrays),
}
FUNCTIONS.update(REDUCTIONS)
