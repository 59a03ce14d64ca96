"""Puts a pattern on the grid that its file and the user ask for."""

from dataclasses import replace

from gpuca.base.geometry import Region, Size, centred
from gpuca.formats.patterns.pattern import Pattern
from gpuca.gl.discovery import DeviceChoice
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import RuleSpec
from gpuca.rules.grids import INFINITE, PLANE, Grid, top_left
from gpuca.worlds.kinds import kind_for
from gpuca.worlds.world import World


def chosen_grid(spec: RuleSpec, size: Size | None, boundary: str | None) -> tuple[Grid, Size]:
    """The user's size and boundary win over the suffix. With none, the plane is unbounded."""
    grid = spec.grid or INFINITE
    if size is not None and size != spec.size:
        grid = grid.resized() if spec.grid else PLANE
    if boundary is not None and (boundary != grid.name or grid.unbounded):
        grid = Grid.named(boundary)
    if grid == INFINITE:
        if size is not None:
            raise ValueError("a size asks for a fixed grid, which cannot be infinite")
        return grid, (0, 0)
    if size is None and grid != spec.grid and not all(spec.size):
        raise ValueError(f"a pattern needs a size to have {boundary} edges")
    return grid, size or spec.size


def world_of(
    pattern: Pattern,
    size: Size | None,
    boundary: str | None,
    seed: int,
    device: DeviceChoice,
    path: str | None,
) -> World:
    spec, box = pattern.spec, pattern.box
    grid, size = chosen_grid(spec, size, boundary)
    if size == spec.size:
        box = box.moved(*(-coordinate for coordinate in top_left(size)))
    elif any(size):
        was = box.moved(*(-coordinate for coordinate in top_left(spec.size)))
        box = centred(was, size, keep_parity=spec.rule.checkered)
    if box.area and not fits(box, size):
        where = (
            ""
            if box.width > size[0] > 0 or box.height > size[1] > 0
            else " where its file places it"
        )
        raise ValueError(
            f"the pattern, of {box.dimensions} cells, does not fit a grid of "
            f"{size[0]}x{size[1]}{where}: give a larger size"
        )

    dynamics = Dynamics(spec.rule, grid, seed)
    start = Region(0, 0, *(side or 1 for side in size))
    world = kind_for(spec.rule).from_packed([], start, dynamics, pattern.generation, device, path)
    world.notes = replace(
        pattern.notes, names_grid=spec.grid not in (None, INFINITE) and grid != INFINITE
    )
    # A file holds the cells that differ from the background, and a bounded world the true ones.
    inverted = not grid.unbounded and dynamics.background(pattern.generation)
    if inverted:
        world.fill(1)
    if grid != INFINITE or not pattern.suits_tree:
        world.reserve(box)
    if grid == INFINITE and (pattern.suits_tree or world.engine == "hashlife"):
        world.plant(replace(pattern, box=box).tree)
        return world
    for x, y, cells in pattern.slices():
        world.write(cells ^ 1 if inverted else cells, box.x + x, box.y + y)
    return world


def fits(box: Region, size: Size) -> bool:
    spans = (box.x, box.right), (box.y, box.bottom)
    return all(
        not side or 0 <= start <= end <= side
        for (start, end), side in zip(spans, size, strict=True)
    )
