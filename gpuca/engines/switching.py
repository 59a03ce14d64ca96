"""The engine of the unbounded plane, which hands its cells to the GPU's or to HashLife.

Here they move only when they must. auto.py moves them for speed.
"""

import time
from contextlib import suppress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import MAX_GENERATION, MAX_HASHED_GENERATION, Numbers
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region, View
from gpuca.base.interrupts import uninterrupted
from gpuca.engines.hashlife import drawing
from gpuca.engines.hashlife.engine import HashLife, why_not
from gpuca.engines.planes.unbounded import SpreadOut, UnboundedPlanes
from gpuca.engines.protocol import Watch
from gpuca.gl.discovery import Seat
from gpuca.quadtrees.tree import LEAF_SIDE, Quadtree
from gpuca.rules.dynamics import Dynamics

ONE_CELL = Region(0, 0, 1, 1)
ROOMY, SPARSEST = 1 << 26, 64
"""Planes are stretched past so many cells only if one leaf in so many is live and not a repeat."""
WATCH_SECONDS = 0.03


def now_and_then(watch: Watch) -> Watch:
    """The same, but the calls that come too soon after one that it took do nothing."""
    if watch is None:
        return None
    due = 0.0

    def seldom() -> None:
        nonlocal due
        if time.perf_counter() >= due:
            watch()
            due = time.perf_counter() + WATCH_SECONDS

    return seldom


class Switching:
    """Whatever it lacks of the protocol is asked of the engine that has the cells."""

    def __init__(
        self, seat: Seat, path: str, dynamics: Dynamics, region: Region, generation: int
    ) -> None:
        self.seat, self.device, self.team = seat, seat.device, seat.team
        self._may_gpu = seat.engine != "hashlife"
        self._may_hash = seat.engine != "gpu" and not why_not(dynamics)
        self.last_generation = MAX_HASHED_GENERATION if self._may_hash else MAX_GENERATION
        self._hashlife = HashLife(seat, path, dynamics, region, generation)
        """It stays while the GPU has the cells, with all that it has worked out."""
        self._engine: UnboundedPlanes | HashLife = self._hashlife

    @classmethod
    def started(
        cls, seat: Seat, path: str, dynamics: Dynamics, region: Region, generation: int
    ) -> Self:
        """On the GPU, if it may be and there is room."""
        new = cls(seat, path, dynamics, region, generation)
        if new._may_gpu:
            with suppress(*[TooLargeError] * new._may_hash):
                new._engine = UnboundedPlanes(seat, path, dynamics, region, generation)
        return new

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_engine":
            raise AttributeError(name)
        return getattr(self._engine, name)

    @property
    def dynamics(self) -> Dynamics:
        return self._engine.dynamics

    @property
    def generation(self) -> int:
        return self._engine.generation

    def advance(self, steps: int, watch: Watch) -> None:
        self._engine.advance(steps, watch if self._on_gpu else now_and_then(watch))

    # Moving

    @property
    def _on_gpu(self) -> bool:
        return self._engine is not self._hashlife

    def _take(self, tree: Quadtree, generation: int, dynamics: Dynamics, on_gpu: bool) -> None:
        engine = self._new_planes() if on_gpu else self._hashlife
        with uninterrupted():
            engine.plant(tree, generation)
            engine.dynamics, self._engine = dynamics, engine

    def _new_planes(self) -> UnboundedPlanes:
        return UnboundedPlanes(self.seat, self._engine.path, self.dynamics, ONE_CELL)

    def _to_hashlife(self) -> None:
        if self._on_gpu:
            self._take(self._engine.tree(), self.generation, self.dynamics, on_gpu=False)

    def _try_gpu(self) -> bool:
        if not self._on_gpu:
            tree = self._hashlife.tree()
            different = min(int(tree.uses.sum()), sum(map(len, tree.layers)))
            if self._hashlife.room.area <= ROOMY + SPARSEST * LEAF_SIDE**2 * different:
                with suppress(TooLargeError):
                    self._take(tree, self.generation, self.dynamics, on_gpu=True)
        return self._on_gpu

    def checksum(self) -> str:
        """The GPU sums more cells than a tree does, if it can hold them."""
        try:
            return self._engine.checksum()
        except TooLargeError:
            if self._on_gpu or not (self._may_gpu and self._try_gpu()):
                raise
        return self._engine.checksum()

    # Changing cells

    def plant(self, tree: Quadtree, generation: int) -> None:
        self._take(tree, generation, self.dynamics, on_gpu=not self._may_hash)

    def reserve(self, region: Region) -> None:
        try:
            self._engine.reserve(region)
        except SpreadOut:
            if not self._may_hash:
                raise
            self._to_hashlife()

    def write(self, region: Region, cells: Numbers, mask: NDArray[np.bool_] | None = None) -> None:
        if self._may_hash and self._on_gpu:
            room = self._engine.room
            if room.joined(region).area > ROOMY + 4 * (room.area + region.area):
                self._to_hashlife()
        self.reserve(region)
        self._engine.write(region, cells, mask)

    def fill_soup(self, density: float, seed: int, region: Region) -> None:
        planes = self._engine if isinstance(self._engine, UnboundedPlanes) else self._new_planes()
        planes.fill_soup(density, seed, region)
        if planes is not self._engine:
            self._take(planes.tree(), self.generation, planes.dynamics, on_gpu=False)

    # Pictures. Coarse ones come from the tree, wherever the cells are.

    def render(self, view: View, *details: Any) -> Any:
        if view.is_coarse:
            return drawing.render(self._engine, view, *details)
        return self._engine.render(view, *details)

    def draw(self, view: View, *details: Any) -> None:
        if view.is_coarse:
            return drawing.draw(self._engine, view, *details)
        return self._engine.draw(view, *details)

    # Copies

    def copy(self, seat: Seat, path: str) -> Self:
        twin = type(self)(seat, path, self.dynamics, ONE_CELL, 0)
        twin.restore(self)
        return twin

    @uninterrupted()
    def restore(self, other: Self) -> None:
        ours, theirs = self._engine, other._engine
        self._hashlife.learn_from(other._hashlife)
        if isinstance(theirs, HashLife) or not self._may_gpu:
            self._take(theirs.tree(), theirs.generation, theirs.dynamics, not self._may_hash)
        elif isinstance(ours, HashLife):
            self._engine = theirs.copy(self.seat, ours.path)
        else:
            ours.restore(theirs)
