"""Splits a NumPy index into the box round the cells that it picks, and an index within that box."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpuca.base.arguments import Numbers, check_states, listed, numbers, short
from gpuca.base.geometry import Region
from gpuca.base.memory import check_memory
from gpuca.rules.rule import Rule


class Axis(NamedTuple):
    name: str
    extent: range
    open: bool = False
    """If so, an index is a coordinate: it may be anywhere, and does not count from the end."""

    def place_of(self, index: int) -> int:
        if self.open:
            return index
        if not -(length := len(self.extent)) <= index < length:
            raise IndexError(f"there is no {self.name} {short(index)}: there are {length}")
        return index % length

    def places_of(self, part: slice) -> range:
        if not self.open:
            return self.extent[part]
        step, (first, end) = part.indices(0)[2], (self.extent.start, self.extent.stop)
        start, stop = (first, end) if step > 0 else (end - 1, first - 1)
        return range(
            start if part.start is None else part.start,
            stop if part.stop is None else part.stop,
            step,
        )

    def narrowed(self, index: int | slice | NDArray[Any]) -> tuple[range, Any]:
        """The span that an index needs, and what picks the same from that."""
        if isinstance(index, int):
            return range(place := self.place_of(index), place + 1), 0
        if isinstance(index, slice):
            places = self.places_of(index)
            ends = sorted((places[0], places[-1])) if places else (0, -1)
            return range(ends[0], ends[1] + 1), slice(None, None, places.step)
        if not index.size:
            return range(1), index
        for end in index.min(), index.max():
            self.place_of(int(end))
        index = index.astype(np.int64) if self.open else index.astype(np.int64) % len(self.extent)
        return range(int(index.min()), int(index.max()) + 1), index - index.min()


@dataclass(frozen=True)
class Selection:
    spans: tuple[range, ...]
    key: tuple[Any, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(span.stop - span.start for span in self.spans)

    @property
    def region(self) -> Region:
        """Of the last two axes."""
        return Region(self.spans[-1].start, self.spans[-2].start, self.shape[-1], self.shape[-2])

    @property
    def is_whole(self) -> bool:
        """Whether it picks all of its box."""
        return all(map(takes_all, self.key))

    def blank(self, dtype: type = np.uint8) -> NDArray[Any]:
        what = f"the box of {' x '.join(map(short, self.shape))} round those cells"
        check_memory(math.prod(self.shape), what, "take them in parts")
        return np.zeros(self.shape, dtype)

    def picked(self, cells: NDArray[np.uint8]) -> Any:
        """From the box. A view would keep all of that in memory."""
        found = cells[self.key]
        return found.copy() if found.size < cells.size else found

    def spread(self, value: ArrayLike, rule: Rule) -> tuple[Numbers, NDArray[np.bool_] | None]:
        """The box with a value assigned, and a mask of the cells that took it, unless all did."""
        array = states_in(value, rule)
        if self.is_whole:  # it may be too large for an array of its own
            shape = np.broadcast_to(0, self.shape)[self.key].shape
            if array.shape in (shape, ()):
                return np.broadcast_to(array, shape).reshape(self.shape), None
        cells, mask = self.blank(), self.blank(bool)
        cells[self.key], mask[self.key] = array, True
        return cells, mask


def states_in(value: ArrayLike, rule: Rule) -> Numbers:
    array = numbers(value)
    if array.ndim and array.size:
        check_states(array, rule.states, rule.name)
    elif array.size and array.item() not in rule.states:
        raise ValueError(f"{rule.name} has only the states {listed(rule.states)}, not {array}")
    return array


def takes_all(index: object) -> bool:
    return not isinstance(index, np.ndarray | slice) or getattr(index, "step", 0) == 1


def plain(index: Any) -> Any:
    """As None, an ellipsis, a slice, an int, or an array of integers or of bools."""
    if index is None or index is ... or isinstance(index, slice):
        return index
    if isinstance(index, int | np.integer) and not isinstance(index, bool):
        return int(index)
    array = np.asarray(index)
    if array.dtype.kind in "iu":
        return array if array.ndim else operator.index(array)
    if array.dtype.kind == "b" and array.ndim:
        return array
    if not array.size:
        return array.astype(np.intp)
    raise IndexError(
        f"an index must be a whole number, a slice, or an array of whole numbers or bools, "
        f"not {index!r:.60}"
    )


def is_mask(index: object) -> bool:
    return isinstance(index, np.ndarray) and index.dtype == bool


def select(key: object, axes: Sequence[Axis]) -> Selection:
    indices = [*map(plain, key if isinstance(key, tuple) else [key])]
    taken = [one.ndim if is_mask(one) else one is not None and one is not ... for one in indices]
    if sum(taken) > len(axes):
        names = ", ".join(axis.name for axis in axes)
        raise IndexError(f"{sum(taken)} indices are too many for [{names}]")
    if sum(index is ... for index in indices) > 1:
        raise IndexError("an index can have only one ellipsis")
    spans, within, at = [axis.extent for axis in axes], [], 0
    for index, count in zip(indices, taken, strict=True):
        if count and not is_mask(index):
            spans[at], index = axes[at].narrowed(index)
        within.append(index)
        at += len(axes) - sum(taken) if index is ... else count
    return Selection(tuple(spans), tuple(within))
