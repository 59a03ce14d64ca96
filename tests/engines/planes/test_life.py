import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from benchmarks.golly import bgolly, read_rle, write_rle
from gpuca import reference
from tests.support import assert_follows_reference, drawn, sizes, soup


@pytest.mark.parametrize("boundary", ["dead", "torus"])
def test_awkward_sizes_follow_the_reference(deep, path, boundary):
    seed = len(path + boundary)  # each has other pairs of sides
    for width, height in sizes(seed):
        assert_follows_reference(gpuca.Life(soup(width, height, seed), "Life", boundary, path=path))


def test_every_narrow_torus_follows_the_reference(path):
    for width in range(1, 50):
        assert_follows_reference(gpuca.Life(soup(width, 9), "B1357/S02468", "torus", path=path))


@pytest.mark.parametrize("rule", ["B1/S", "B2/S", "B/S", "B12345678/S012345678", "B3678/S34678"])
def test_extreme_rules_stay_inside_dead_edges(path, rule):
    assert_follows_reference(gpuca.Life(soup(131, 45), rule, path=path))


@pytest.mark.parametrize(("work_per_stage", "circuits"), [(0, 12), (math.inf, 0)])
def test_random_rules_follow_the_reference(device, shaders_run, work_per_stage, circuits):
    """On a synthesised formula for each, and on the kernel that they share."""
    random = np.random.default_rng(1)
    for index in range(12):
        birth, survival = (
            "".join(c for c in s if random.random() < 0.5) for s in ("12345678", "012345678")
        )
        with device.tuned(work_per_stage=work_per_stage):
            world = gpuca.Life(soup(150, 70), f"B{birth}/S{survival}", path=device.paths[index % 2])
        assert_follows_reference(world, [1, 2])
    assert sum("lives(" in shader.get("CIRCUITS", "") for shader in shaders_run) == circuits


@pytest.mark.quick
def test_all_512_neighbourhoods_in_both_rows_of_a_pair(path):
    blocks = (np.arange(512)[:, None] >> np.arange(9) & 1).reshape(512, 3, 3)
    strip = np.hstack(list(blocks))
    assert_follows_reference(gpuca.Life(np.vstack([strip, strip]), path=path), [1])


@pytest.mark.parametrize(("boundary", "suffix"), [("dead", "P"), ("torus", "T")])
@pytest.mark.parametrize(("width", "height"), [(31, 33), (128, 64), (321, 127)])
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23"])
def test_golly_agrees(path, boundary, suffix, width, height, rule):
    cells = soup(width, height)
    write_rle(Path("in.rle"), cells, f"{rule}:{suffix}{width},{height}")
    bgolly(Path("in.rle"), 157, Path("out.rle"))
    world = gpuca.Life(cells, rule, boundary, path=path)
    world.step(157)
    assert_array_equal(world.to_numpy(world.bounding_box()), read_rle(Path("out.rle")))


@pytest.mark.quick
def test_a_glider_goes_round_a_torus(path):
    start = np.pad(drawn(".o.", "..o", "ooo"), ((0, 4), (0, 8)))
    world = gpuca.Life(start, boundary="torus", path=path)
    world.step(4 * 30)
    assert_array_equal(world.to_numpy(), np.roll(start, (30, 30), (0, 1)))


@pytest.mark.parametrize("density", [0, 1e-3, 0.3, 0.5, 0.999, 1])
def test_soups_follow_the_reference_and_have_their_density(density):
    cells = gpuca.load("life", (333, 211), seed=2**64 - 1, density=density).to_numpy()
    assert_array_equal(cells, reference.soup(333, 211, density, 2**64 - 1))
    assert abs(cells.mean() - density) <= 4 * (density * (1 - density) / cells.size) ** 0.5
