"""A pattern: its live cells, and what a file says about them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpuca.base.arguments import short
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import MAX_SIDE, Region, array_region
from gpuca.base.memory import check_memory
from gpuca.base.packing import Packed, unpack
from gpuca.quadtrees import editing
from gpuca.quadtrees import runs as listed
from gpuca.quadtrees.runs import WIDEST, Runs
from gpuca.quadtrees.tree import Quadtree
from gpuca.rules.families import RuleSpec, parse_rule

MAX_RUNS = 1 << 28
SLICE_CELLS = 1 << 20
SMALL_AREA, LIVE_CELL_WORK = 1 << 24, 64
"""A live cell takes as long to put in a tree as that many cells of a box take to write."""


@dataclass(frozen=True)
class Notes:
    """What a pattern file says that is not cells."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    names_grid: bool = False
    """Whether the bounded grid is part of the pattern, and not just a place to run it."""


def check_spread(width: int, height: int) -> None:
    if max(width, height) > WIDEST:
        raise TooLargeError(
            f"the pattern is too spread out: it spans {width:.7g}x{height:.7g} cells, "
            f"and the limit is {WIDEST:,} a side"
        )


@dataclass(frozen=True, eq=False)
class Pattern:
    cells: Runs | Quadtree
    """As they came. The other form is worked out if it is wanted."""
    box: Region
    """Round the live cells, in Golly's coordinates."""
    spec: RuleSpec = field(default_factory=lambda: parse_rule("Life"))
    generation: int = 0
    notes: Notes = field(default_factory=Notes)

    @classmethod
    def from_runs(cls, parts: Iterable[ArrayLike], x: int = 0, y: int = 0) -> "Pattern":
        """Joins arrays of runs that are relative to (x, y), and finds their box."""
        kept, count = [np.zeros((4, 0), np.int32)], 0
        for part in parts:
            kept.append(np.asarray(part, np.int32))
            if (count := count + kept[-1].shape[1]) > MAX_RUNS:
                raise TooLargeError(f"a pattern has at most {MAX_RUNS:,} runs of cells: use .npz")
            check_memory(2 * 16 * count, f"a pattern of {count:,} runs or more", "use .npz")
        runs = np.concatenate(kept, axis=1)
        if not count:
            return cls(runs, Region(0, 0, 0, 0))
        top, left = int(runs[0, 0]), int(runs[1].min())
        runs[0] -= top
        runs[1] -= left
        width, height = int((runs[1] + runs[2]).max()), int(runs[0, -1]) + 1
        check_spread(width, height)
        return cls(runs, Region(x + left, y + top, width, height))

    @classmethod
    def from_points(cls, xs: ArrayLike, ys: ArrayLike, states: ArrayLike = 1) -> "Pattern":
        """From cells in any order. A cell may come twice."""
        xs, ys, states = np.broadcast_arrays(
            np.asarray(xs, np.int64), np.asarray(ys, np.int64), states
        )
        if not xs.size:
            return cls.from_runs([])
        left, top = int(xs.min()), int(ys.min())
        check_spread(int(xs.max()) - left + 1, int(ys.max()) - top + 1)
        _, order = np.unique((ys - top) << 32 | (xs - left), return_index=True)
        cells = ys[order] - top, xs[order] - left, np.ones_like(order), states[order]
        return cls.from_runs([listed.merged(*cells)], left, top)

    @classmethod
    def from_packed(cls, chunks: Iterable[tuple[int, Packed]], x: int, y: int) -> "Pattern":
        return cls.from_runs((runs_of(packed, top) for top, packed in chunks), x, y)

    @classmethod
    def from_tree(cls, tree: Quadtree) -> "Pattern":
        return cls(tree, tree.box or Region(0, 0, 0, 0))

    @cached_property
    def runs(self) -> Runs:
        """(4, runs): row, first column, length and state, within `box` and in reading order."""
        if not isinstance(self.cells, Quadtree):
            return self.cells
        self.check_listable()
        return self.from_runs(listed.runs_of(self.cells)).runs

    @cached_property
    def tree(self) -> Quadtree:
        """With the cells at `box`."""
        if not isinstance(self.cells, Quadtree):
            return listed.tree_of(self.cells, self.box)
        was = self.cells.box or self.box
        return editing.moved(self.cells, self.box.x - was.x, self.box.y - was.y)

    @property
    def population(self) -> int:
        cells = self.cells
        return cells.population if isinstance(cells, Quadtree) else int(cells[2].sum())

    @property
    def suits_tree(self) -> bool:
        """Whether its tree is quicker to get than its slices."""
        if isinstance(self.cells, Quadtree) or max(self.box[2:]) > MAX_SIDE:
            return True
        return self.box.area > SMALL_AREA + LIVE_CELL_WORK * self.population

    def check_listable(self) -> None:
        """Raises what asking for its runs would."""
        if isinstance(self.cells, Quadtree) and not listed.is_listable(self.cells):
            raise TooLargeError(
                f"{short(self.population)} live cells in {self.box.dimensions} are too many or too "
                "far apart to list: they need a tree, as in .mc and .npz files, or a smaller region"
            )

    def placed(self, dx: int, dy: int, **changes: Any) -> "Pattern":
        return replace(self, box=self.box.moved(dx, dy), **changes)

    def slices(self) -> Iterator[tuple[int, int, NDArray[np.uint8]]]:
        """(x, y, cells) within `box`. They do not overlap, and between them all is empty."""
        rows, first = max(16, SLICE_CELLS // max(1, self.box.width)), 0
        while first < self.runs.shape[1]:
            top = int(self.runs[0, first])
            end = int(np.searchsorted(self.runs[0], np.int32(top + rows)))
            ys, xs, lengths, states = self.runs[:, first:end]
            left = int(xs.min())
            width, height = int((xs + lengths).max()) - left, int(ys[-1]) + 1 - top
            starts = (ys - top) * width + (xs - left)
            # Each run steps the state up where it starts, and back down where it ends.
            steps = np.zeros(width * height + 1, np.uint8)
            steps[starts + lengths] = -states.astype(np.uint8)
            steps[starts] += states.astype(np.uint8)
            yield left, top, steps[:-1].cumsum(dtype=np.uint8).reshape(height, width)
            first = end

    def to_numpy(self) -> NDArray[np.uint8]:
        """The cells (height, width) of `box`."""
        check_memory(array_region(self.box).area, f"an array of {self.box.dimensions}")
        cells = np.zeros((self.box.height, self.box.width), np.uint8)
        for x, y, part in self.slices():
            cells[y : y + part.shape[0], x : x + part.shape[1]] = part
        return cells


def runs_of(packed: Packed, top: int) -> NDArray[np.int32]:
    """Unpacks only the words that have cells, and the word after each, where a run must end."""
    packed = np.pad(packed, ((0, 0), (0, 0), (0, 1)))
    wanted = np.bitwise_or.reduce(packed, axis=1) != 0
    wanted[:, 1:] |= wanted[:, :-1].copy()
    rows, words = (index.astype(np.int32) for index in np.nonzero(wanted))
    cells = unpack(packed[rows, :, words].T[None])[0]
    edges = np.flatnonzero(np.diff(cells, prepend=np.uint8(0)) != 0).astype(np.int32)
    live = np.flatnonzero(cells[edges] != 0)
    starts = edges[live]
    xs = 32 * words[starts >> 5] + (starts & 31)
    return np.array(
        [top + rows[starts >> 5], xs, edges[live + 1] - starts, cells[starts]], np.int32
    )
