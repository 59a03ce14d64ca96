"""The quadtree as a value, in plain arrays, and what can be read off it without opening it out.

A *leaf* is a small square of cells. A *node* is four leaves, or four nodes of the level below.

    level 2           [ 1 1 ]            the root, which is the last node of the last level
                      [ 0 2 ]
    level 1    [ 1 0 ]       [ 0 2 ]     nodes 1 and 2
               [ 0 1 ]       [ 0 0 ]
    leaves       .#            ##        leaves 1 and 2
                 #.            .#

Number 0 of each level is the empty one, and no other is empty.
"""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuca.base.geometry import Region

Nodes = NDArray[np.int32]
"""(nodes, 2, 2): the numbers of each one's parts, as they lie."""

CENTRE = 0, 1
"""The first cell of every root's south-east quarter. It is Golly's, so no file's tree is moved."""
LEAF_SIDE = 16
"""That of all trees, but while they are read, written or stepped."""
HIGHEST_LEVEL = 620
"""A file's root is at most 2 to this power across, which leaves it room to be stepped."""


@dataclass(frozen=True, eq=False)
class Quadtree:
    leaves: NDArray[np.uint8]
    """(leaves, side, side), where the side is a power of two."""
    levels: tuple[Nodes, ...]
    """At least one, from the leaves up. They may hold nodes that are alike, or that none uses."""

    @classmethod
    def empty(cls) -> "Quadtree":
        return cls(np.zeros((1, LEAF_SIDE, LEAF_SIDE), np.uint8), (np.zeros((1, 2, 2), np.int32),))

    @property
    def leaf_side(self) -> int:
        return int(self.leaves.shape[1])

    @property
    def root(self) -> int:
        return len(self.levels[-1]) - 1

    @property
    def square(self) -> Region:
        """The cells of the root."""
        side = self.leaf_side << len(self.levels)
        return Region(CENTRE[0] - side // 2, CENTRE[1] - side // 2, side, side)

    @cached_property
    def bytes(self) -> int:
        return sum(layer.nbytes for layer in self.layers)

    @property
    def layers(self) -> list[NDArray[Any]]:
        return [self.leaves, *self.levels]

    # Measures

    @cached_property
    def uses(self) -> NDArray[Any]:
        """How often each leaf comes, but for the empty one. Large counts are Python's integers."""
        uses: NDArray[Any] = (np.arange(self.root + 1) == self.root).astype(np.int64)
        for depth, (below, level) in enumerate([*pairwise(self.layers)][::-1]):
            if depth >= 24 and uses.max() >> 24:
                uses = uses.astype(object)
            uses, above = np.zeros(len(below), uses.dtype), uses
            np.add.at(uses, level.ravel(), above.repeat(4))
            uses[0] = 0
        return uses

    @cached_property
    def population(self) -> int:
        return self.count(self.leaves != 0)

    def count(self, marked: NDArray[np.bool_]) -> int:
        """How many cells are those marked in the leaves. Empty ones are not counted."""
        words = np.packbits(marked.reshape(len(marked), -1), axis=1)
        return int(self.uses @ np.bitwise_count(words).sum(axis=1, dtype=np.int64))

    @cached_property
    def box(self) -> Region | None:
        """Round the cells that are not 0."""
        if not self.root:
            return None
        left, top, right, bottom = (self._gap(way, axis) for way in (1, -1) for axis in (2, 1))
        x, y, side, _ = self.square
        return Region(x + left, y + top, side - left - right, side - top - bottom)

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the arrays. That of a `compact` tree depends on its cells alone."""
        found = hashlib.sha256(np.ascontiguousarray(self.leaves).data)
        for level in self.levels:
            found.update(level.astype("<i4").tobytes())
        return found.hexdigest()

    def _gap(self, way: int, axis: int) -> int:
        """How far in from one side of the root the first live cell is."""
        gap, foremost = 0, np.array([self.root])
        for level in self.levels[::-1]:
            near, far = level[foremost].swapaxes(0, axis)[::way]
            gap, foremost = 2 * gap, near[near != 0]
            if not foremost.size:
                gap, foremost = gap + 1, far[far != 0]
            if foremost.size > 256:
                foremost = np.unique(foremost)
        lines = self.leaves[foremost].any(axis=(0, 3 - axis))[::way]
        return gap * self.leaf_side + int(lines.argmax())

    # The same cells in other trees

    def holding(self, region: Region) -> "Quadtree":
        """With a root that is large enough for the region."""
        tree = self
        while tree.square.joined(region) != tree.square:
            *below, top = tree.levels
            quarters = quartered(np.pad(top[-1], 1)[None])
            nodes, numbers = appended(np.zeros_like(top[:1]), quarters)
            roots, _ = appended(nodes[:1], numbers.reshape(1, 2, 2))
            tree = Quadtree(tree.leaves, (*below, nodes, roots))
        return tree

    def trimmed(self) -> "Quadtree":
        """With the smallest root that holds the cells."""
        levels = list(self.levels)
        while len(levels) > 1:
            sixteen = joined(levels[-2][levels[-1][-1:]])
            middle = sixteen[:, 1:3, 1:3]
            if np.count_nonzero(middle) < np.count_nonzero(sixteen):
                break
            levels[-2:] = [appended(levels[-1][:1], middle)[0]]
        return Quadtree(self.leaves, tuple(levels))

    def with_leaves(self, side: int) -> "Quadtree":
        tree = self
        if side > self.leaf_side:
            tree = self.holding(Region(CENTRE[0] - side, CENTRE[1] - side, 1, 1))
        leaves, levels = tree.leaves, tree.levels
        while leaves.shape[1] < side:
            leaves, levels = joined(leaves[levels[0]]), levels[1:]
        while leaves.shape[1] > side:
            quarters = quartered(leaves)
            leaves, numbers = appended(quarters[:1], quarters)
            levels = numbers.reshape(-1, 2, 2), *levels
        return Quadtree(leaves, levels)

    def compact(self) -> "Quadtree":
        """Trimmed, without the nodes that none uses, and with no two alike.

        Trees of the same cells then have the same arrays.
        """
        tree = self.trimmed()
        wanted = [np.unique([0, tree.root])]
        for level in tree.levels[::-1]:
            wanted.insert(0, np.unique(level[wanted[0]]))
        kept: list[NDArray[Any]] = []
        numbers = np.zeros(0, np.int32)
        for parts, used in zip(tree.layers, wanted, strict=True):
            rows, places = distinct(numbers[parts[used]] if kept else parts[used])
            kept.append(rows)
            numbers = np.zeros(len(parts), np.int32)
            numbers[used] = places
        return Quadtree(kept[0], tuple(kept[1:]))


def distinct(items: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """One of each, in the order of their bytes, and which of those each item is."""
    keys = np.ascontiguousarray(items).reshape(len(items), -1).view(f"V{items[0].nbytes}").ravel()
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    return items[firsts], which


def appended(known: NDArray[Any], squares: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """Leaves or nodes with some more, and the numbers that those get. Empty ones are not added."""
    live = squares.any(axis=(1, 2))
    numbers = live * (len(known) - 1 + live.cumsum(dtype=np.int32))
    return np.concatenate([known, squares[live]]), numbers


def quartered(squares: NDArray[Any]) -> NDArray[Any]:
    """(count, side, side) as (4 * count, side / 2, side / 2), in reading order."""
    half = squares.shape[1] // 2
    return squares.reshape(-1, 2, half, 2, half).swapaxes(2, 3).reshape(-1, half, half)


def joined(quarters: NDArray[Any]) -> NDArray[Any]:
    """(count, 2, 2, side, side) as (count, 2 * side, 2 * side)."""
    side = 2 * quarters.shape[-1]
    return quarters.swapaxes(2, 3).reshape(-1, side, side)
