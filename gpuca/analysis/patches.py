"""Small parts of a pattern, and how they change when they are alone on the plane."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca import reference
from gpuca.analysis.clusters import Numbers
from gpuca.base.geometry import Region
from gpuca.base.memory import check_memory
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import PLANE
from gpuca.rules.rule import Rule

Cells = NDArray[np.uint8]
"""Here, always as they differ from the background."""
CELL_BYTES = 16
"""About what it takes to step a cell, and to find its cluster."""


class Points(NamedTuple):
    """The cells that are not 0."""

    xs: Numbers
    ys: Numbers
    states: Cells

    @classmethod
    def of(cls, cells: Cells, x: int = 0, y: int = 0) -> "Points":
        """In reading order."""
        ys, xs = np.divmod(np.flatnonzero(cells != 0), max(1, cells.shape[1]))
        return cls(xs + x, ys + y, cells[ys, xs])

    @classmethod
    def together(cls, parts: list["Points"]) -> "Points":
        return cls(
            *map(np.concatenate, zip(cls.of(np.zeros((0, 0), np.uint8)), *parts, strict=True))
        )

    def picked(self, some: Numbers) -> "Points":
        return Points(self.xs[some], self.ys[some], self.states[some])

    def in_order(self) -> "Points":
        return self.picked(np.lexsort((self.xs, self.ys)))

    def moved(self, dx: int, dy: int) -> "Points":
        return Points(self.xs + dx, self.ys + dy, self.states)


class Shape(NamedTuple):
    """Cells, as a value. The box is tight, but starts on even coordinates if the rule minds."""

    data: bytes
    width: int
    height: int

    @classmethod
    def of(cls, cells: Cells) -> "Shape":
        return cls(cells.tobytes(), cells.shape[1], cells.shape[0])

    @property
    def cells(self) -> Cells:
        return np.frombuffer(self.data, np.uint8).reshape(self.height, self.width)


class Patch(NamedTuple):
    shape: Shape
    x: int = 0
    y: int = 0

    @property
    def box(self) -> Region:
        return Region(self.x, self.y, self.shape.width, self.shape.height)

    @property
    def points(self) -> Points:
        return Points.of(self.shape.cells, self.x, self.y)


NOTHING = Patch(Shape(b"", 0, 0))


@dataclass(frozen=True)
class Plane:
    """A rule on the unbounded plane, run by the reference: a small patch takes it microseconds."""

    rule: Rule

    @cached_property
    def beat(self) -> int:
        return self.rule.beat

    @cached_property
    def grain(self) -> int:
        """A pattern behaves alike if it is moved by a multiple of this."""
        return 1 + self.rule.checkered

    @cached_property
    def margin(self) -> int:
        """Enough for a generation's growth."""
        return self.rule.reach + self.rule.reach % self.grain

    @cached_property
    def _dynamics(self) -> Dynamics:
        return Dynamics(self.rule.detached, PLANE)

    def step(self, cells: Cells, generation: int) -> Cells:
        """Nothing grows past the array's edges."""
        now, then = (np.uint8(self._dynamics.background(generation + more)) for more in (0, 1))
        return reference.run(cells ^ now, self._dynamics, 1, generation) ^ then

    def cropped(self, cells: Cells, x: int = 0, y: int = 0) -> Patch:
        """(x, y) is a multiple of the grain."""
        rows, columns = (np.flatnonzero(cells.any(axis)).tolist() for axis in (1, 0))
        if not rows:
            return NOTHING
        left, top = (used[0] - used[0] % self.grain for used in (columns, rows))
        box = cells[top : rows[-1] + 1, left : columns[-1] + 1]
        return Patch(Shape.of(box), x + left, y + top)

    def patch_of(self, points: Points) -> Patch:
        x, y = (int(along.min()) // self.grain * self.grain for along in points[:2])
        xs, ys, states = points.moved(-x, -y)
        width, height = int(xs.max()) + 1, int(ys.max()) + 1
        check_memory(CELL_BYTES * width * height, f"a cluster of {width}x{height}")
        cells = np.zeros((height, width), np.uint8)
        cells[ys, xs] = states
        return Patch(Shape.of(cells), x, y)

    def future(self, patch: Patch, generation: int) -> Iterator[Patch]:
        """It, and each generation after it."""
        margin = self.margin
        while True:
            yield patch
            x, y, width, height = patch.box
            cells = np.zeros((height + 2 * margin, width + 2 * margin), np.uint8)
            cells[margin:-margin, margin:-margin] = patch.shape.cells
            patch = self.cropped(self.step(cells, generation), x - margin, y - margin)
            generation += 1
