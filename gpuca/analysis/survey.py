"""Cuts a world's cells into things that repeat.

The cells are watched for a while, and every place that they visit is marked. Clusters of marks that
are out of each other's reach cannot have met, so each can be tried alone. The time is short at
first, which parts a glider from what it will hit, and then longer, which joins a shuttle's parts.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gpuca.analysis.clusters import Numbers, far_groups
from gpuca.analysis.cycles import Cycle, cycle_of
from gpuca.analysis.films import MOST_POINTS, Film
from gpuca.analysis.patches import Plane, Points
from gpuca.base.arguments import short, whole_number
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region
from gpuca.quadtrees.regions import aligned, placed
from gpuca.quadtrees.tree import LEAF_SIDE
from gpuca.rules.grids import INFINITE
from gpuca.rules.rule import Rule
from gpuca.worlds.board import Board

LONGEST_PERIOD = 1024
OTHER = "other"
"""Stands in a census for a cluster that does not repeat."""
FURTHEST = 10**12
"""Floats hold such distances to a small part of a cell."""
NEXT_TO_NOTHING = 1e-100
"""A speed at which no gap ever closes or opens, and that can be divided by."""


class Thing(NamedTuple):
    cycle: Cycle
    x: int
    y: int


class Survey(NamedTuple):
    things: list[Thing]
    others: int
    """The clusters that do not repeat."""
    is_final: bool
    """Whether there are none of those, and no two things will ever meet on the plane."""

    @property
    def moves_as_one(self) -> bool:
        speeds = {tuple(Fraction(d, c.period) for d in c.displacement) for c, _, _ in self.things}
        return len(speeds) == 1

    def counts(self) -> dict[str, int]:
        found = Counter(code for thing in self.things for code in thing.cycle.objects)
        return commonest_first(found + Counter({OTHER: self.others}))


def commonest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], len(item[0]), item[0])))


def objection(rule: Rule) -> str:
    """Why the rule has no objects that are the same anywhere on a plane, if it has none."""
    if not rule.period:
        return f"{rule.name} {'is random' if rule.random else 'changes with the generation'}"
    if rule.placed:
        return f"{rule.name} goes by coordinates"
    if rule.needs_bounds:
        return f"{rule.name} stirs up empty space"
    return f"{rule.name} is for a world of one row" if rule.rows_only else ""


def census_objection(world: Board) -> str:
    if cause := objection(world.dynamics.rule):
        return f"{cause}, so it has no objects to count"
    grid = world.dynamics.grid
    if grid.needs_frame or grid.open[0] != grid.open[1]:
        return "a census needs the unbounded plane, dead edges or a plain torus"
    if world.population > MOST_POINTS:
        return f"a census takes up to {MOST_POINTS:,} live cells, not {short(world.population)}"
    return ""


def census(world: Board, longest_period: int = LONGEST_PERIOD) -> dict[str, int]:
    if cause := census_objection(world):
        raise ValueError(cause)
    return survey(world, whole_number("longest_period", longest_period, 1)).counts()


def home_of(world: Board) -> tuple[int, int]:
    """Even coordinates near its cells. Those of a survey count from there, and so are small."""
    x, y = world.origin
    return x & ~1, y & ~1


def points_of(world: Board, home: tuple[int, int]) -> Points:
    """In reading order."""
    if world.dynamics.grid != INFINITE:
        cells = world.to_numpy() ^ np.uint8(
            0 if world.dynamics.grid.unbounded else world.background
        )
        return Points.of(cells, world.origin[0] - home[0], world.origin[1] - home[1])
    tree = world.tree()
    box = aligned(tree.box or Region(*home, 1, 1))
    if tree.population > MOST_POINTS or max(box[2:]) > FURTHEST:
        raise TooLargeError(
            f"{short(tree.population)} live cells in {short(box.width)}x{short(box.height)} are "
            f"past the limit for telling objects apart: {MOST_POINTS:,}, and {FURTHEST:.0e} a side"
        )
    rows, columns, numbers = placed(tree, box)
    leaves, ys, xs = np.nonzero(cells := tree.leaves[numbers])
    points = Points(
        LEAF_SIDE * columns[leaves] + xs, LEAF_SIDE * rows[leaves] + ys, cells[leaves, ys, xs]
    )
    return points.moved(box.x - home[0], box.y - home[1]).in_order()


def survey(world: Board, longest: int, watch: Callable[[], object] = lambda: None) -> Survey:
    """Finds the things with periods up to `longest`."""
    plane, points = Plane(world.dynamics.rule), points_of(world, home_of(world))
    things: list[Thing] = []
    owners, first_clusters = np.full((2, len(points.xs)), -1)
    watched, is_final, is_dear = 0, not len(owners), False
    while watched < longest and not (is_final or is_dear):
        span = shortest = min(4 * (watched or plane.beat), longest)
        earlier, clusters = len(things), 0
        for group, film in films(world, plane, points, span, watch):
            shortest, is_dear = min(shortest, film.span), is_dear or film.is_dear
            if not watched:
                first_clusters[group], clusters = clusters + film.clusters, clusters + film.count
            for some in film.hopefuls() if film.span > watched else []:
                shape, x, y = plane.patch_of(film.made_whole(points.picked(group[some])))
                if cycle := cycle_of(plane, shape, world.generation, film.span):
                    owners[group[some]] = len(things)
                    things.append(Thing(cycle, x, y))
        is_final = bool(owners.min() >= earlier) and never_meet(things[earlier:], shortest)
        watched = span
    kept = [things[owner] for owner in np.unique(owners[owners >= 0])]
    return Survey(kept, len(np.unique(first_clusters[owners < 0])), is_final)


def films(
    world: Board, plane: Plane, points: Points, span: int, watch: Callable[[], object]
) -> Iterator[tuple[Numbers, Film]]:
    """Groups of the cells that cannot meet within `span` generations, and what becomes of each."""

    def within_edges(world: Board) -> Iterator[tuple[Points, int]]:
        while True:
            watch()
            yield points_of(world, (0, 0)), world.extent.area
            world.step()

    def on_plane(group: Numbers) -> Iterator[tuple[Points, int]]:
        for patch in plane.future(plane.patch_of(points.picked(group)), world.generation):
            watch()
            yield patch.points, patch.box.area

    if (grid := world.dynamics.grid).unbounded:
        for group in far_groups(points.xs, points.ys, 2 * plane.rule.reach * (span + 1)):
            yield group, Film(on_plane(group), span, plane)
    else:
        film = Film(within_edges(world.copy()), span, plane, world.extent, grid.kind == "T")
        yield np.arange(len(points.xs)), film


def never_meet(things: list[Thing], span: int) -> bool:
    """Of things that keep out of each other's reach for `span` generations, and repeat in that."""
    periods = np.array([cycle.period for cycle, _, _ in things])
    speeds = np.array([cycle.displacement for cycle, _, _ in things]) / periods[:, None]
    corners = np.array([(x + cycle.box.x, y + cycle.box.y) for cycle, x, y in things])
    # Each stays within a box that glides along with it, and that holds all that it can touch.
    slack = things[0].cycle.plane.rule.reach + abs(speeds) * periods[:, None]
    lows, highs = corners - slack, corners + [cycle.box[2:] for cycle, _, _ in things] + slack
    for ship in np.flatnonzero(speeds.any(axis=1)):
        closing = speeds[ship] - speeds
        gaps = np.array([lows - highs[ship], highs - lows[ship]])
        times = gaps / np.where(closing == 0, NEXT_TO_NOTHING, closing)
        meets = times.min(axis=0).max(axis=1).clip(min=0) < times.max(axis=0).min(axis=1)
        seen_through = ~closing.any(axis=1) & (np.lcm(periods, periods[ship]) <= span)
        if (meets & ~seen_through).any():
            return False
    return True
