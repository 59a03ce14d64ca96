import copy
import io
import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gpuca
from gpuca import reference
from tests.support import assert_follows_reference, python, sandpit, sizes, soup

pytestmark = pytest.mark.quick

KINDS = pytest.mark.parametrize(("kind", "grid"), [(gpuca.Life, soup), (gpuca.Sand, sandpit)])


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, ">i4", np.uint64])
def test_any_bool_or_integer_array_goes_in_and_comes_out_as_bytes(dtype):
    cells = soup(70, 33).astype(dtype)
    for array in cells, cells.T, cells[::-2, ::3], cells.tolist():
        back = gpuca.Life(array).to_numpy()
        assert back.dtype == np.uint8
        assert_array_equal(back, array)


@pytest.mark.parametrize(
    ("kind", "cells", "message"),
    [
        (gpuca.Life, [[0, 2]], r"cells\[0, 1\] is 2"),
        (gpuca.Life, [[256]], "is 256"),
        (gpuca.Life, [[-1]], "is -1"),
        (gpuca.Sand, [[0], [8]], r"cells\[1, 0\] is 8"),
        (gpuca.Sand, [[True]], "is 1"),
        (gpuca.Life, [[1.0, 0.5]], r"cells\[0, 1\] is 0.5"),
        (gpuca.Life, [[np.nan]], "is nan"),
        (gpuca.Life, [[[0, 1], [np.inf, 0]]], r"cells\[0, 1, 0\] is inf"),
        (gpuca.Sand, [[14.0001]], "is 14.0001"),
        (gpuca.Life, [[1j]], "real numbers"),
        (gpuca.Life, [["1"]], "real numbers"),
        (gpuca.Life, np.zeros((200, 320, 1)), "one world of 320x200, or 200 worlds of 1x320"),
        (gpuca.Life, np.dstack([np.eye(16)] * 3), "one world of 16x16"),
        (gpuca.Life, np.dstack([*[np.eye(16)] * 3, np.ones((16, 16))]), "one world of 16x16"),
        (gpuca.Life, [], "shape"),
        (gpuca.Life, np.zeros((2, 2, 2, 2), int), "shape"),
        (gpuca.Life, np.zeros((0, 4), int), "shape"),
        (gpuca.Life, None, "shape"),
    ],
)
def test_bad_cells_are_refused(kind, cells, message):
    with pytest.raises(ValueError, match=message):
        kind(cells)


@pytest.mark.parametrize("steps", [-1, 1.5, "3", None, 2**64])
def test_bad_step_counts_are_refused(steps):
    with pytest.raises(ValueError, match="steps must be"):
        gpuca.load("life").step(steps)


@KINDS
def test_reductions_match_the_array(kind, grid):
    for width, height in sizes(0):
        cells = grid(width, height)
        world = kind(cells)
        assert world.population == np.count_nonzero(cells)
        assert world.counts() == {state: np.sum(cells == state) for state in world.states}
        assert world.checksum() == reference.checksum(cells)


@KINDS
def test_the_bounding_box_is_tight(kind, grid):
    random = np.random.default_rng(0)
    world = kind(gpuca.Blank(300, 170))
    assert world.bounding_box() is None
    for _ in range(60):
        world.clear()
        xs, ys = random.integers(0, 300, 2), random.integers(0, 170, 2)
        for x, y in zip(xs, ys, strict=True):
            world.write([[world.states[-1]]], x, y)
        assert world.bounding_box() == (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1)


def test_the_checksum_tells_sizes_and_single_cells_apart():
    grids = [np.zeros(shape, np.uint8) for shape in [(1, 1), (1, 2), (2, 1), (9, 70)]]
    for index in range(9 * 70):
        for state in (1, 6, 14):
            grids.append(state * (np.arange(9 * 70) == index).astype(np.uint8).reshape(9, 70))
    assert len(set(map(reference.checksum, grids))) == len(grids)


def test_the_checksum_ignores_the_number_of_planes():
    assert gpuca.Life(gpuca.Blank(50, 9)).checksum() == gpuca.Sand(gpuca.Blank(50, 9)).checksum()


@KINDS
@pytest.mark.parametrize("band_rows", [9, 1000])
def test_regions_are_read_and_written_without_touching_the_rest(device, kind, grid, band_rows):
    random, cells = np.random.default_rng(0), grid(300, 60)
    with device.tuned(band_rows=band_rows):
        world = kind(cells)
    for seed in range(40):
        x, y = random.integers(300), random.integers(60)
        width, height = random.integers(1, 301 - x), random.integers(1, 61 - y)
        place = np.s_[y : y + height, x : x + width]
        assert_array_equal(world.to_numpy((x, y, width, height)), cells[place])
        cells[place] = grid(width, height, seed)
        world.write(cells[place], x, y)
        cells = reference.run(cells, world.dynamics, 1, world.generation)
        world.step()
        assert_array_equal(world.to_numpy(), cells)


@pytest.mark.parametrize(
    ("cells", "x", "y"), [([[1, 1]], 9, 0), ([[1]], -1, 0), ([[1], [2]], 0, 0)]
)
def test_a_refused_write_changes_nothing(cells, x, y):
    world = gpuca.Life(gpuca.Blank(10, 10))
    with pytest.raises(ValueError, match=r"region|states"):
        world.write(cells, x, y)
    assert world.population == 0


@pytest.mark.parametrize("duplicate", [gpuca.World.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent_and_has_the_same_future(duplicate):
    world = gpuca.load("sand", seed=4)
    world.step(33)
    twin, before = duplicate(world), world.to_numpy()
    twin.step(50)
    assert_array_equal(world.to_numpy(), before)
    world.step(50)
    assert_array_equal(world.to_numpy(), twin.to_numpy())
    assert (type(twin), twin.generation) == (gpuca.Sand, 83)


def test_pickling_points_to_save():
    with pytest.raises(TypeError, match="save"):
        pickle.dumps(gpuca.load("life"))


def test_numpy_and_jupyter_understand_a_world():
    world = gpuca.load("life")
    assert_array_equal(np.asarray(world), world.to_numpy(), strict=True)
    assert np.asarray(world, float).dtype == float
    assert_array_equal(Image.open(io.BytesIO(world._repr_png_())), world.render(2))


@pytest.mark.parametrize("scene", ["life", "sand"])
def test_an_interrupted_step_leaves_a_whole_generation(device, path, scene):
    def interrupt():
        if world.generation:
            raise KeyboardInterrupt

    with device.tuned(band_rows=16):
        world = gpuca.load(scene, path=path)
    start = world.to_numpy()
    with pytest.raises(KeyboardInterrupt):
        world.step(10**9, interrupt)
    assert_array_equal(world.to_numpy(), reference.run(start, world.dynamics, world.generation))
    assert_follows_reference(world, [5])


def test_what_would_exhaust_the_memory_is_refused(monkeypatch):
    world = gpuca.load("life", (8192, 8192))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1 << 26))
    for too_much in world.to_numpy, lambda: world.save("a.rle"), lambda: world.history(1):
        with pytest.raises(gpuca.TooLargeError, match="GiB is free"):
            too_much()
    assert not list(Path().iterdir())


@pytest.mark.parametrize("dtype", [np.float16, np.float64])
def test_floats_that_are_states_are_taken(dtype):
    cells = sandpit(40, 18)
    assert_array_equal(gpuca.Sand(cells.astype(dtype)), cells)
    assert_array_equal(gpuca.Sand(cells.astype(dtype).reshape(3, 6, 40)).to_numpy()[0], cells[:6])


def test_a_batch_of_narrow_worlds_can_still_be_had():
    column, three = soup(1, 40).reshape(5, 8, 1), soup(3, 400).reshape(20, 20, 3)
    assert_array_equal(gpuca.Batch(gpuca.Life(column[0]), column), column)
    assert_array_equal(gpuca.Life(three), three)


@pytest.mark.parametrize("other", [{"seed": 2}, {"sources": [gpuca.Source(0, 9)]}])
def test_restoring_takes_the_other_worlds_future(other):
    world, theirs = gpuca.Sand(sandpit(40, 30), 1), gpuca.Sand(sandpit(40, 30, 1), **other)
    world.step(3)
    world.restore(theirs)
    assert world.dynamics == theirs.dynamics
    assert_array_equal(world, theirs)
    assert_follows_reference(world, [20])


def test_a_place_far_outside_is_named_in_few_digits():
    for world in gpuca.Life([[1]]), gpuca.load("glider"):
        for x in (-1, 2**599, 10**300)[2 * world.dynamics.grid.unbounded :]:
            with pytest.raises(ValueError, match=r"^the region.{20,90}$"):
                world.write([[1]], x)


def test_the_reference_is_there_after_a_plain_import():
    assert python("import gpuca; print(gpuca.reference.soup(2, 1, 1, 0))").stdout == "[[1 1]]\n"


def test_restoring_a_soup_needs_no_more_memory(monkeypatch):
    world, other = gpuca.load("life", seed=1), gpuca.load("life", seed=2)
    monkeypatch.delattr(gpuca.Device, "surface")
    world.restore(other)
    assert world.seed == 2
    assert_array_equal(world, other)
