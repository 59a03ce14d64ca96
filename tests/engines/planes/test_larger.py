"""Larger than Life, on both sides of each range at which its shader changes its ways."""

from dataclasses import replace

import numpy as np
import pytest

import gpuca
from gpuca.engines.planes.planning import plan_passes
from gpuca.gl.profiles.hardware import CAREFUL
from gpuca.rules.larger import LargerThanLife
from gpuca.rules.neighbourhoods import Neighbourhood
from tests.engines.planes.test_planning import CPU, LIMITS, MUCH, partition
from tests.support import assert_follows_reference, mixture
from tests.worlds.test_batch import assert_each_runs_as_if_alone


def touchy_rule(cells, reach, shape, states=2, boundary="dead"):
    """Its spans end at counts that those cells have, so that a count that is one out shows."""
    near = Neighbourhood.named(reach, shape)
    rule, (height, width) = LargerThanLife(near, (), (), True, states), near.weights.shape
    padded = np.pad(
        cells, [(near.range,), (near.reach,)], "wrap" if boundary == "torus" else "constant"
    )
    each = np.array(near.state_weights)[padded] if near.state_weights else padded == 1
    places = np.random.default_rng(reach).integers(cells.shape, size=(24, 2))
    counts = ((each[y : y + height, x : x + width] * near.weights).sum() for y, x in places)
    ends = sorted(max(1, int(count)) for count in counts)
    spans = tuple(zip(ends[::2], ends[1::2], strict=True))
    return replace(rule, birth=spans, survival=spans[::2]).name


def touchy_world(size, reach, shape, states=2, boundary="dead", path="compute"):
    cells = mixture(f"/2/{states}", *size, seed=reach)
    return gpuca.Life(
        cells, touchy_rule(cells, reach, shape, states, boundary), boundary, path=path
    )


@pytest.mark.parametrize(
    ("reach", "shape", "states", "boundary", "size"),
    [
        (1, "N", 2, "torus", (128, 21)),
        (31, "C", 2, "torus", (257, 40)),
        (31, "M", 5, "dead", (100, 90)),
        (32, "N", 2, "dead", (300, 70)),
        (32, "M", 256, "torus", (96, 70)),
        (63, "M", 3, "torus", (203, 50)),
        (64, "C", 4, "dead", (260, 70)),
        (64, "M", 2, "dead", (390, 140)),
        (127, "M", 2, "torus", (384, 40)),
        (128, "N", 2, "torus", (512, 30)),
        (128, "M", 2, "torus", (21, 37)),
        (500, "M", 2, "dead", (1200, 20)),
        (500, "C", 17, "torus", (45, 7)),
    ],
)
def test_each_way_of_reading_a_row(path, reach, shape, states, boundary, size):
    assert_follows_reference(touchy_world(size, reach, shape, states, boundary, path), [1, 1])


def hexadecimal(count):
    return np.random.default_rng(count).bytes(count).hex()[:count]


@pytest.mark.parametrize(
    ("reach", "shape", "states", "boundary", "size", "path"),
    [
        (2, "#", 2, "torus", (131, 21), "fragment"),
        (8, "+", 2, "torus", (70, 5), "compute"),
        (1, "L", 3, "torus", (33, 21), "compute"),
        (1, "W1a19091a1,21f3", 4, "dead", (70, 30), "compute"),
        (40, "2", 2, "dead", (130, 50), "compute"),
        (70, "B", 3, "torus", (150, 40), "compute"),
        (150, "X", 2, "dead", (400, 160), "fragment"),
        (20, "L", 2, "torus", (129, 41), "fragment"),
        (50, "G", 17, "dead", (70, 9), "compute"),
        (40, "@" + hexadecimal(40 * 41), 2, "dead", (100, 20), "compute"),
        (5, f"W{hexadecimal(242)},1f207L", 5, "dead", (70, 31), "compute"),
        (500, "D", 17, "torus", (64, 7), "compute"),
    ],
    ids=lambda value: str(value)[:8],
)
def test_each_other_kind_of_neighbourhood(device, reach, shape, states, boundary, size, path):
    with device.tuned(depths=(2, 1)):
        assert_follows_reference(touchy_world(size, reach, shape, states, boundary, path), [1, 2])


def test_triangles_keep_their_way_up_in_the_halos_of_an_odd_torus(device):
    with device.tuned(band_rows=100, halo_rows=24):
        assert_follows_reference(touchy_world((128, 201), 5, "L", boundary="torus"), [1, 5])


@pytest.mark.parametrize(
    "rule", ["R5,C2,S20-70,B0-45", "R6,C2,S50-126,B0-55,NH", "R1,C2,S2-5,12,B0,4-6,NL"]
)
@pytest.mark.parametrize("boundary", ["dead", "infinite"])
def test_empty_space_that_comes_to_life(device, rule, boundary):
    with device.tuned(depths=(2, 1)):
        assert_follows_reference(gpuca.Life(mixture(rule, 141, 33), rule, boundary), [1, 2, 2])


@pytest.mark.parametrize("shape", "MC")
def test_the_steepest_rises_and_the_fullest_counts(shape):
    cells = np.tile(np.arange(384) % 192 < 90, (70, 1)).astype(np.uint8)
    rule = touchy_rule(cells, 31, shape, boundary="torus")
    assert_follows_reference(gpuca.Life(cells, rule, "torus"), [1])


@pytest.mark.parametrize("boundary", ["dead", "torus"])
@pytest.mark.parametrize("invocations", [1, 16, 150, 1 << 17])
def test_strips_of_any_length_in_bands(device, boundary, invocations):
    with device.tuned(invocations=invocations, band_rows=170):
        assert_follows_reference(touchy_world((260, 301), 20, "M", boundary=boundary), [1, 3])


@pytest.mark.parametrize("boundary", ["dead", "torus"])
def test_a_batch(path, boundary):
    each = np.array([mixture("Life", 150, 45, seed) for seed in range(11)])
    rule = touchy_rule(each[0], 40, "M", boundary=boundary)
    alone = [gpuca.Life(cells, rule, boundary, seed=seed) for seed, cells in enumerate(each)]
    assert_each_runs_as_if_alone(gpuca.Life(each, rule, boundary, seed=0, path=path), alone, (1, 1))


def test_a_tall_world_does_not_outlast_the_drivers_loops(device):
    with device.tuned(invocations=1):
        assert_follows_reference(touchy_world((32, 4000), 500, "M", states=5), [1])


@pytest.mark.no_device
def test_strips_are_as_long_as_leave_the_device_busy_and_within_its_limits():
    def rows(side, profile, rule="R60,C2,S1,B1", **limits):
        world = partition((side, side), rule, profile, limits=replace(LIMITS, **limits))
        return plan_passes(world, MUCH, 1).strips[0].rows

    assert [rows(2048, CPU), rows(2048, CAREFUL), rows(16384, CAREFUL)] == [2048, 1, 16]
    assert rows(2048, CPU, loop_turns=2000) == 512
    assert rows(2048, CPU, gates=1) == rows(2048, CPU, "R60,C2,S1,B1,NC") == 1


@pytest.mark.parametrize("size", [(20, 20), (22, 20), (21, 23)])
def test_triangles_keep_their_way_up_in_a_grid_of_any_size(size):
    text = "#CXRLE Pos=1,0\nx = 1, y = 1, rule = R1,C2,S,B1,NL\no!"
    assert sum(gpuca.load(text, size).bounding_box()[:2]) % 2 == 1
