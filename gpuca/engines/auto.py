"""Moves an unbounded world to the engine that is faster, as its ledger tells."""

import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any, Self

from gpuca.base.arguments import MAX_GENERATION
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region
from gpuca.engines.hashlife import compiling
from gpuca.engines.hashlife.cells import OverBudget
from gpuca.engines.hashlife.strides import Strides
from gpuca.engines.ledger import Ledger
from gpuca.engines.planes.unbounded import SpreadOut
from gpuca.engines.protocol import Watch
from gpuca.engines.switching import Switching, now_and_then
from gpuca.quadtrees.tree import Quadtree

LOOKS = {"population", "counts", "bounding_box", "extent", "read"}
"""These cost more in one engine than in the other, so their time counts too."""


class Handover(Exception):
    """Ends an engine's stepping, with the world whole."""


class Auto(Switching):
    _account: Ledger | None = None

    @property
    def _ledger(self) -> Ledger:
        if self._account is None:
            profile, rule = self.device.profile, self.dynamics.rule
            self._account = Ledger(rule.kernel.gates / profile.gate_rate, profile.least_cells)
        return self._account

    def __getattr__(self, name: str) -> Any:
        if name not in LOOKS:
            return super().__getattr__(name)
        found = self._timed(getattr, self._engine, name)
        return partial(self._timed, found) if callable(found) else found

    def render(self, *arguments: Any) -> Any:
        return self._timed(super().render, *arguments)

    def draw(self, *arguments: Any) -> None:
        self._timed(super().draw, *arguments)

    def checksum(self) -> str:
        return str(self._timed(super().checksum))

    def _timed(self, function: Callable[..., Any], *arguments: Any) -> Any:
        started, result = time.perf_counter(), function(*arguments)
        if self._account:
            self._account.enter(time.perf_counter() - started, 0, self._on_gpu)
        return result

    # Stepping

    def advance(self, steps: int, watch: Watch) -> None:
        if not (self._may_gpu and self._may_hash):
            return super().advance(steps, watch)
        goal, ledger = self.generation + steps, self._ledger
        if self._on_gpu and ledger.in_trial:  # it has moved for a checksum
            ledger.close_trial(0)
        while self.generation < goal:
            if not ledger.in_trial and (self._wants_trial(goal) or not self._try_gpu()):
                self._open_trial(goal, must=goal > MAX_GENERATION)
            try:
                self._step(goal, watch)
            except SpreadOut:
                self._open_trial(goal, must=True)
            except OverBudget:
                if goal > MAX_GENERATION or ledger.is_barred or not self._try_gpu():
                    raise
                ledger.bar()

    def _step(self, goal: int, watch: Watch) -> None:
        """Until the goal, or until the world has moved or should."""
        engine, ledger, on_gpu = self._engine, self._ledger, self._on_gpu
        if not on_gpu:
            self._hashlife.prepare(watch)
            watch = now_and_then(watch)
        since, generation = time.perf_counter(), self.generation

        def enter() -> None:
            ledger.enter(time.perf_counter() - since, engine.generation - generation, on_gpu)

        def check() -> None:
            nonlocal since, generation
            enter()
            if watch:
                watch()
            if self._wants_trial(goal) if on_gpu else self._gives_up(goal):
                raise Handover
            since, generation = time.perf_counter(), engine.generation

        with suppress(Handover):
            engine.advance(goal - generation, check)
            enter()
            if not on_gpu:
                self._gives_up(goal)

    def _wants_trial(self, goal: int) -> bool:
        ledger, steps, rule = self._ledger, goal - self.generation, self.dynamics.rule
        ledger.area = self._engine.room.area
        if goal > MAX_GENERATION:
            return True
        if not ledger.can_afford_trial(steps):
            return False
        if ledger.can_wait(steps, compiling.LOADING):
            compiling.start_compiling()
        return ledger.can_wait(steps, compiling.seconds_to_prepare(rule))

    def _open_trial(self, goal: int, must: bool) -> None:
        started = time.perf_counter()
        try:
            self._to_hashlife()
        except TooLargeError:
            if must:
                raise
            return self._ledger.bar()
        self._hashlife.strides = Strides()
        self._ledger.open_trial(goal - self.generation, time.perf_counter() - started)

    def _gives_up(self, goal: int) -> bool:
        ledger, stride = self._ledger, min(goal - self.generation, self._hashlife.strides.length)
        if goal > MAX_GENERATION or not ledger.has_lost(stride):
            return False
        started, known, ledger.area = time.perf_counter(), ledger.area, self._hashlife.room.area
        if ledger.area > 1.2 * known + ledger.least_cells or not self._try_gpu():
            ledger.extend_trial()
            return False
        ledger.close_trial(time.perf_counter() - started)
        return True

    # What is known of some cells says nothing of others.

    def plant(self, tree: Quadtree, generation: int) -> None:
        super().plant(tree, generation)
        self._account = None

    def fill_soup(self, density: float, seed: int, region: Region) -> None:
        super().fill_soup(density, seed, region)
        self._account = None

    def restore(self, other: Self) -> None:
        super().restore(other)
        self._account = copy(other._account)
