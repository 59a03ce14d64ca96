"""Reads and writes a quadtree's cells. The work goes by the leaves touched, never by the area."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.base.geometry import Region
from gpuca.base.packing import Packed, pack, runs_in, unpack
from gpuca.quadtrees.tree import CENTRE, LEAF_SIDE, Quadtree, appended

Places = NDArray[np.int64]


class Placed(NamedTuple):
    """Where some leaves lie, or some nodes of one level, counted in their sides from a corner."""

    rows: Places
    columns: Places
    numbers: NDArray[np.int32]


def aligned(region: Region, side: int = LEAF_SIDE) -> Region:
    """The whole leaves, or nodes of that side, that a region touches."""
    x, y = region.x - (region.x - CENTRE[0]) % side, region.y - (region.y - CENTRE[1]) % side
    return Region(x, y, -((x - region.right) // side) * side, -((y - region.bottom) // side) * side)


def placed(tree: Quadtree, region: Region, level: int = 0) -> Placed:
    """The live leaves that a region touches, from the corner of the `aligned` region.

    A level above 0 gives its nodes instead. The region can be up to 2^62 of them across.
    """
    side = tree.leaf_side << level
    tree = tree.holding(aligned(region, side))
    x, y, size, _ = tree.square
    rows = columns = np.zeros(1, np.int64)
    numbers = np.array([tree.root], np.int32)
    for nodes in tree.levels[level:][::-1]:
        size //= 2
        left, top = (region.x - x) // size, (region.y - y) // size
        right, bottom = (region.right - 1 - x) // size, (region.bottom - 1 - y) // size
        parts = nodes[numbers]
        parents, down, across = parts.nonzero()
        rows = 2 * rows[parents] + down - top % 2
        columns = 2 * columns[parents] + across - left % 2
        inside = (rows >= 0) & (rows <= bottom - top) & (columns >= 0) & (columns <= right - left)
        rows, columns, numbers = rows[inside], columns[inside], parts[parts != 0][inside]
    return Placed(rows, columns, numbers)


def live_cell_in(tree: Quadtree, region: Region) -> tuple[int, int] | None:
    """One near the region's middle. It may lie outside, by up to a leaf or an eighth of a side."""
    level = (max(region.width, region.height) // (16 * LEAF_SIDE)).bit_length()
    side = LEAF_SIDE << level
    x, y, width, height = whole = aligned(region, side)
    rows, columns, numbers = placed(tree := tree.holding(whole), region, level)
    if not numbers.size:
        return None
    nearest = np.hypot(2 * rows + 1 - height // side, 2 * columns + 1 - width // side).argmin()
    x, y, number = x + side * int(columns[nearest]), y + side * int(rows[nearest]), numbers[nearest]
    for layer in tree.layers[level::-1]:
        side //= layer.shape[1]
        down, across = np.argwhere(layer[number])[0].tolist()
        x, y, number = x + side * across, y + side * down, layer[number, down, across]
    return x, y


def read_packed(tree: Quadtree, region: Region, planes: int) -> Packed:
    whole, runs = aligned(region), runs_in(region.width)
    rows, columns, numbers = placed(tree, region)
    used, which = np.unique(numbers, return_inverse=True)
    halves = np.zeros((whole.height // LEAF_SIDE, LEAF_SIDE, planes, 2 * runs + 2), "<u2")
    if used.size:
        halves[rows, :, :, columns] = pack(tree.leaves[used], planes)[which, ..., 0]
    words = halves.view("<u4").reshape(-1, planes, runs + 1)[region.y - whole.y :][: region.height]
    shift = np.uint32(region.x - whole.x)
    packed: Packed = words[..., :-1] >> shift | words[..., 1:] << (32 - shift)
    packed[..., -1] &= np.uint32(0xFFFFFFFF >> -region.width % 32)
    return packed


def read(tree: Quadtree, region: Region) -> NDArray[np.uint8]:
    """(height, width)."""
    whole = aligned(region)
    cells = np.zeros((whole.height, whole.width), np.uint8)
    if region.area:
        rows, columns, numbers = placed(tree, region)
        in_leaves(cells)[rows, columns] = tree.leaves[numbers]
    return np.ascontiguousarray(cells[within(region, whole)])


def written(
    tree: Quadtree, region: Region, cells: NDArray[np.generic], mask: NDArray[np.bool_] | None
) -> Quadtree:
    """With a mask, the other cells stay as they are."""
    whole = aligned(region)
    around = read(tree, whole)
    before = in_leaves(around).any(axis=(2, 3))
    np.copyto(around[within(region, whole)], cells, "unsafe", True if mask is None else mask)
    rows, columns = np.nonzero(before | in_leaves(around).any(axis=(2, 3)))
    return grafted(tree, whole, rows, columns, in_leaves(around)[rows, columns])


def from_packed(whole: Region, chunks: Iterable[Packed]) -> Quadtree:
    """From all the rows of an `aligned` region, in chunks of whole leaves."""
    found, first = [], 0
    for packed in chunks:
        halves = packed.view("<u2").reshape(-1, LEAF_SIDE, packed.shape[1], 2 * packed.shape[2])
        rows, columns = np.bitwise_or.reduce(halves, axis=(1, 2)).nonzero()
        words = halves[rows, :, :, columns, None].astype("<u4")
        found.append((first + rows, columns, unpack(words)[..., :LEAF_SIDE]))
        first += len(halves)
    return grafted(Quadtree.empty(), whole, *map(np.concatenate, zip(*found, strict=True)))


def grafted(
    tree: Quadtree,
    whole: Region,
    rows: Places,
    columns: Places,
    leaves: NDArray[np.uint8],
    which: Places | slice = slice(None),
) -> Quadtree:
    """With new leaves in an `aligned` region, which can be up to 2^31 of them across.

    Where places share leaves, `which` says which each has.
    """
    if not rows.size:
        return tree
    tree = tree.holding(whole)
    top, left = (whole.y - tree.square.y) // LEAF_SIDE, (whole.x - tree.square.x) // LEAF_SIDE
    paths = []  # for each level: each part's parent, and its place in that
    for _ in tree.levels:
        rows, columns = rows + top % 2, columns + left % 2
        keys, parents = np.unique(rows >> 1 << 32 | columns >> 1, return_inverse=True)
        paths.append((parents, rows & 1, columns & 1))
        rows, columns, top, left = keys >> 32, keys & 0xFFFFFFFF, top // 2, left // 2

    copies = [tree.levels[-1][[tree.root]]]
    for level, path in zip(tree.levels[-2::-1], paths[:0:-1], strict=True):
        copies.insert(0, level[copies[0][path]])

    all_leaves, numbers = appended(tree.leaves, leaves)
    numbers, levels = numbers[which], [*tree.levels[:-1], tree.levels[-1][:1]]
    for height, (nodes, path) in enumerate(zip(copies, paths, strict=True)):
        nodes[path] = numbers
        levels[height], numbers = appended(levels[height], nodes)
    return Quadtree(all_leaves, tuple(levels))


def in_leaves(cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A view (rows, columns, side, side)."""
    rows, columns = (length // LEAF_SIDE for length in cells.shape)
    return cells.reshape(rows, LEAF_SIDE, columns, LEAF_SIDE).swapaxes(1, 2)


def within(region: Region, whole: Region) -> tuple[slice, slice]:
    part = region.moved(-whole.x, -whole.y)
    return slice(part.y, part.bottom), slice(part.x, part.right)
