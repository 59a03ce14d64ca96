import io
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gpuca
from gpuca import reference
from gpuca.base.shading import GREY
from gpuca.gl.profiles.hardware import NVIDIA
from gpuca.rules.families import rule_named
from tests.support import mixture, mould, sandpit, soup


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


RULES = ["B36/S23", "Life", "B2/S", "B03/S23", "B2-a3/S23", "B1357/S1357", "B017/S1", "B36/S23"]


@pytest.mark.parametrize(("on", "boundary"), [("compute", "dead"), ("fragment", "torus")])
def test_each_world_has_its_own_rule(on, boundary):
    cells = soups(len(RULES), 37, 12)
    alone = [gpuca.Life(cells[i], rule, boundary, seed=i) for i, rule in enumerate(RULES)]
    batch = gpuca.Life.batch(cells, RULES, boundary, path=on)
    assert batch.rules == [world.rule for world in alone]
    assert_array_equal(batch.copy().history(70, 1), [world.copy().history(70) for world in alone])
    assert_each_runs_as_if_alone(batch, alone)


def test_many_rules_share_a_sheet_on_a_card(device, shaders_run):
    rules = [f"B{n % 7 + 1}8/S{n % 9}" for n in range(40)]
    with device.tuned(**vars(NVIDIA)):
        batch = gpuca.Life.batch(soup(32, 32), rules, "torus")
    alone = [gpuca.Life(soup(32, 32), rule, "torus", seed=i) for i, rule in enumerate(rules)]
    assert_each_runs_as_if_alone(batch, alone, [19])
    assert [one.get("OWN_RULES") for one in shaders_run if "RULE" in one] == [True]


@pytest.mark.quick
def test_one_start_takes_a_list_of_seeds_and_a_sweep_of_parameters():
    seeds, rules = [7, 2**64 - 1, 7], [mould().using(spores=n) for n in (0.1, 0.1, 0.5)]
    batch = gpuca.World.batch(soup(40, 9), rules, seed=seeds)
    alone = [gpuca.World(soup(40, 9), r, seed=s) for r, s in zip(rules, seeds, strict=True)]
    assert_each_runs_as_if_alone(batch, alone, [5])
    assert batch.seeds == seeds
    pits = gpuca.Sand([sandpit(20, 9)] * 2, np.array([5, 3]))
    assert_each_runs_as_if_alone(pits, [gpuca.Sand(sandpit(20, 9), n) for n in (5, 3)], [5])


@pytest.mark.quick
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": [1, 2]}, "2 seeds for 3 worlds"),
        ({"rule": []}, "0 rules for 3 worlds"),
        ({"seed": [1, 2, -3]}, "seed must be from 0"),
        ({"rule": ["Life", "Life", "/2/3"]}, "same states"),
        ({"rule": ["Life", "Life", "Life:T5,4"]}, "same grid"),
    ],
)
def test_bad_lists_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        gpuca.Life.batch(soups(3, 5, 4), **options)


@pytest.mark.quick
@pytest.mark.parametrize("key", [np.s_[1:6:2], np.s_[::-1], [4, -1, 4], np.arange(8) % 3 == 0])
def test_a_slice_is_a_batch_with_the_same_futures(key):
    batch = gpuca.Life.batch(soups(8, 37, 5), RULES, seed=range(80, 0, -10))
    batch.step(3)
    part = batch[key]
    assert (part.seeds, part.rules) == tuple(
        np.array(each)[key].tolist() for each in (batch.seeds, batch.rules)
    )
    part.step(4)
    batch.step(4)
    assert_array_equal(part, batch.to_numpy()[key])
    with pytest.raises(IndexError, match="picks no world"):
        batch[3:3]


@pytest.mark.quick
@pytest.mark.parametrize("rule", ["/2/3", ["/2/3", "1/2-a/3", "345/2/3"] * 12])
def test_cells_are_read_and_written_as_numpy_would(rule):
    random = np.random.default_rng(0)
    cells = random.integers(3, size=(36, 6, 70), dtype=np.uint8)
    batch = gpuca.Life.batch(cells, rule)
    keys = [
        *(2, -1, np.s_[3:30:4], [35, 0], np.s_[:, 2], np.s_[..., 31:34], np.s_[17, 5, 69], ...),
        *(np.s_[[1, 20], 1:3, [0, 64]], np.s_[4:4, 1], cells == 1, np.s_[::-5, ::-2, None, 3]),
    ]
    for key in keys:
        assert_array_equal(batch[key], cells[key], strict=True)
        for value in 2, random.integers(3, size=cells[key].shape):
            batch[key] = cells[key] = value
            assert_array_equal(batch, cells)
    batch[0], batch[2:4] = batch[1], batch[4:6]
    assert_array_equal(batch[:4], cells[[1, 1, 4, 5]])
    with pytest.raises(ValueError, match="only the states"):
        batch[0] = 3


def test_writing_keeps_other_cells_headings():
    water = gpuca.Sand([[0]], materials="elements").materials["water"]
    batch = gpuca.Sand.batch(soups(3, 40, 12) * np.uint8(water), 9, materials="elements")
    batch.step(3)
    alone = batch[2]
    batch[1:, 3:6, 5:37] = alone[3:6, 5:37] = water
    assert_array_equal(batch[2].to_numpy(hidden=True), alone.to_numpy(hidden=True))


@pytest.mark.quick
@pytest.mark.parametrize(
    "make",
    [
        lambda: gpuca.Life.batch(soups(8, 37, 5), RULES, "torus"),
        lambda: gpuca.World.batch(soup(9, 9), [mould(), "/2/3", mould().using(spores=1)], seed=4),
        lambda: gpuca.Sand.batch(sandpit(20, 9), [9, 2**64 - 1], sources=[gpuca.Source(0, 5)]),
    ],
)
def test_a_saved_batch_goes_on_as_if_never_stopped(make, monkeypatch):
    monkeypatch.setattr("gpuca.formats.snapshot.CHUNK_BYTES", 100)
    batch = make()
    batch.step(3)
    batch.save("a.npz")
    batch.save("a.npy")
    assert_array_equal(np.load("a.npy"), batch.to_numpy(), strict=True)
    loaded = gpuca.load_batch(io.BytesIO(Path("a.npz").read_bytes()))
    assert (loaded.dynamics, loaded.generation) == (batch.dynamics, 3)
    assert type(loaded[0]) is type(batch[0])
    assert_array_equal(loaded.history(5), batch.history(5))


@pytest.mark.quick
def test_files_of_batches_and_of_worlds_are_told_apart(monkeypatch):
    batch = gpuca.Life.batch(soups(2, 9, 9), seed=[5, 3])
    batch.save("many.npz")
    batch[0].save("one.npz")
    with pytest.raises(gpuca.FileFormatError, match=r"holds a batch: .*gpuca\.load_batch"):
        gpuca.load("many.npz")
    with pytest.raises(gpuca.FileFormatError, match="holds one world"):
        gpuca.load_batch("one.npz")
    with np.load("many.npz") as archive:
        np.savez("one.npz", **{**archive, "rows_0000000": archive["rows_0000000"][::-1]})
    with pytest.raises(gpuca.FileFormatError, match="checksum"):
        gpuca.load_batch("one.npz")
    monkeypatch.setattr("gpuca.formats.snapshot.MAX_MEMBER_BYTES", 300)
    for name, scale, cause in (
        ("a.rle", 1, "saved as"),
        ("a.npy", 2, "no scale"),
        ("a.npz", 1, "slices"),
    ):
        with pytest.raises(ValueError, match=cause):
            batch.save(name, scale)
    assert sorted(os.listdir()) == ["many.npz", "one.npz"]


@pytest.mark.quick
def test_a_picture_has_each_world_in_its_place():
    batch = gpuca.Sand.batch([sandpit(5, 4, seed) for seed in range(5)])
    wanted = np.full((2 * 9 - 1, 3 * 11 - 1, 3), GREY, np.uint8)
    for index, world in enumerate(batch):
        wanted[index // 3 * 9 :, index % 3 * 11 :][:8, :10] = world.render(2, palette="paper")
    assert_array_equal(batch.render(2, columns=3, palette="paper"), wanted)
    batch.save("a.png", 2, palette="paper")
    with Image.open("a.png") as image:
        assert_array_equal(image, wanted)


@pytest.mark.quick
def test_worlds_and_batches_go_through_dlpack():
    cells = soups(3, 9, 4)
    assert_array_equal(np.from_dlpack(gpuca.Life(cells)), cells, strict=True)
    assert_array_equal(np.from_dlpack(gpuca.Life(cells[0])), cells[0], strict=True)
    with pytest.raises(BufferError, match="always a copy"):
        np.from_dlpack(gpuca.Life(cells), copy=False)


@pytest.mark.parametrize("width", [31, 64, 255, 257])
def test_a_history_of_two_states_is_the_same_with_or_without_out(monkeypatch, width):
    monkeypatch.setattr("gpuca.worlds.history.REEL_BYTES", 600)
    batch = gpuca.Life.batch(cells := soups(2, width, 3), "B03/S23")
    wanted = [[reference.run(one, batch.dynamics, n) for n in (0, 2, 4, 6, 7)] for one in cells]
    assert_array_equal(batch.copy().history(7, 2), wanted, strict=True)
    assert_array_equal(batch.history(7, 2, out=np.empty((2, 5, 3, width), bool)), wanted)
