import numpy as np
import pytest
from numpy import s_
from numpy.testing import assert_array_equal

import gpuca
from tests.support import mixture, soup

pytestmark = pytest.mark.quick

RULE = "345/2/4"
KEYS = [
    s_[3, 140], s_[-1, -1], s_[7], s_[:], s_[...], (), s_[:, 5], s_[..., -2], s_[2:9, 30:131],
    s_[::-1], s_[-3:, ::-7], s_[1::4, 140:3:-33], s_[5:900, -900:3], s_[4:4], s_[9:2, 3],
    s_[None, 2, ..., 3:8], s_[2, 3, ...], s_[[1, -1, 4], [0, 149, -20]], s_[[[2], [5]], 10:20],
    s_[np.uint8(3), np.array([200, 7], np.uint8) % 150], s_[[]], s_[np.array(2), np.int64(-4)],
    soup(150, 20) == 1, s_[np.arange(20) % 3 == 0, 4:9], s_[2, np.arange(150) > 999],
]  # fmt: skip


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_an_index_means_what_it_does_in_numpy(device, key):
    cells, random = mixture(RULE, 150, 20), np.random.default_rng(0)
    with device.tuned(band_rows=8):
        world = gpuca.Life(cells, RULE)
    assert type(world[key]) is type(cells[key])
    assert_array_equal(world[key], cells[key], strict=True)
    shape = cells[key].shape
    for value in 3, random.integers(4, size=shape), random.random(shape[-1:]) < 0.5, 2.0:
        world[key] = cells[key] = value
        assert_array_equal(world, cells)


def test_only_the_box_round_the_cells_is_moved(monkeypatch):
    world, moved = gpuca.Life(gpuca.Blank(4000, 3000)), []
    read = type(world.device).read

    def noting(device, source, box, out):
        moved.append(box[2:])
        read(device, source, box, out)

    monkeypatch.setattr(type(world.device), "read", noting)
    world[2000:2003, -1] = 1
    assert world[1999:2003:2, -1].tolist() == [0, 1]
    assert moved == [(1, 3), (1, 3)]


def test_on_the_unbounded_plane_an_index_is_a_coordinate():
    world = gpuca.Life([[0]], boundary="infinite")
    assert world[:].shape == (0, 0)
    world[-500, -3:0] = 1
    assert world.bounding_box() == (-3, -500, 3, 1)
    world.step()
    assert (world[-501, -2], world[10**30, 0]) == (1, 0)
    assert world[:, -3:].tolist() == [[0, 1]] * 3
    world[-499, 0] = 1
    assert_array_equal(world[::-1, ::-1], np.asarray(world)[::-1, ::-1])
    assert world[[-501, -499, 0], [-2, 0, 0]].tolist() == [1, 1, 0]
    world[np.asarray(world) == 1] = 0
    assert world.population == 0
    with pytest.raises(TypeError, match="not iterable"):
        list(world)
    with pytest.raises(ValueError, match="a side"):
        world[: 10**12 : 2, 0] = 1


def test_a_tube_counts_from_the_end_only_on_its_bounded_side():
    world = gpuca.Life([[0]], "Life:T0,8")
    world[-1, -1] = 1
    assert world.bounding_box() == (-1, 7, 1, 1)


def test_liquids_between_the_cells_keep_their_headings():
    world = gpuca.load("dam", (64, 40))
    world.step(40)
    cells = world.to_numpy(hidden=True)
    world[::2, ::3] = cells[::2, ::3] = 0
    assert_array_equal(world.to_numpy(hidden=True), cells)


@pytest.mark.parametrize(
    ("key", "value", "error", "message"),
    [
        (s_[4, 0], 1, IndexError, "no row 4: there are 4"),
        (s_[0, [1, -7]], 1, IndexError, "no column -7"),
        (s_[0, 0, 0], 1, IndexError, r"too many for \[row, column\]"),
        (s_[..., ...], 1, IndexError, "one ellipsis"),
        (s_[1.0], 1, IndexError, "not 1.0"),
        (True, 1, IndexError, "not True"),
        (np.ones((3, 6), bool), 1, IndexError, "boolean index did not match"),
        (s_[::0], 1, ValueError, "zero"),
        (s_[0, 0], 256, ValueError, "only the states 0, 1, not 256"),
        (s_[0, 0], 0.5, ValueError, "not 0.5"),
        (s_[0, :2], [1, -1], ValueError, r"cells\[1\] is -1"),
        (s_[0], "1", ValueError, "real numbers"),
        (s_[:2], np.ones((3, 6)), ValueError, r"shape \(3,6\) into shape \(2,6\)"),
    ],
)
def test_a_bad_assignment_changes_nothing(key, value, error, message):
    world = gpuca.Life(soup(6, 4))
    with pytest.raises(error, match=message):
        world[key] = value
    assert_array_equal(world, soup(6, 4))
