"""Runs a pattern on the unbounded plane until it is only things that repeat and never meet.

That is dear to prove, so a survey waits until the population has begun to repeat.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpuca.analysis.patches import Points
from gpuca.analysis.survey import LONGEST_PERIOD, Survey, home_of, points_of, survey
from gpuca.worlds.board import Board
from gpuca.worlds.stability import first_generation

LIMIT = 100_000
"""Generations. The longest-lived of the 16x16 soups that are known takes about half as many."""
STRIDE = 120
"""Between looks, at first. Most periods divide it."""

Watcher = Callable[[Board], object]
"""It is called often, with a copy that is being run. It may raise."""
Count = TypeVar("Count", int, NDArray[np.int64])


def most_cells_for(population: Count) -> Count:
    """A pattern that grows past this is given up."""
    return 4 * population + (1 << 16)


class Ash(NamedTuple):
    """What a pattern has settled into, by that generation."""

    generation: int
    home: tuple[int, int]
    survey: Survey

    def points_at(self, generation: int) -> Points:
        """Where its cells are then, or would have been had they always been on their own."""
        steps, things = generation - self.generation, self.survey.things
        return Points.together([cycle.after(steps).points.moved(x, y) for cycle, x, y in things])


class Scout:
    """A copy of a world that goes on in strides, each about the square root of its age."""

    def __init__(self, start: Board, limit: int, watcher: Watcher) -> None:
        self.world, self.stride = start.copy(), STRIDE
        self.watch = partial(watcher, self.world)
        self._start, self._limit = start.generation, limit
        self.population = start.population
        self.most_cells = most_cells_for(self.population)

    @property
    def age(self) -> int:
        return self.world.generation - self._start

    @property
    def has_exploded(self) -> bool:
        return self.population > self.most_cells

    def go_on(self) -> bool:
        """Unless it is at a limit. It goes a few strides past, to see what is so by then."""
        if self.has_exploded or self.age > self._limit + 4 * self.stride:
            return False
        self.stride *= 1 + (self.age >= self.stride**2)
        self.watch()
        self.world.step(self.stride, self.watch)
        self.population = self.world.population
        return True


def ash_of(scout: Scout) -> Ash | None:
    earlier = np.full(LONGEST_PERIOD, -1)  # the populations at the last looks, the latest first
    lags, streaks = np.arange(1, len(earlier) + 1), np.zeros_like(earlier)
    next_try = 0
    while scout.go_on():
        population = scout.population % (1 << 62)
        streaks, earlier = (
            (streaks + 1) * (earlier == population),
            np.append(population, earlier[:-1]),
        )
        steady = scout.stride * int((streaks + lags)[streaks > lags + 1].max(initial=0))
        if steady and scout.age >= next_try:
            found = survey(scout.world, min(LONGEST_PERIOD, steady // 4), scout.watch)
            if found.is_final:
                return Ash(scout.world.generation, home_of(scout.world), found)
            next_try = scout.age + steady // 2
    return None


def lifespan_of(start: Board, ash: Ash, watch: Callable[[], object]) -> int:
    """After how many generations it is first just what its ash would be."""

    def is_ash(world: Board) -> bool:
        points = ash.points_at(world.generation)
        if len(points.xs) != world.population:
            return False
        return np.array_equal(points.in_order(), points_of(world, ash.home))

    return first_generation(start, ash.generation, is_ash, watch) - start.generation
