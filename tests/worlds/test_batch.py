import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.rules.families import rule_named
from tests.support import mixture, sandpit, soup


def soups(count, width, height):
    return np.array([soup(width, height, seed) for seed in range(count)])


def assert_each_runs_as_if_alone(batch, alone, calls=(1, 21, 16)):
    cells = [world.to_numpy(hidden=True) for world in alone]
    for steps in calls:
        cells = [
            reference.run(start, world.dynamics, steps, batch.generation)
            for start, world in zip(cells, alone, strict=True)
        ]
        batch.step(steps)
        shown = np.array([reference.shown(one, batch.dynamics) for one in cells])
        assert_array_equal(batch.to_numpy(), shown)
    assert_array_equal(batch.population, np.count_nonzero(shown, axis=(1, 2)))
    assert batch.checksum() == [reference.checksum(one) for one in shown]
    for state, counts in batch.counts().items():
        assert_array_equal(counts, np.sum(shown == state, axis=(1, 2)))
    assert_array_equal(batch[-1].to_numpy(hidden=True), cells[-1])
    assert (batch[-1].dynamics, batch[-1].generation) == (alone[-1].dynamics, sum(calls))


@pytest.mark.parametrize("boundary", ["dead", "torus"])
@pytest.mark.parametrize("shape", [(11, 64, 64), (3, 7, 1), (9, 33, 20), (1, 33, 5), (2, 450, 3)])
def test_life(path, boundary, shape):
    cells = soups(*shape)
    alone = [gpuca.Life(one, boundary=boundary, seed=i) for i, one in enumerate(cells)]
    assert_each_runs_as_if_alone(gpuca.Life(cells, boundary=boundary, path=path), alone)


@pytest.mark.parametrize(
    ("rule", "boundary"),
    [("B03/S23", "dead"), ("/2/3", "torus"), ("Critters", "torus"), ("Life", "klein"),
     ("R2,C0,M1,S6..12,B6..9,NM", "torus"), ("R2,C0,M1,S6..12,B6..9,NM", "dead")],
)  # fmt: skip
@pytest.mark.parametrize("on", ["compute", "fragment"])
def test_other_families(rule, boundary, on):
    cells = np.array([mixture(rule, 42, 18, seed) for seed in range(5)])
    alone = [gpuca.Life(one, rule, boundary, seed=i) for i, one in enumerate(cells)]
    assert_each_runs_as_if_alone(gpuca.Life(cells, rule, boundary, path=on), alone)


def test_sand_counts_its_seeds_up(deep, path):
    cells, seed = np.array([sandpit(70, 30)] * 5), 2**64 - 2
    sources = [gpuca.Source(1, 30, spread=20, rate=1.5)]
    alone = [gpuca.Sand(one, (seed + i) % 2**64, sources=sources) for i, one in enumerate(cells)]
    batch = gpuca.Sand(cells, seed, sources=sources, path=path)
    assert_each_runs_as_if_alone(batch, alone)
    assert len(set(batch.checksum())) == 5


def test_liquids_get_each_worlds_headings():
    water = gpuca.Sand([[0]], materials="elements").materials["water"]
    cells = soups(3, 40, 12) * np.uint8(water)
    alone = [gpuca.Sand(one, 9 + i, materials="elements") for i, one in enumerate(cells)]
    assert_each_runs_as_if_alone(gpuca.Sand(cells, 9, materials="elements"), alone)


@pytest.mark.parametrize("limits", [{"band_bytes": 70_000}, {"sleep_cells": 0}, {}])
def test_several_sheets_and_spare_room_are_unseen(device, limits):
    cells = np.array([sandpit(9, 2000 if limits else 4100, seed) for seed in range(7)])
    with device.tuned(**limits):
        batch = gpuca.Sand(cells)
    alone = [gpuca.Sand(one, i) for i, one in enumerate(cells)]
    assert_each_runs_as_if_alone(batch.copy(), alone, [3, 66])
    assert_array_equal(batch, cells)


def test_many_worlds_cross_the_slices_of_a_transfer():
    cells = np.random.default_rng(0).random((3001, 20, 20)) < 0.4
    batch = gpuca.Life(cells)
    assert_array_equal(batch, cells)
    batch.step(5)
    assert_array_equal(batch.to_numpy()[-1], reference.run(cells[-1] * 1, batch.dynamics, 5))
    assert len(batch) == len(batch.population) == 3001


def test_history_of_a_batch_and_of_a_world():
    cells = soups(4, 30, 10)
    batch, world = gpuca.Life(cells), gpuca.Life(cells[2])
    wanted = np.array(
        [[reference.run(one, world.dynamics, steps) for steps in (0, 3, 6, 7)] for one in cells]
    )
    assert_array_equal(batch.copy().history(7, 3, populations=True), wanted.sum(axis=(2, 3)))
    out = np.full(wanted.shape, np.nan, np.float32)
    assert batch.copy().history(7, 3, out=out) is out
    assert_array_equal(out, wanted)
    assert_array_equal(batch.history(7, every=3), wanted, strict=True)
    assert_array_equal(world.history(7, every=3), wanted[2], strict=True)
    assert batch.generation == world.generation == 7
    assert batch.history(0).shape == (4, 1, 10, 30)


def test_an_unbounded_world_has_only_a_history_of_populations():
    world = gpuca.load("r-pentomino")
    with pytest.raises(ValueError, match="no one size"):
        world.history(5)
    assert world.history(1103, 1103, populations=True).tolist() == [5, 116]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": 10**15}, "GiB is free"),
        ({"steps": 2, "out": np.empty((2, 2, 30, 30))}, r"shape \(2, 3, 30, 30\)"),
        ({"steps": 2, "populations": True, "out": np.empty((2, 3), np.uint8)}, "up to 900"),
        ({"steps": 2, "every": 0}, "every"),
    ],
)
def test_a_history_is_refused_before_the_first_step(options, message):
    batch = gpuca.Life(soups(2, 30, 30))
    with pytest.raises(ValueError, match=message):
        batch.history(**options)
    assert batch.generation == 0


def test_bad_batches_are_refused():
    cells = soups(3, 5, 4)
    with pytest.raises(ValueError, match="bounded"):
        gpuca.Life(cells, boundary="infinite")
    with pytest.raises(ValueError, match="1x1x1"):
        gpuca.Life(cells[:0])
    with pytest.raises(IndexError):
        gpuca.Life(cells)[3]
    cells[2, 1, 4] = 2
    with pytest.raises(ValueError, match=r"cells\[2, 1, 4\] is 2"):
        gpuca.Life(cells)


def test_a_sweep_of_rules_compiles_once(shaders_run):
    cells, counts = soups(3, 32, 32), set()
    rule_named.cache_clear()
    for rule in "B2/S", "B357/S1358", "B1/S012345678", "B45678/S2345":
        batch = gpuca.Life(cells, rule)
        batch.step(3)
        assert_array_equal(batch, [reference.run(one, batch.dynamics, 3) for one in cells])
        counts.add(len(shaders_run))
        assert "kernel" not in vars(batch.dynamics.rule)  # nor does it search for a circuit
    assert len(counts) == 1


@pytest.mark.parametrize(("reel_bytes", "cached_cells"), [(1, 1), (6000, 700), (1 << 24, 3000)])
def test_a_history_crosses_its_reels_and_slices(monkeypatch, reel_bytes, cached_cells):
    monkeypatch.setattr("gpuca.worlds.history.REEL_BYTES", reel_bytes)
    monkeypatch.setattr("gpuca.base.packing.CACHED_CELLS", cached_cells)
    cells = soups(5, 40, 12) * np.uint8(gpuca.Sand([[0]], materials="elements").materials["water"])
    batch = gpuca.Sand(cells, materials="elements")
    wanted = [
        [reference.run(world.to_numpy(hidden=True), world.dynamics, n) for n in range(0, 14, 2)]
        for world in batch
    ]
    wanted = reference.shown(np.array(wanted), batch.dynamics)
    assert_array_equal(batch[3].history(12, 2), wanted[3])
    assert_array_equal(batch.history(12, 2), wanted)
