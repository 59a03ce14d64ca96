"""Advances a world to exactly the generation where it becomes stable.

A scout, which is a copy, runs ahead in deep passes and looks now and then. The world follows only
as far as is known to be unstable, so it never overshoots, however its steps are split.
"""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from gpuca.base.arguments import MAX_GENERATION, whole_number
from gpuca.rules.dynamics import Dynamics
from gpuca.worlds.board import Board
from gpuca.worlds.vastness import is_vast

LONGEST_PERIOD = 4096
FIRST_REACH = 16

AnyWorld = TypeVar("AnyWorld", bound=Board)


def check_can_settle(dynamics: Dynamics) -> None:
    if dynamics.sources:
        raise ValueError("a world with a source never comes to rest, so it cannot run until stable")
    for rule in dynamics.rules or [dynamics.rule]:
        if not rule.period and not rule.kernel.loose:
            cause = "is random" if rule.random else "changes with the generation"
            raise ValueError(f"{rule.name} {cause}, so a repeat does not show that it is stable")


def first_generation(
    world: AnyWorld, latest: int, holds: Callable[[AnyWorld], bool], watch: Callable[[], object]
) -> int:
    """Of the world's future, in which something holds that then stays so. It does at `latest`."""
    if holds(world):
        return world.generation
    while latest - world.generation > 1:
        middle = world.copy()
        watch()
        middle.step((latest - world.generation) // 2, watch)
        if holds(middle):
            latest = middle.generation
        else:
            world = middle
    return latest


class Search(ABC, Generic[AnyWorld]):
    def __init__(self, world: AnyWorld, steps: int) -> None:
        check_can_settle(world.dynamics)
        self.stop: int | None = None
        """The generation at which the world is stable, once that is known."""
        self.period: int | None = None
        self._world, self._limit = world, world.generation + whole_number("steps", steps)
        self._scout: AnyWorld | None = None
        self._unstable: AnyWorld | None = None
        self._reach = FIRST_REACH
        self._watch: Callable[[], object] = lambda: None

    def advance(self, steps: int, watch: Callable[[], object] = lambda: None) -> bool:
        """Like `World.step`, but stops early if the world becomes stable, and says if it is."""
        world, goal = self._world, self._world.generation + steps
        self._watch = watch
        while self.stop is None:
            known = self._unstable
            if known is None or known.generation == world.generation < goal:
                self._look_ahead()
            elif goal < known.generation:
                break
            else:
                world.restore(known)
                if world.generation == goal:
                    return False
        world.step(min(goal, goal if self.stop is None else self.stop) - world.generation, watch)
        return world.generation == self.stop

    def _look_ahead(self) -> None:
        self._watch()
        self._unstable = None
        if self._scout is None:
            self._scout = self._world.copy()
        mark = self._scout.copy()
        settled = self._probe(self._scout)
        if settled:
            latest, self._scout = self._scout.generation, None
            del mark
            first = first_generation(self._world, latest, self._is_settled, self._watch)
            self.stop = first + (self.period or 0)
        elif settled is not None:
            self._unstable = mark
        self._reach *= 4

    def _run(self, world: AnyWorld, steps: int) -> None:
        self._watch()
        world.step(steps, self._watch)

    @abstractmethod
    def _probe(self, scout: AnyWorld) -> bool | None:
        """Moves the scout on. True: it has settled. False: where it was had not. None: unsure."""

    @abstractmethod
    def _is_settled(self, world: AnyWorld) -> bool:
        """Once true of a world, true of all its later generations."""


def may_hash(world: Board) -> bool:
    return world.last_generation > MAX_GENERATION


def signature(world: Board) -> Hashable:
    """Two generations with the same signature have the same future."""
    phase = world.generation % (world.dynamics.rule.period or 1)
    grid = world.dynamics.grid
    outside = world.background if grid.kind == "P" or grid.unbounded else 0
    by_tree = may_hash(world) and is_vast(world)
    cells = world.tree().compact().digest if by_tree else world.checksum()
    return cells, world.origin, phase, outside


class RepeatSearch(Search[Board]):
    def __init__(self, world: Board, steps: int, longest_period: int = LONGEST_PERIOD) -> None:
        super().__init__(world, steps)
        self._longest = max(1, min(whole_number("longest_period", longest_period, 1), steps))
        self._start = world.generation

    def _probe(self, scout: Board) -> bool | None:
        started, settled = time.perf_counter(), self._repeats(scout)
        if settled is False and may_hash(scout):
            self._leap(scout, 2 * time.perf_counter() - started)
        return settled

    def _leap(self, scout: Board, deadline: float) -> None:
        """HashLife may go twice as far in no time. How far it gets changes no result."""
        end = min(self._limit, scout.last_generation - 4 * self._longest)
        while scout.generation < end and time.perf_counter() < deadline:
            self._run(scout, min(scout.generation - self._start, end - scout.generation))

    def _repeats(self, scout: Board) -> bool | None:
        # Note n generations in a row, then look at every nth: any distance up to n * n shows up.
        self._reach = min(self._reach, self._longest)
        stride = 1 << math.isqrt(self._reach).bit_length() - 1
        seen: dict[Hashable, int] = {}
        for steps in [0] + [1] * (stride - 1) + [stride] * -(-self._reach // stride):
            self._run(scout, steps)
            earlier = seen.setdefault(signature(scout), scout.generation)
            if earlier < scout.generation:
                period = self._least_period(scout, scout.generation - earlier)
                if period > self._longest:
                    return False
                self.period = period
                return True
        return False if self._reach == self._longest else None

    def _least_period(self, scout: Board, multiple: int) -> int:
        start, first = scout.generation, signature(scout)
        for divisor in range(1, multiple // 2 + 1):
            if multiple % divisor == 0:
                self._run(scout, start + divisor - scout.generation)
                if signature(scout) == first:
                    return divisor
        return multiple

    def _is_settled(self, world: Board) -> bool:
        later = world.copy()
        self._run(later, self.period or 0)
        return signature(later) == signature(world)
