"""Tells the worlds that a tree holds better than rows of cells do."""

from contextlib import suppress

from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import MAX_SIDE, Region
from gpuca.quadtrees.regions import in_leaves
from gpuca.quadtrees.tree import LEAF_SIDE, distinct
from gpuca.rules.grids import INFINITE
from gpuca.worlds.board import Board

SMALL_AREA = 1 << 26
LEAST_DENSITY, LEAST_VARIETY = 1 / 256, 1 / 8
"""Live cells a cell, and different leaves a leaf, in a larger world that is still best in rows."""


def is_vast(world: Board) -> bool:
    """Whether it is large, and mostly empty or repetitive. Which engine has it does not matter."""
    if world.dynamics.grid != INFINITE:
        return False
    x, y, width, height = box = world.extent
    if max(width, height) > MAX_SIDE:
        return True
    if box.area <= SMALL_AREA:
        return False
    if world.population < LEAST_DENSITY * box.area:
        return True
    across = Region(x, y + height // 2, width - width % LEAF_SIDE, LEAF_SIDE)
    (leaves,) = in_leaves(world.to_numpy(across))
    return len(distinct(leaves)[0]) < LEAST_VARIETY * len(leaves)


def reads_best_as_tree(world: Board) -> bool:
    """For work that gives the same result either way."""
    return world.engine == "hashlife" or is_vast(world)


def checksum_if_any(world: Board) -> str | None:
    """Only HashLife holds more cells than it can sum."""
    with suppress(*[TooLargeError] * (world.engine == "hashlife")):
        return world.checksum()
    return None
