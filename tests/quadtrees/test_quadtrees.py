import numpy as np
import pytest

from gpuca import reference
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region
from gpuca.base.packing import pack
from gpuca.engines.hashlife.checksum import checksum
from gpuca.quadtrees import regions
from gpuca.quadtrees.tree import Quadtree

pytestmark = pytest.mark.no_device
SIDE = 150


def some_region(random):
    x, y = random.integers(SIDE - 1, size=2).tolist()
    return Region(x, y, *random.integers(1, [SIDE - x + 1, SIDE - y + 1]).tolist())


def part(cells, region):
    return cells[region.y : region.bottom, region.x : region.right]


def painted(seed, corner):
    """An array, and a tree that has had the same writes."""
    random, tree = np.random.default_rng(seed), Quadtree.empty()
    cells = np.zeros((SIDE, SIDE), np.uint8)
    for turn in range(5):
        region = some_region(random)
        shape = region.height, region.width
        new = random.integers(6, size=shape) * (random.random(shape) < [0.5, 0.002, 0][turn % 3])
        mask = random.random(shape) < 0.5 if turn == 3 else None
        np.copyto(part(cells, region), new, "unsafe", True if mask is None else mask)
        tree = regions.written(tree, region.moved(*corner), new, mask)
    return cells, tree


@pytest.mark.parametrize("corner", [(0, 0), (-77, -64), (2**64 - 70, -(2**200) + 3)])
@pytest.mark.parametrize("seed", range(8))
def test_a_tree_has_the_cells_of_an_array_with_the_same_writes(seed, corner):
    cells, tree = painted(seed, corner)
    ys, xs = cells.nonzero()
    box = Region(xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1)
    box, region = Region(*map(int, box)), some_region(np.random.default_rng(seed))
    for same in tree, tree.compact(), tree.with_leaves(1).with_leaves(256).with_leaves(16):
        assert same.box == box.moved(*corner)
        assert same.population == len(xs)
        assert same.count(same.leaves == 5) == np.count_nonzero(cells == 5)
        assert checksum(same, 3) == reference.checksum(part(cells, box))
        assert np.array_equal(regions.read(same, region.moved(*corner)), part(cells, region))
        packed = regions.read_packed(same, region.moved(*corner), 3)
        assert np.array_equal(packed, pack(part(cells, region), 3))


def test_trees_of_the_same_cells_are_the_same_once_compact():
    _, tree = painted(0, (-40, 9))
    whole = regions.aligned(tree.box)
    chunks = (regions.read_packed(tree, strip, 3) for strip in whole.strips(32 * whole.width))
    ours, theirs = tree.compact(), regions.from_packed(whole, chunks)
    theirs = theirs.holding(Region(2**70, 0, 1, 1)).compact()
    assert ours.digest == theirs.digest != painted(0, (-40, 10))[1].compact().digest
    assert np.array_equal(ours.leaves, theirs.leaves) and ours.bytes < tree.bytes
    assert all(map(np.array_equal, ours.levels, theirs.levels))


def test_a_tree_that_is_rubbed_out_is_empty():
    cells, tree = painted(1, (0, 0))
    tree = regions.written(tree, Region(0, 0, SIDE, SIDE), 0 * cells, None)
    assert (tree.box, tree.population, tree.compact().root) == (None, 0, 0)
    assert checksum(tree, 1) == reference.checksum(cells[:0, :0])


@pytest.mark.parametrize("levels", [23, 24, 25, 26, 27, 28, 40, 300])
def test_counts_go_past_64_bits(levels):
    full = np.arange(2, dtype=np.uint8).repeat(256).reshape(2, 16, 16)
    tree = Quadtree(full, (full[:, :2, :2].astype(np.int32),) * levels)
    assert tree.population == tree.box.area == 256 * 4**levels
    with pytest.raises(TooLargeError, match="for a checksum"):
        checksum(tree, 1)
