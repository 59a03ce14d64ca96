import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gpuca.base.geometry import Region
from gpuca.quadtrees import editing, regions, runs
from gpuca.quadtrees.tree import Quadtree
from tests.quadtrees.test_quadtrees import SIDE, painted, part, some_region

pytestmark = pytest.mark.no_device
CORNERS = [(0, 0), (-77, -64), (5, -(2**70) + 3)]


def assert_holds(tree, cells, corner):
    assert_array_equal(regions.read(tree, Region(*corner, SIDE, SIDE)), cells)
    assert tree.population == np.count_nonzero(cells)
    assert all(layer[1:].any(axis=(1, 2)).all() and not layer[0].any() for layer in tree.layers)


@pytest.mark.parametrize("corner", CORNERS)
@pytest.mark.parametrize("seed", range(4))
def test_edits_of_a_tree_are_those_of_an_array(seed, corner):
    (cells, tree), (above, other) = painted(seed, corner), painted(seed + 9, corner)
    assert_holds(editing.overlaid(tree, other), np.where(above, above, cells), corner)
    region, inside = some_region(np.random.default_rng(seed + 5)), np.zeros_like(cells)
    part(inside, region)[...] = 1
    region = region.moved(*corner)
    assert_holds(editing.cropped(tree, region), cells * inside, corner)
    for state in 0, 200:
        assert_holds(editing.filled(tree, region, state), np.where(inside, state, cells), corner)
    for x, y in *CORNERS, (corner[0], corner[1] + 16), (corner[0] - 1, corner[1]):
        assert_holds(editing.moved(tree, x - corner[0], y - corner[1]), cells, (x, y))


def test_a_rectangle_can_have_any_size():
    for region in Region(7, -3, 1, 1), Region(-(3**90), 5**30, 7**40, 1), Region(0, 1, 32, 2**99):
        tree = editing.rectangle(region)
        assert (tree.box, tree.population) == (region, region.area)


@pytest.mark.parametrize("corner", CORNERS)
@pytest.mark.parametrize("seed", range(4))
def test_runs_go_into_a_tree_and_come_out(seed, corner, monkeypatch):
    monkeypatch.setattr(runs, "AT_ONCE", 300)
    cells, tree = painted(seed, corner)
    cells[40:43, 9:120] = 2
    tree = regions.written(tree, Region(*corner, SIDE, SIDE), cells, None)
    listed, drawn = np.hstack([*runs.runs_of(tree)]), np.zeros(tree.box[:1:-1], np.uint8)
    for y, x, length, state in listed.T:
        drawn[y, x : x + length] = state
    assert_array_equal(drawn, regions.read(tree, tree.box))
    assert listed.shape[1] == np.count_nonzero(np.diff(cells, prepend=0) * cells.astype(int))
    assert sorted(listed.T.tolist()) == listed.T.tolist()
    assert_holds(runs.tree_of(listed, tree.box), cells, corner)
    assert [*runs.runs_of(Quadtree.empty())] == []
