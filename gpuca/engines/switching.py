"""The engine of the unbounded plane, which hands its cells to the GPU's or to HashLife."""

import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import MAX_GENERATION, MAX_HASHED_GENERATION, Numbers
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region, View
from gpuca.base.interrupts import uninterrupted
from gpuca.engines.hashlife import compiling, drawing
from gpuca.engines.hashlife.engine import HashLife, why_not
from gpuca.engines.hashlife.strides import Strides
from gpuca.engines.ledger import Ledger
from gpuca.engines.planes.unbounded import SpreadOut, UnboundedPlanes
from gpuca.engines.protocol import Watch
from gpuca.gl.discovery import Seat
from gpuca.quadtrees.tree import Quadtree
from gpuca.rules.dynamics import Dynamics

ONE_CELL = Region(0, 0, 1, 1)
ROOMY = 1 << 26
"""Cells. Planes are not stretched past this for the sake of a few cells far away."""
WATCH_SECONDS = 0.03


class Handover(Exception):
    """Ends the GPU's stepping."""


class Switching:
    """Whatever it lacks of the protocol is asked of the engine that has the cells."""

    def __init__(
        self, seat: Seat, path: str, dynamics: Dynamics, region: Region, generation: int
    ) -> None:
        self.seat, self.device, self.team = seat, seat.device, seat.team
        self._may_gpu = seat.engine != "hashlife"
        self._may_hash = seat.engine != "gpu" and not why_not(dynamics)
        self._is_free = self._may_gpu and self._may_hash
        self.last_generation = MAX_HASHED_GENERATION if self._may_hash else MAX_GENERATION
        self._hashlife = HashLife(seat, path, dynamics, region, generation)
        """It stays while the GPU has the cells, with all that it has worked out."""
        self._engine: UnboundedPlanes | HashLife = self._hashlife
        self._account: Ledger | None = None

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
        if not self._is_free:
            return getattr(self._engine, name)
        found = self._timed(getattr, self._engine, name)
        return partial(self._timed, found) if callable(found) else found

    @property
    def dynamics(self) -> Dynamics:
        return self._engine.dynamics

    @property
    def generation(self) -> int:
        return self._engine.generation

    # Keeping account

    @property
    def _ledger(self) -> Ledger:
        if self._account is None:
            cell_seconds = self.dynamics.rule.kernel.gates / self.device.profile.gate_rate
            self._account = Ledger(cell_seconds, self.device.profile.least_cells)
        return self._account

    @property
    def _on_gpu(self) -> bool:
        return self._engine is not self._hashlife

    def _timed(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Looking at a world costs more in one engine than in the other, so that counts too."""
        started, result = time.perf_counter(), function(*arguments)
        if self._account:
            self._account.enter(time.perf_counter() - started, 0, self._on_gpu)
        return result

    def _clock(self, watch: Watch) -> Callable[[], None]:
        """A function that enters the time and the steps since its last call, and calls `watch`."""
        since = watched = time.perf_counter()
        generation = self.generation

        def tick() -> None:
            nonlocal since, watched, generation
            if self._is_free:
                seconds, steps = time.perf_counter() - since, self.generation - generation
                self._ledger.enter(seconds, steps, self._on_gpu)
            if watch and (self._on_gpu or time.perf_counter() - watched > WATCH_SECONDS):
                watch()
                watched = time.perf_counter()
            since, generation = time.perf_counter(), self.generation

        return tick

    # Stepping

    def advance(self, steps: int, watch: Watch) -> None:
        goal = self.generation + steps
        while self.generation < goal:
            if self._is_free and self._ledger.balance is None:
                self._choose(goal)
            if isinstance(self._engine, UnboundedPlanes):
                self._step_planes(self._engine, goal, watch)
            else:
                self._jump(goal, watch)

    def _choose(self, goal: int) -> None:
        if self._wants_hashlife(goal) or not self._try_gpu():
            self._open_trial(goal)

    def _wants_hashlife(self, goal: int) -> bool:
        ledger, steps = self._ledger, goal - self.generation
        ledger.area = self._engine.room.area
        if goal > MAX_GENERATION:
            return True
        if not ledger.is_worth_a_trial(steps, min(compiling.seconds_to_load(), compiling.LOADING)):
            return False
        compiling.start_compiling()
        return ledger.is_worth_a_trial(steps, compiling.seconds_to_load())

    def _open_trial(self, goal: int) -> None:
        self._to_hashlife()
        self._hashlife.strides = Strides()
        self._ledger.open_trial(goal - self.generation)

    def _step_planes(self, planes: UnboundedPlanes, goal: int, watch: Watch) -> None:
        if not self._is_free:
            return planes.advance(goal - self.generation, watch)
        tick = self._clock(watch)

        def check() -> None:
            tick()
            if self._wants_hashlife(goal):
                raise Handover

        try:
            planes.advance(goal - self.generation, check)
            tick()
        except (Handover, SpreadOut):
            self._open_trial(goal)

    def _jump(self, goal: int, watch: Watch) -> None:
        hashlife = self._hashlife
        hashlife.prepare(watch)
        tick = self._clock(watch)
        for _ in hashlife.jumps(goal):
            tick()
            stride = min(goal - self.generation, hashlife.strides.length)
            if self._is_free and goal <= MAX_GENERATION and self._gives_up(stride):
                return

    def _gives_up(self, stride: int) -> bool:
        ledger = self._ledger
        if not ledger.has_lost(stride):
            return False
        known, ledger.area = ledger.area, self._hashlife.room.area
        if ledger.area > 1.2 * known + ledger.least_cells or not self._try_gpu():
            ledger.balance = ledger.allowance = 2 * ledger.allowance
            return False
        ledger.close_trial(stride)
        return True

    # Moving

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
        """Unless the cells are mostly space, which would take much memory to no purpose."""
        if not self._on_gpu:
            tree = self._hashlife.tree()
            if self._hashlife.room.area <= ROOMY + 64 * tree.leaves[0].size * int(tree.uses.sum()):
                with suppress(TooLargeError):
                    self._take(tree, self.generation, self.dynamics, on_gpu=True)
        return self._on_gpu

    # Changing cells

    def plant(self, tree: Quadtree, generation: int) -> None:
        self._take(tree, generation, self.dynamics, on_gpu=not self._may_hash)
        self._account = None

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
        self._account = None

    # Pictures. Coarse ones come from the tree, wherever the cells are.

    def render(self, view: View, *details: Any) -> Any:
        render = drawing.render if view.is_coarse else type(self._engine).render
        return self._timed(render, self._engine, view, *details)

    def draw(self, view: View, *details: Any) -> None:
        draw = drawing.draw if view.is_coarse else type(self._engine).draw
        self._timed(draw, self._engine, view, *details)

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
        self._account = copy(other._account) if self._is_free else None
