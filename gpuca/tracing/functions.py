"""What numpy's functions do to the stand-ins for arrays."""

from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike, NDArray

from gpuca.circuits.circuit import ALL
from gpuca.circuits.numbers import Number
from gpuca.tracing.arrays import (
    FUNCTIONS,
    WHOLE_GRID,
    Array,
    elementwise,
    operands_of,
    part_of,
    shifted,
)
from gpuca.tracing.call import CALL, Refusal
from gpuca.tracing.fields import Field, applied, cast, constant, sample_of
from gpuca.tracing.operations import WHERE, Gates, larger, smaller
from gpuca.tracing.shapes import WHOLE, Part, check_shape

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
    several = not isinstance(shift, Array) and np.iterable(shift)
    shifts = [one.__index__() for one in (shift if several else [shift])]
    for cells, along in np.broadcast(shifts, axes):
        offset[along - a.ndim] += int(cells)
    a.part.check_whole()
    return shifted(a, (offset[0], offset[1]), WHOLE)


@stands_for(np.pad)
def pad(array: Array, pad_width: Any, mode: str = "constant", **options: Any) -> Array:
    if mode != "wrap":
        raise Refusal(
            'np.pad can only wrap, as the edges are the world\'s: write mode="wrap", and give the '
            'world boundary="dead" to have zeros past them'
        )
    array.part.check_whole()
    np.pad(np.ones((1,) * array.ndim), pad_width, "wrap", **options)  # it checks the arguments
    rows, columns = [[0, 0], *np.broadcast_to(pad_width, (array.ndim, 2)).tolist()][-2:]
    down, east = (before - (before + after) // 2 for before, after in (rows, columns))
    return shifted(array, (down, east), Part(padding=(sum(rows), sum(columns))))


@stands_for(np.where)
def where(condition: Any, *choices: Any) -> Any:
    if not choices:
        return (condition != 0,)
    operands = operands_of([condition]) + operands_of(choices)
    return Array(applied(np.where, operands, WHERE), part_of([condition, *choices]))


@stands_for(np.select)
def select(condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Array:
    *choices, otherwise = map(sample_of, operands_of([*choicelist, default]))
    dtype = np.select([*map(sample_of, operands_of(condlist))], choices, otherwise).dtype
    return first_of(condlist, [*choicelist, default], dtype)


@stands_for(np.choose)
def choose(a: Any, choices: Sequence[Any]) -> Array:
    if not isinstance(a, Array):
        raise Refusal("np.choose needs an index for each cell: pick from a list with list[index]")
    check_index(a.astype(int) if a.dtype == bool else a, 0, len(choices))
    dtype = np.choose([0], [*map(sample_of, operands_of([*choices]))]).dtype
    return first_of([a == number for number in range(len(choices) - 1)], [*choices], dtype)


def first_of(conditions: Sequence[Any], choices: Sequence[Any], dtype: DTypeLike) -> Array:
    """The last choice has no condition."""
    alike = [np.asarray(one).astype(dtype) if np.isscalar(one) else one for one in choices]
    result = filled(alike.pop(), dtype, part_of(conditions))
    for condition, choice in reversed([*zip(conditions, alike, strict=True)]):
        result = where(condition, filled(choice, dtype, result.part), result)
    return result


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
    return Array(cast(x.field, dtype), x.part) if copy or x.dtype != dtype else x


@stands_for(np.copy)
def copy(a: Array, order: str = "K") -> Array:
    return Array(a.field, a.part)


@stands_for(np.putmask)
def putmask(a: Array, mask: Array, values: Any) -> None:
    a[mask != 0] = values[mask != 0] if isinstance(values, Array) else values


@stands_for(np.copyto)
def copyto(dst: Array, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    target, source = map(sample_of, operands_of([dst, src]))
    np.copyto(target, source, casting)  # it may refuse to cast
    new = filled(src, dst.dtype, dst.part)
    dst.field = (new if where is True else FUNCTIONS[np.where](where, new, dst)).field


# New arrays


def filled(value: Any, dtype: DTypeLike, part: Part = WHOLE) -> Array:
    array = Array(constant(0, dtype), part)
    part_of([array, value])
    (operand,) = operands_of([array, value])[1:]
    array.field = cast(operand, dtype) if isinstance(operand, Field) else constant(operand, dtype)
    return array


@stands_for(np.full)
def full(shape: Any, fill_value: Any, dtype: DTypeLike | None = None) -> Array:
    check_shape(shape)
    return filled(fill_value, np.result_type(fill_value) if dtype is None else dtype)


@stands_for(np.full_like)
def full_like(a: Array, fill_value: Any, dtype: DTypeLike | None = None) -> Array:
    return filled(fill_value, a.dtype if dtype is None else dtype, a.part)


def note_makers(value: int, by_shape: object, by_example: object) -> None:
    FUNCTIONS[by_shape] = lambda shape, dtype=float: full(shape, value, dtype)
    FUNCTIONS[by_example] = lambda a, dtype=None: full_like(a, value, dtype)


note_makers(0, np.empty, np.empty_like)
note_makers(0, np.zeros, np.zeros_like)
note_makers(1, np.ones, np.ones_like)


def coordinate(name: str) -> Array:
    return Array(Field(np.dtype(np.int64), Number.spelled(CALL.get().coordinates[name], True)))


FUNCTIONS[np.shape], FUNCTIONS[np.ndim] = (lambda a: a.shape), (lambda a: a.ndim)


# Tables


def check_index(index: Array, least: int, end: int) -> None:
    if index.dtype.kind not in "iu":
        raise Refusal(f"an index must be of whole numbers, and not {index.dtype}: use astype(int)")
    number = index.field.whole
    outside = number.reaches(Number.always(end)) | ~number.reaches(Number.always(least))
    CALL.get().rule_out(
        outside & (index.part.mask or ALL),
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
            one = Array(cast(one.field, np.int64), one.part)
            if not -length <= one.field.whole.least <= one.field.whole.most < length:
                one = clip(one, -length, length - 1)
        within.append(one)
    return elementwise(lambda *places: table[places], within)


@stands_for(np.take)
def take(a: Any, indices: Array) -> Array:
    return looked_up(np.ravel(a), [indices.astype(int) if indices.dtype == bool else indices])


def tabulating(
    function: Callable[..., Any], cellwise: Container[int], /, *given: Any, **named: Any
) -> Array:
    """A function that takes the arguments in those places a cell at a time, and others whole."""
    places = [place for place, value in enumerate(given) if isinstance(value, Array)]
    if any(isinstance(value, Array) for value in named.values()):
        raise Refusal("an array cannot be passed to this by name: give it by position")
    if not all(place in cellwise for place in places):
        raise Refusal(WHOLE_GRID)

    def on_values(*values: Any) -> Any:
        real = dict(zip(places, values, strict=True))
        return function(*(real.get(place, one) for place, one in enumerate(given)), **named)

    return elementwise(on_values, [given[place] for place in places])


TABULATED: dict[Any, Container[int]] = {
    np.around: {0},
    np.digitize: {0},
    np.interp: {0},
    np.isclose: {0, 1},
    np.isin: {0},
    np.nan_to_num: {0},
    np.polyval: {1},
    np.round: {0},
    np.searchsorted: {1},
    np.sinc: {0},
}
FUNCTIONS.update({one: partial(tabulating, one, places) for one, places in TABULATED.items()})
