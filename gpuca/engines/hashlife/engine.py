"""An unbounded plane that is held as a quadtree. protocol.py describes most of its methods."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import Numbers
from gpuca.base.geometry import Region
from gpuca.base.interrupts import uninterrupted
from gpuca.base.memory import check_memory
from gpuca.base.packing import Packed, unpack
from gpuca.engines.hashlife import compiling, drawing
from gpuca.engines.hashlife.cells import Cells
from gpuca.engines.hashlife.checksum import checksum
from gpuca.engines.hashlife.strides import Strides
from gpuca.engines.protocol import Watch
from gpuca.gl.discovery import Seat
from gpuca.quadtrees import regions
from gpuca.quadtrees.tree import Quadtree
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import INFINITE

if TYPE_CHECKING:
    from gpuca.engines.hashlife.store import Store

FURTHEST_REACH = 2
NOWHERE = Region(0, 0, 0, 0)


def why_not(dynamics: Dynamics) -> str:
    """What keeps HashLife from running a world, if anything does."""
    rule = dynamics.rule
    if dynamics.grid != INFINITE:
        return f"it runs only the unbounded plane, and this world has {dynamics.boundary} edges"
    if rule.reach > FURTHEST_REACH or (rule.reach > 1 and not rule.update):
        return f"{rule.name} reaches {rule.reach} cells, and it takes at most {FURTHEST_REACH}"
    return "" if compiling.numba_file() else "it needs numba, which is not installed"


class Moment(NamedTuple):
    """Replaced whole, so an interrupted jump leaves the world as it was."""

    cells: Cells
    generation: int


class HashLife:
    name = "hashlife"

    def __init__(
        self, seat: Seat, path: str, dynamics: Dynamics, region: Region, generation: int
    ) -> None:
        self.seat, self.path, self.dynamics, self._start = seat, path, dynamics, region
        self._now = Moment(Cells(Quadtree.empty()), generation)
        self._store: Store | None = None
        self.strides = Strides()

    @property
    def generation(self) -> int:
        return self._now.generation

    def tree(self) -> Quadtree:
        cells = self._now.cells
        return cells.tree or cast("Store", self._store).tree_of(cells)

    def plant(self, tree: Quadtree, generation: int) -> None:
        self._now = Moment(Cells(tree), generation)

    # Stepping

    def prepare(self, watch: Watch) -> None:
        """The first time on a machine, this takes some seconds."""
        if self._store is None and self.tree().root:
            self._store = self._new_store(watch)

    def _new_store(self, watch: Watch) -> "Store":
        stepper = compiling.prepare(self.dynamics.rule, watch)
        from gpuca.engines.hashlife.store import Store

        return Store(self.dynamics.rule, stepper)

    def learn_from(self, other: Self) -> None:
        """Shares what another with this rule has worked out."""
        self._store = self._store or other._store

    def advance(self, steps: int, watch: Watch) -> None:
        """It calls `watch` every few milliseconds."""
        self.prepare(watch)
        if self._store is None:
            self._now = self._now._replace(generation=self.generation + steps)
            return
        if self._store.in_use.locked():  # by a copy, in another thread or round its `watch`
            self.tree()
            self._store = self._new_store(watch)
        with self._store.in_use:
            self._jump_to(self.generation + steps, self._store, watch)

    def _jump_to(self, goal: int, store: "Store", watch: Watch) -> None:
        while self.generation < goal:
            (cells, generation), seconds = self._now, 0.0
            stride = store.within_reach(generation, min(goal - generation, self.strides.length))
            while self._now.cells is cells:
                if watch:
                    watch()
                started = time.perf_counter()
                with uninterrupted():
                    if later := store.work(cells, generation, stride):
                        self._now = Moment(later, generation + stride)
                seconds += time.perf_counter() - started
            self.strides.took(stride, seconds)

    def wait(self) -> None:
        """It is never behind."""

    # Cells

    @property
    def extent(self) -> Region:
        return self.bounding_box() or NOWHERE

    room = extent

    @property
    def bytes(self) -> int:
        return self.tree().bytes

    def read(self, region: Region, hidden: bool) -> NDArray[np.uint8]:
        return regions.read(self.tree(), region)

    def write(self, region: Region, cells: Numbers, mask: NDArray[np.bool_] | None = None) -> None:
        needed = 3 * regions.aligned(region).area
        check_memory(needed, f"writing {region.dimensions} cells", "write fewer")
        self.plant(regions.written(self.tree(), region, cells, mask), self.generation)

    def reserve(self, region: Region) -> None:
        """It always has room."""

    def read_packed(self, top: int, end: int, for_all: bool) -> Packed:
        rows = self.extent._replace(height=end - top).moved(0, top)
        check_memory(regions.aligned(rows).area * self.dynamics.planes // 2, "a slice of the world")
        return regions.read_packed(self.tree(), rows, self.dynamics.planes)

    def write_packed(self, top: int, packed: Packed) -> None:
        rows = self._start._replace(height=len(packed)).moved(0, top)
        self.write(rows, unpack(packed)[:, : rows.width])

    def clear(self) -> None:
        self.plant(Quadtree.empty(), self.generation)

    def population(self) -> int:
        return self.tree().population

    def counts(self, states: Sequence[int]) -> list[int]:
        tree = self.tree()
        present = np.bincount(tree.leaves.ravel(), minlength=256) if len(states) > 8 else None
        return [
            tree.count(tree.leaves == state) if present is None or present[state] else 0
            for state in states
        ]

    def bounding_box(self) -> Region | None:
        return self.tree().box

    def checksum(self) -> str:
        return checksum(self.tree(), self.dynamics.planes)

    render, draw = drawing.render, drawing.draw
