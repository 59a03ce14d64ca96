import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.engines.planes.feeding import emissions
from gpuca.worlds.rule_files import GALLERY
from gpuca.worlds.scenes import RULE_SCENES
from tests.support import assert_follows_reference

GOLDEN = {
    ("life", 0): "fa6510ebb2f12b3f",
    ("life", 2**64 - 1): "296db22b2be3b9cf",
    ("square", 0): "a82c06add0821e28",
    ("sand", 0): "7a7280ae2f66d70c",
    ("sand", 2**64 - 1): "1d82fdd8fdc14773",
}
"""After 1,000 steps. Users pin these, so a change here is a break."""


@pytest.mark.parametrize(("name", "seed"), GOLDEN)
def test_golden_checksums(path, name, seed):
    world = gpuca.load(name, seed=seed, path=path)
    world.step(1000)
    assert world.checksum() == GOLDEN[name, seed]


@pytest.mark.parametrize(("name", "seed"), GOLDEN)
def test_the_reference_has_the_golden_checksums_too(name, seed):
    world = gpuca.load(name, seed=seed)
    later = reference.run(world.to_numpy(), world.dynamics, 1000)
    assert reference.checksum(later) == GOLDEN[name, seed]


@pytest.mark.parametrize("size", [(1, 1), (2, 5), (320, 200)])
def test_the_square_is_the_outermost_ring(size):
    ring = np.ones(size[::-1])
    ring[1:-1, 1:-1] = 0
    assert_array_equal(gpuca.load("square", size).to_numpy(), ring)


@pytest.mark.parametrize("scale", [1, 3])
def test_the_sand_scene_has_its_walls(scale):
    walls = np.zeros((200, 320))
    walls[160:200, 40:100] = walls[100:108, 160:250] = 7
    world = gpuca.load("sand", (320 * scale, 200 * scale))
    assert_array_equal(world.to_numpy(), np.kron(walls, np.ones((scale, scale))))


def test_the_sand_scene_pours_a_grain_a_step_along_its_sine():
    poured = emissions(gpuca.load("sand").dynamics, 320, 0, 20000)[0, :, 0]
    steps, xs = np.nonzero(poured)
    assert_array_equal(steps, np.arange(20000))
    offsets = xs - [int(160 + 120 * math.sin(t / 120)) for t in steps]
    assert (offsets.min(), offsets.max()) == (-32, 31)
    assert np.ptp(np.bincount(offsets + 32)) < 120
    shares = np.bincount(poured[steps, xs])[[6, 14, 15]] / 20000
    assert shares == pytest.approx([0.25, 0.5, 0.25], abs=0.012)


@pytest.mark.parametrize("size", [(100, 64), (1000, 700), (4096, 4096), (5000, 300), (300, 5000)])
def test_other_sizes_pour_a_grain_for_every_64000_cells(size):
    world = gpuca.load("sand", size)
    walls = world.population
    world.step(200)
    assert world.population - walls == pytest.approx(200 * math.prod(size) / 64000, rel=0.1)


@pytest.mark.parametrize("size", [(1, 1), (1, 40), (40, 1), (7, 3), (641, 399)])
def test_the_sand_scene_runs_at_any_size(path, size):
    assert_follows_reference(gpuca.load("sand", size, path=path))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("snad", {}, "did you mean sand"),
        ("sand", {"rule": "B3/S23"}, "takes no rule"),
        ("square", {"density": 0.2}, "takes no density"),
        ("life", {"density": 1.5}, "density must be"),
        ("life", {"density": math.nan}, "density must be"),
        ("life", {"size": (0, 5)}, "width must be at least 1"),
        ("life", {"size": (2.5, 5)}, "whole number"),
        ("life", {"size": 64}, r"\(width, height\)"),
        ("life", {"seed": -1}, "seed must be"),
        ("life", {"seed": 2**64}, "seed must be"),
        ("life", {"boundary": "tours"}, "did you mean torus"),
        ("life", {"size": (10**9, 1)}, "past the limit"),
        ("sand", {"size": (10**30, 10**30)}, "past the limit"),
        ("life", {"size": (2**21, 2**21)}, "is free|out of memory"),
    ],
)
def test_bad_requests_say_what_is_wrong(source, options, message):
    with pytest.raises(ValueError, match=message):
        gpuca.load(source, **options)


def test_a_rules_name_as_the_source_says_how_to_run_it():
    with pytest.raises(ValueError, match="load life with the rule B36/S23"):
        gpuca.load("HighLife")


@pytest.mark.parametrize("name", RULE_SCENES)
def test_a_gallery_rule_runs_by_its_name(name):
    world = gpuca.load(name, (60, 1) if name == "rule30" else (60, 24), seed=4)
    start = world.checksum()
    assert_follows_reference(world, [3])
    assert world.checksum() != start


@pytest.mark.quick
def test_a_gallery_scene_takes_parameters_and_other_options():
    assert {*GALLERY} - {"wolfram"} == {*RULE_SCENES} - {"rule30"}
    world = gpuca.load("ising,temperature=3", (8, 8), boundary="dead", density=1)
    assert (world.rule, world.boundary, world.population) == ("ising,temperature=3", "dead", 64)
    row = gpuca.load("rule110")
    assert (row.rule, row.bounding_box(), row.height) == ("wolfram,number=110", (512, 0, 1, 1), 1)
    row.save("rule110,first.npz")
    assert gpuca.load("rule110,first.npz").dynamics == row.dynamics


@pytest.mark.quick
def test_noise_has_every_state_alike_and_goes_by_its_seed(monkeypatch):
    world = gpuca.load("noise", (140, 100), 1, rule="cyclic")
    assert all(850 < count < 1150 for count in world.counts().values())
    assert gpuca.load("noise", (140, 100), 2, rule="cyclic").checksum() != world.checksum()
    monkeypatch.setattr("gpuca.worlds.scenes.SLICE_CELLS", 1000)
    assert_array_equal(gpuca.load("noise", (140, 100), 1, rule="cyclic"), world)
