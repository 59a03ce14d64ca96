"""Makes trees from whole trees. The work goes by their nodes, however often each comes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gpuca.base.geometry import Region
from gpuca.base.memory import check_memory
from gpuca.quadtrees.tree import LEAF_SIDE, Nodes, Quadtree, appended, distinct, joined

Leaves = NDArray[np.uint8]
Recipes = NDArray[np.int32]
"""For each new node, or leaf: the numbers of the old ones that it is made from."""


def combined(mix: Callable[..., Leaves], *trees: Quadtree) -> Quadtree:
    """Each cell is what `mix` makes of the trees' cells there. Of zeros it must make 0."""
    square = max((tree.square for tree in trees), key=lambda square: square.width)
    trees = tuple(tree.holding(square) for tree in trees)

    def split(recipes: Recipes, height: int) -> Recipes:
        each = zip(trees, recipes.T, strict=True)
        return np.stack([tree.levels[height][numbers] for tree, numbers in each], axis=-1)

    roots = np.array([tree.root for tree in trees], np.int32)
    recipes, levels = worked_down(roots, len(trees[0].levels), split)
    each = zip(trees, recipes.T, strict=True)
    return worked_up(mix(*(tree.leaves[numbers] for tree, numbers in each)), levels)


def moved(tree: Quadtree, dx: int, dy: int) -> Quadtree:
    """Each new node is a window on a square of four old ones, at the same place in each."""
    if tree.box is None or not (dx or dy):
        return tree
    tree = tree.holding(tree.box.moved(dx, dy))
    side = tree.leaf_side

    def split(recipes: Recipes, height: int) -> Recipes:
        x, y = (-distance // (side << height) % 2 for distance in (dx, dy))
        sixteen = joined(tree.levels[height][recipes])
        return sliding_window_view(sixteen[:, y : y + 3, x : x + 3], (2, 2), axis=(1, 2))

    roots = np.zeros((2, 2), np.int32)
    roots[int(dy > 0), int(dx > 0)] = tree.root
    recipes, levels = worked_down(roots, len(tree.levels), split)
    windows = joined(tree.leaves[recipes])[:, -dy % side :, -dx % side :]
    return worked_up(windows[:, :side, :side], levels)


def worked_down(
    root: Recipes, depth: int, split: Callable[[Recipes, int], Recipes]
) -> tuple[Recipes, list[NDArray[np.intp]]]:
    """The recipes of the leaves, and the levels above them. `split` gives those of nodes' parts."""
    recipes, levels = root[None], []
    for height in reversed(range(depth)):
        check_memory(4 * recipes.size * LEAF_SIDE**2, "the changed pattern")
        recipes, which = distinct(split(recipes, height).reshape(-1, *root.shape))
        levels.append(which.reshape(-1, 2, 2))
    return recipes, levels[::-1]


def worked_up(leaves: Leaves, levels: list[NDArray[np.intp]]) -> Quadtree:
    """Leaves out what has turned out empty."""
    leaves, numbers = appended(np.zeros_like(leaves[:1]), leaves)
    kept: list[Nodes] = []
    for level in levels:
        nodes, numbers = appended(np.zeros((1, 2, 2), np.int32), numbers[level])
        kept.append(nodes)
    return Quadtree(leaves, tuple(kept))


def turned(tree: Quadtree, turn: Callable[[NDArray[Any]], NDArray[Any]]) -> Quadtree:
    """About the root's centre. `turn` mirrors or rotates the last two axes of an array."""
    leaves, *levels = (np.ascontiguousarray(turn(layer)) for layer in tree.layers)
    return Quadtree(leaves, tuple(levels))


def rectangle(region: Region) -> Quadtree:
    """Its cells are 1. It is where two full squares overlap, each with a corner in one of its."""
    depth = max(region.width, region.height).bit_length()
    both = np.arange(2, dtype=np.uint8).repeat(LEAF_SIDE**2).reshape(2, LEAF_SIDE, LEAF_SIDE)
    full = Quadtree(both, (both[:, :2, :2].astype(np.int32),) * depth)
    square = full.square
    return combined(
        np.minimum,
        moved(full, region.x - square.x, region.y - square.y),
        moved(full, region.right - square.right, region.bottom - square.bottom),
    )


def filled(tree: Quadtree, region: Region, state: int) -> Quadtree:
    def mix(cells: Leaves, inside: Leaves) -> Leaves:
        return np.where(inside, np.uint8(state), cells)

    return combined(mix, tree, rectangle(region))


def cropped(tree: Quadtree, region: Region) -> Quadtree:
    """With no cells outside the region."""
    return combined(np.multiply, tree, rectangle(region))


def overlaid(tree: Quadtree, other: Quadtree) -> Quadtree:
    """With the other's live cells on top."""
    return combined(lambda below, above: above + below * (above == 0), tree, other)
