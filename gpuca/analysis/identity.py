"""Says whether a whole pattern repeats, and if it does not, how long it lives."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from gpuca.analysis.films import MOST_POINTS, unwrapped_points
from gpuca.analysis.naming import apgcode, is_spelled, prefix
from gpuca.analysis.patches import Patch, Plane
from gpuca.analysis.settling import LIMIT, Scout, Watcher, ash_of, lifespan_of
from gpuca.analysis.survey import (
    LONGEST_PERIOD,
    census,
    census_objection,
    home_of,
    objection,
    points_of,
)
from gpuca.base.arguments import whole_number
from gpuca.base.geometry import Region
from gpuca.base.packing import pack
from gpuca.rules.grids import INFINITE
from gpuca.worlds.board import Board
from gpuca.worlds.stability import RepeatSearch

STILL = 0, 0
MOST_PHASES = 1 << 14
"""Of a small pattern, whose apgcode comes from spelling each one."""


@dataclass(frozen=True)
class Identity:
    """What `World.identify` finds. Whatever is unknown, or does not apply, is None."""

    kind: str | None = None
    """If the pattern as it stands comes back: "still life", "oscillator" or "spaceship"."""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """Cells east and south, in a period."""
    apgcode: str | None = None
    lifespan: int | None = None
    """The generations until it is only objects that repeat and never meet: 0 if it is so now."""
    objects: dict[str, int] | None = None
    """The census of those."""
    reason: str | None = None
    """Why its lifespan is unknown."""


def identify(world: Board, limit: int = LIMIT, watcher: Watcher = lambda _: None) -> Identity:
    limit, rule = whole_number("limit", limit, 1), world.dynamics.rule
    if not rule.period:
        raise ValueError(f"{objection(rule)}, so a repeat does not show what a pattern is")
    if world.team.size > 1:
        raise ValueError("identify is not supported on several ranks")
    on_plane = world.dynamics.grid == INFINITE
    if on_plane or not (objection(rule) or world.population > MOST_POINTS):
        alone = world if on_plane else lifted(world)
        if found := as_object(alone, min(limit, LONGEST_PERIOD), watcher):
            return found
    if not on_plane:
        return within_edges(world, limit, watcher)
    scout, found = Scout(world, limit, watcher), None
    if (ash := ash_of(scout)) and (lifespan := lifespan_of(world, ash, scout.watch)) <= limit:
        found = Identity(lifespan=lifespan, objects=ash.survey.counts())
    if scout.has_exploded:
        return Identity(
            reason=f"it grows to {scout.population:,} cells in {scout.age:,} generations"
        )
    may_come_back = not ash or (not lifespan and ash.survey.moves_as_one)
    if limit > LONGEST_PERIOD and may_come_back:
        found = as_object(world, limit, watcher) or found
    return found or unsettled(world, limit)


def unsettled(world: Board, limit: int) -> Identity:
    hint = f", perhaps for the trails that {world.rule} keeps: try it plain"
    hint *= world.dynamics.rule.plain is not None
    return Identity(reason=f"it has not settled within {limit:,} generations{hint}")


def lifted(world: Board) -> Board:
    """Its cells on the unbounded plane."""
    plane, grid = Plane(world.dynamics.rule), world.dynamics.grid
    points, chunks, box = points_of(world, home_of(world)), [], Region(0, 0, 1, 1)
    if len(points.xs):
        wraps = grid.kind == "T" and not grid.unbounded
        patch = plane.patch_of(unwrapped_points(points, world.extent) if wraps else points)
        chunks, box = [(0, pack(patch.shape.cells, world.dynamics.planes))], patch.box
    dynamics = replace(world.dynamics, grid=INFINITE)
    return Board.from_packed(chunks, box, dynamics, world.generation, world.seat, world.path)


def kind_of(is_still: bool, displacement: tuple[int, int]) -> str:
    return "spaceship" if displacement != STILL else "still life" if is_still else "oscillator"


def as_object(world: Board, limit: int, watcher: Watcher) -> Identity | None:
    """If a world on the plane comes back within that many generations."""
    plane, later = Plane(world.dynamics.rule), world.copy()
    if not world.population:
        return Identity("still life", 1, STILL, "xs0_0", 0, {})
    if not (period := period_of(world, plane, limit, watcher)):
        return None
    later.step(period, lambda: watcher(later))
    moved = later.origin[0] - world.origin[0], later.origin[1] - world.origin[1]
    is_still = period == plane.beat and is_unchanging(world, period)
    code = code_of(world, plane, period, moved != STILL, watcher)
    code = code or "ov_" + prefix(world.population, 1 if is_still else period, moved != STILL)
    objects = census(world, period) if period <= LONGEST_PERIOD and code[0] == "x" else None
    return Identity(kind_of(is_still, moved), 1 if is_still else period, moved, code, 0, objects)


def is_unchanging(world: Board, steps: int) -> bool:
    phases = {(one.checksum(), one.origin, one.background) for one in islice(run(world), steps)}
    return len(phases) == 1


def run(world: Board) -> Iterator[Board]:
    """A copy, at each generation in turn."""
    world = world.copy()
    while True:
        yield world
        world.step()


def code_of(world: Board, plane: Plane, period: int, moves: bool, watcher: Watcher) -> str | None:
    """None if no phase is small enough to spell."""

    def patch(world: Board) -> Patch:
        return plane.patch_of(points_of(world, home_of(world)))

    for phase in islice(run(world), period if period <= MOST_PHASES else 0):
        watcher(phase)
        if is_spelled(phase.width, phase.height):
            phases = islice(plane.future(patch(phase), phase.generation), period)
            return apgcode(plane, phases, phase.generation, moves)
    return None


def period_of(start: Board, plane: Plane, limit: int, watcher: Watcher) -> int | None:
    """Notes the first n generations, and then looks at every nth: each distance comes up once."""

    def look(world: Board) -> Hashable:
        x, y = world.origin
        return world.checksum(), x % plane.grain, y % plane.grain, world.generation % plane.beat

    first, scout, early = look(start), Scout(start, limit, watcher), enumerate(run(start))
    ages: dict[Hashable, int] = {}
    populations = set()
    while scout.go_on():
        for age, world in islice(early, scout.stride - len(ages)):
            watcher(world)
            if ages.setdefault(seen := look(world), age) < age:
                return age if seen == first and age <= limit else None
            populations.add(world.population)
        if scout.population in populations and (seen := look(scout.world)) in ages:
            period, later = scout.age - ages[seen], start.copy()
            later.step(period, scout.watch)
            return period if look(later) == first and period <= limit else None
    return None


def within_edges(world: Board, limit: int, watcher: Watcher) -> Identity:
    scout = world.copy()
    search = RepeatSearch(scout, 2 * limit, limit)
    if not search.advance(2 * limit, lambda: watcher(scout)) or not search.period:
        return unsettled(world, limit)
    lifespan, period = scout.generation - search.period - world.generation, search.period
    if lifespan > limit:
        return unsettled(world, limit)
    objects = None if census_objection(scout) else census(scout)
    if lifespan:
        return Identity(lifespan=lifespan, objects=objects)
    is_still = period <= Plane(world.dynamics.rule).beat and is_unchanging(world, period)
    return Identity(kind_of(is_still, STILL), 1 if is_still else period, STILL, None, 0, objects)
