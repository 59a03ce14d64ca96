"""Shaded pictures of a quadtree, as gpuca/reference/picture.py defines them.

The work goes by the pixels and the tree's nodes, and never by the cells. A *sum* is the red, green
and blue of the cells that are not 0, added up, and then how many those are.
"""

from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.base.geometry import Region, View
from gpuca.base.interrupts import let_through
from gpuca.base.shading import shade
from gpuca.quadtrees.regions import aligned
from gpuca.quadtrees.tree import LEAF_SIDE, Quadtree

Colours = NDArray[np.uint8]
Indices = NDArray[np.int64]

PART_SIDE = 512
"""Pixels. An exact picture is made in such squares, which keeps its memory flat."""
LEAVES_AT_ONCE = 1 << 13


def edges_of(start: int, cells: int, pixels: int, side: int = 1) -> Indices:
    """The first cell of each pixel and of the one after the last, in blocks of that side."""
    return np.array([(start + pixel * cells // pixels) // side for pixel in range(pixels + 1)])


def numbers_in(tree: Quadtree, region: Region, level: int) -> NDArray[np.int32]:
    """(rows, columns): the nodes of a level that a region touches, of a tree that holds it."""
    x, y, side, _ = tree.square
    numbers = np.array([[tree.root]], np.int32)
    for nodes in tree.levels[level:][::-1]:
        side //= 2
        left, top, width, height = aligned(region, side).moved(-x, -y)
        parts = nodes.take(numbers, axis=0).view(np.int64)[..., 0].swapaxes(1, 2)
        numbers = np.ascontiguousarray(parts).view(np.int32).reshape(2 * len(numbers), -1)
        numbers = numbers[top // side :, left // side :][: height // side, : width // side]
        x, y = x + left, y + top
    return numbers


def cell_sums(cells: NDArray[np.uint8], colours: Colours) -> NDArray[np.uint64]:
    """A word for each, which is a sum as four 16-bit numbers. Those of a leaf can be added up."""
    table = np.pad(colours, ((0, 0), (0, 1)), constant_values=1).astype(np.uint16)
    table[0] = 0
    return table.view(np.uint64)[:, 0].take(cells)


def opened(words: NDArray[np.uint64]) -> NDArray[np.uint16]:
    return words[..., None].view(np.uint16)


# Far out: each pixel is its densest block


def in_blocks(tree: Quadtree, view: View, colours: Colours) -> NDArray[np.uint8]:
    """(height, width, 4): red, green, blue, and the weight that they were blended with."""
    region, side = view.region, 1 << view.shrink.bit_length() - 1
    whole = aligned(region, max(side, LEAF_SIDE))
    pixels = blocks_of(tree.holding(whole), whole, side, colours)
    x, y = region.x - whole.x, region.y - whole.y
    pixels = densest(pixels, 0, y, region.height, view.height, side)
    pixels = densest(pixels, 1, x, region.width, view.width, side)
    return pixels[..., None].view(np.uint8)


def blocks_of(tree: Quadtree, whole: Region, side: int, colours: Colours) -> NDArray[np.uint32]:
    """The pixel of each block in an `aligned` region. Its weight is its highest byte."""
    if side >= LEAF_SIDE:
        level = (side // LEAF_SIDE).bit_length() - 1
        sums = square_sums(tree.leaves, colours)
        for nodes in tree.levels[:level]:
            if sums.dtype != object and sums.max() >> 52:
                sums = sums.astype(object)
            sums = reduce(np.add, sums.take(nodes.reshape(-1, 4).T, axis=0))
        return pixels_of(sums, side, colours).take(numbers_in(tree, whole, level))
    numbers, across = numbers_in(tree, whole, 0), LEAF_SIDE // side
    used = np.bincount(numbers.ravel()) > 0
    blocks = tree.leaves[used.nonzero()].reshape(-1, across, side, across, side).swapaxes(2, 3)
    pixels = pixels_of(square_sums(blocks.reshape(-1, side, side), colours), side, colours)
    places = (used.cumsum() - 1).take(numbers)
    tiles: NDArray[np.uint32] = pixels.reshape(-1, across, across).take(places, axis=0)
    return tiles.swapaxes(1, 2).reshape(across * len(numbers), -1)


def square_sums(squares: NDArray[np.uint8], colours: Colours) -> NDArray[Any]:
    """(squares, 4), for squares no larger than a leaf."""
    rows = squares.reshape(len(squares), -1)
    if len(colours) == 2:
        counts = np.einsum("ij->i", np.bitwise_count(rows.view(np.uint32)), dtype=np.uint16)
        return np.outer(counts, np.append(colours[1], 1))
    lots = np.split(rows, range(LEAVES_AT_ONCE, len(rows), LEAVES_AT_ONCE))
    words = np.concatenate([cell_sums(lot, colours).sum(axis=1) for lot in lots])
    return opened(words).astype(np.int64)


def pixels_of(sums: NDArray[Any], side: int, colours: Colours) -> NDArray[np.uint32]:
    sums = sums.astype(object) if side >> 31 else sums
    rgb, weight = shade(colours[0], sums[:, :3], sums[:, 3:], side * side)
    pixels: NDArray[np.uint32] = np.hstack([rgb, weight.astype(np.uint8)]).view("<u4")[:, 0]
    return pixels


def densest(
    blocks: NDArray[np.uint32], axis: int, start: int, cells: int, pixels: int, side: int
) -> NDArray[np.uint32]:
    """Along one axis. Each pixel has one block or two, and the last may have three."""
    edges = edges_of(start, cells, pixels, side)
    edges[-1] = -(-(start + cells) // side)
    found = blocks.take(edges[:-1], axis)
    for further in range(1, np.diff(edges).max()):
        first = np.flatnonzero(np.diff(edges) > further)[0]
        picks = np.maximum(edges[:-1], np.minimum(edges[:-1] + further, edges[1:] - 1))
        rest = found[first:] if axis == 0 else found[:, first:]
        np.maximum(rest, blocks.take(picks[first:], axis), out=rest)
    return found


# Closer: each pixel is exactly its cells


class Cuts(NamedTuple):
    """Where the edges of pixels and of nodes cut one axis into pieces."""

    nodes: Indices
    """Which each piece is in, counted along the axis."""
    ends: Indices
    """How far into its node each ends."""
    firsts: Indices
    """The first piece of each pixel."""

    @classmethod
    def of(cls, edges: Indices, side: int) -> "Cuts":
        ends = np.union1d(edges[edges > 0], np.arange(side, edges[-1], side))
        nodes = (ends - 1) // side
        return cls(nodes, ends - side * nodes, np.searchsorted(ends, edges[:-1], "right"))

    def pixel_sums(self, sums: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """From those up to the end of each piece, from the start of its node, along axis 0."""
        later = np.flatnonzero(np.diff(self.nodes) == 0) + 1
        sums[later] -= sums[later - 1]
        found = sums[self.firsts]
        crossing = np.flatnonzero(np.diff(self.firsts, append=len(sums)) > 1)
        found[crossing] += sums[self.firsts[crossing] + 1]
        return found


def exactly(tree: Quadtree, view: View, colours: Colours) -> NDArray[np.uint8]:
    """RGB (height, width, 3), where a pixel is from 1 to MAX_SHRINK cells each way."""
    region, side = view.region, max(LEAF_SIDE, 1 << view.shrink.bit_length())
    level, whole = (side // LEAF_SIDE).bit_length() - 1, aligned(region, side)
    tree, picture = tree.holding(whole), np.empty((view.height, view.width, 3), np.uint8)
    across = edges_of(region.x - whole.x, region.width, view.width)
    down = edges_of(region.y - whole.y, region.height, view.height)
    for y, x in product(range(0, view.height, PART_SIDE), range(0, view.width, PART_SIDE)):
        let_through()
        xs, ys = across[x : x + PART_SIDE + 1], down[y : y + PART_SIDE + 1]
        left, top, right, bottom = map(int, (xs[0], ys[0], xs[-1], ys[-1]))
        cells = Region(left, top, right - left, bottom - top).moved(whole.x, whole.y)
        part, numbers = picture[y:, x:][:PART_SIDE, :PART_SIDE], numbers_in(tree, cells, level)
        part[...] = colours[0]
        if numbers.any():
            columns, rows = (Cuts.of(cuts - cuts[0] // side * side, side) for cuts in (xs, ys))
            sums = part_sums(tree, level, numbers, rows, columns, colours)
            live = sums[..., 3].nonzero()
            sums, areas = sums[live].astype(np.int64), np.outer(np.diff(ys), np.diff(xs))[live]
            part[live], _ = shade(colours[0], sums[:, :3], sums[:, 3:], areas[:, None])
    return picture


def part_sums(
    tree: Quadtree,
    level: int,
    numbers: NDArray[np.int32],
    rows: Cuts,
    columns: Cuts,
    colours: Colours,
) -> NDArray[np.uint32]:
    """(height, width, 4). Sums may wrap round on the way, but a pixel's own fit."""
    numbers = numbers[rows.nodes][:, columns.nodes]
    y, x = numbers.nonzero()
    sums = np.zeros((*numbers.shape, 4), np.uint32)
    sums[y, x] = corner_sums(tree, level, numbers[y, x], rows.ends[y], columns.ends[x], colours)
    sums = np.ascontiguousarray(rows.pixel_sums(sums).swapaxes(0, 1))
    return columns.pixel_sums(sums).swapaxes(0, 1)


def corner_sums(
    tree: Quadtree,
    level: int,
    numbers: NDArray[Any],
    heights: Indices,
    widths: Indices,
    colours: Colours,
) -> NDArray[np.uint32]:
    """(corners, 4): of a rectangle in the top-left corner of each of those nodes.

    Such a corner is up to four corners of the node's parts. All but one of those span their part
    one way or both, so that many are alike, and each is worked out once.
    """
    keys = numbers.astype(np.int64) << 32 | heights << 16 | widths
    keys, which = np.unique(keys, return_inverse=True)
    numbers, heights, widths = keys >> 32, keys >> 16 & 0xFFFF, keys & 0xFFFF
    sums = np.zeros((len(keys), 4), np.uint32)
    if level and keys.size:
        half, parts = LEAF_SIDE << level - 1, tree.levels[level - 1][numbers]
        parts[heights <= half, 1] = parts[widths <= half, :, 1] = 0
        owners, down, across = parts.nonzero()
        heights = np.minimum(heights[owners] - half * down, half)
        widths = np.minimum(widths[owners] - half * across, half)
        found = corner_sums(tree, level - 1, parts[parts != 0], heights, widths, colours)
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        sums[owners[starts]] = np.add.reduceat(found, starts, dtype=np.uint32)
    else:
        used, places = np.unique(numbers, return_inverse=True)
        for first in range(0, len(used), LEAVES_AT_ONCE):
            lot = slice(*np.searchsorted(places, (first, first + LEAVES_AT_ONCE)))
            words = cell_sums(tree.leaves[used[first : first + LEAVES_AT_ONCE]], colours)
            words = words.cumsum(axis=1).cumsum(axis=2)
            sums[lot] = opened(words[places[lot] - first, heights[lot] - 1, widths[lot] - 1])
    return sums.take(which, axis=0)
