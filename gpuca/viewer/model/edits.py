"""The changes that the viewer makes to a world, as values that the timeline can replay."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gpuca import Region, World
from gpuca.base import shapes
from gpuca.base.arguments import MAX_SEED
from gpuca.base.geometry import DEFAULT_SIZE
from gpuca.base.shapes import Cell
from gpuca.worlds.from_pattern import world_of
from gpuca.worlds.kinds import kind_for
from gpuca.worlds.saving import pattern_of, slices
from gpuca.worlds.scenes import draw_square
from gpuca.worlds.settings import find_rule
from gpuca.worlds.vastness import reads_best_as_tree

Cells = NDArray[np.uint8]

CHUNK_CELLS = 1 << 24


@dataclass(frozen=True)
class Edit:
    apply: Callable[[World], World | None]
    """Always does the same. It changes the world, or leaves it alone and returns its successor."""
    cell_bytes: int = 0
    in_place: bool = True
    wipes: bool = False
    """Whether it leaves nothing of what was there."""
    by_hand: bool = False
    paused: bool = False
    """Whether it begins a stroke by hand in a world that stands still."""


def within(world: World, region: Region) -> Region | None:
    """The part of a region that lies inside the world's bounded sides."""
    if all(world.dynamics.grid.open):
        return region
    across, down = (region if is_open else world.extent for is_open in world.dynamics.grid.open)
    return region.overlap(Region(across.x, down.y, across.width, down.height))


def overlay(
    world: World, x: int, y: int, cells: Cells, mask: NDArray[np.bool_], gentle: bool
) -> None:
    """Writes the masked cells, if `gentle` only into empty ones, and touches only their box."""
    box = within(world, Region(x, y, mask.shape[1], mask.shape[0]))
    if box is None:
        return
    part = np.s_[box.y - y : box.bottom - y, box.x - x : box.right - x]
    under, cells = world.to_numpy(box), np.broadcast_to(cells, mask.shape)[part]
    changed = mask[part] & (under != cells) & (under == 0 if gentle else True)
    if changed.any():
        ys, xs = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        merged = np.where(changed, cells, under)[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]
        world.write(merged, box.x + int(xs[0]), box.y + int(ys[0]))


def stroke(start: Cell, end: Cell, width: int, state: int, gentle: bool) -> Edit:
    def apply(world: World) -> None:
        for x, y, mask in shapes.stroke(start, end, width):
            overlay(world, x, y, np.array(state, np.uint8), mask, gentle)

    return Edit(apply)


def stamp(cells: Cells, x: int, y: int) -> Edit:
    """Adds the cells that are not 0."""
    return Edit(lambda world: overlay(world, x, y, cells, cells != 0, False), cells.nbytes)


def erase(region: Region) -> Edit:
    def apply(world: World) -> None:
        if box := region.overlap(world.extent):
            world.fill(0, box)

    return Edit(apply)


def move(region: Region, cells: Cells, x: int, y: int) -> Edit:
    """Erases a region and stamps what it held, so that neither can happen alone."""

    def apply(world: World) -> None:
        erase(region).apply(world)
        stamp(cells, x, y).apply(world)

    return Edit(apply, cells.nbytes)


def clear() -> Edit:
    return Edit(lambda world: world.clear(), wipes=True)


def next_soup(density: float) -> Edit:
    return Edit(lambda world: world.fill_soup(density, (world.seed + 1) & MAX_SEED), wipes=True)


def square() -> Edit:
    def apply(world: World) -> None:
        across, down = world.dynamics.grid.open
        size = DEFAULT_SIZE[0] if across else world.width, DEFAULT_SIZE[1] if down else world.height
        draw_square(world, size)

    return Edit(apply, wipes=True)


def change_rule(text: str, row: bool = False) -> Edit:
    """Keeps the cells, and the grid too unless the rule has a suffix."""
    spec = find_rule(text, row)

    def apply(world: World) -> World:
        world.dynamics.rule.check_takes_patterns()
        highest = max((state for state, count in world.counts().items() if count), default=0)
        if highest > spec.rule.states[-1]:
            raise ValueError(
                f"the world has cells in state {highest}, and {spec.rule.name} has "
                f"{len(spec.rule.states)} states: erase them first"
            )
        if spec.grid is not None:
            pattern = replace(pattern_of(world), spec=spec)
            return world_of(pattern, None, None, world.seed, world.seat, world.path)
        dynamics, (x, y, width, height) = replace(world.dynamics, rule=spec.rule), world.extent
        kind, state = kind_for(spec.rule), (dynamics, world.generation, world.seat, world.path)
        if reads_best_as_tree(world):
            changed = kind.from_tree(world.tree(), *state)
        else:
            padding = (0, 0), (0, max(0, dynamics.planes - world.dynamics.planes)), (0, 0)
            chunks = (
                (rows.start, np.pad(world.read_packed(rows.start, rows.stop), padding))
                for rows in slices(world, CHUNK_CELLS)
            )
            changed = kind.from_packed(chunks, Region(x, y, width or 1, height or 1), *state)
        changed.notes = world.notes
        return changed

    return Edit(apply, in_place=False)
