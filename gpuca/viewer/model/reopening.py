"""Finds what a file has lost of its world, by opening it again."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gpuca import World, load
from gpuca.base.errors import MISTAKES, explain
from gpuca.base.files import ending
from gpuca.quadtrees.editing import moved
from gpuca.viewer.model.edits import CHUNK_CELLS
from gpuca.worlds.saving import slices
from gpuca.worlds.vastness import reads_best_as_tree


def lost_in(path: Path, world: World) -> str:
    """Empty if the file opens as the world, and otherwise a clause such as "it loses the rule"."""
    if ending(path) == ".npz":
        return ""
    try:
        reopened = load(path, device=world.seat, path=world.path)
    except MISTAKES as error:
        return f"it does not open as it is ({explain(error)})"
    *others, last = [*differences(world, reopened)] or [""]
    return last and f"it loses the {', '.join(others)}{' and ' * bool(others)}{last}"


def differences(world: World, other: World) -> Iterator[str]:
    ours, theirs = world.dynamics, other.dynamics
    if ours.rule != theirs.rule:
        yield ours.rule.option[0]
    if ours.grid != theirs.grid:
        yield "edges"
    if world.generation != other.generation:
        yield "generation"
    if ours.rule.random and ours.seed != theirs.seed:
        yield "seed"
    if (ours.sources, ours.drains) != (theirs.sources, theirs.drains):
        yield "sources and drains"
    if (ours.rule, ours.grid) == (theirs.rule, theirs.grid):
        if not same_cells(world, other):
            yield "state of some cells"
        elif world.origin != other.origin:
            yield "position"


def same_cells(world: World, other: World) -> bool:
    """Hidden planes included, wherever the cells lie."""
    if reads_best_as_tree(world):
        (x, y), (other_x, other_y) = world.origin, other.origin
        theirs = moved(other.tree(), x - other_x, y - other_y)
        return world.tree().compact().digest == theirs.compact().digest
    return world.extent[2:] == other.extent[2:] and all(
        np.array_equal(
            world.read_packed(rows.start, rows.stop), other.read_packed(rows.start, rows.stop)
        )
        for rows in slices(world, CHUNK_CELLS)
    )
