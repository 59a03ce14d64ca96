"""Worlds that only a tree can hold."""

import os
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.formats.patterns.runlength import least_length
from gpuca.formats.pictures.look import Look
from gpuca.worlds import board, saving
from tests.support import cells_of, drawn, mixture, python, tiling

GLIDER = drawn(".o.", "..o", "ooo")


@pytest.mark.parametrize("name", ["a.rle", "a.lif", "a.mc", "a.npz"])
def test_cells_can_be_as_far_apart_as_gollys(name):
    world, far = gpuca.load("glider"), 2**31 - 4
    world.place("glider", -far, far)
    world.save(name)
    back = gpuca.load(name)
    assert (back.extent, back.population) == ((-far, 0, 2**31 - 1, 2**31 - 1), 10)
    assert_array_equal([back[0:3, 0:3], back[far : far + 3, -far : 3 - far]], [GLIDER] * 2)
    with pytest.raises(gpuca.TooLargeError, match="too spread out"):
        gpuca.load(name, engine="gpu")


def test_opening_and_saving_wait_for_no_compiler():
    done = python("""
        import sys, gpuca
        gpuca.load("2o$2o500000$500000b3o!").save("a.mc")
        gpuca.load("a.mc").save("a.npz")
        print(gpuca.load("a.npz").to_rle().split()[-1], "numba" in sys.modules)
    """)
    assert done.stdout.split() == ["2o$2o500000$500000b3o!", "False"], done.stderr


@pytest.mark.parametrize("engine", ["gpu", "hashlife"])
def test_a_large_pattern_is_placed_as_its_array_is(engine, monkeypatch):
    cells = mixture("/2/3", 50, 21)
    text = gpuca.Life(cells, "/2/3", "infinite").to_rle()
    for rotate, flip_x, flip_y in [*product([0, 90, -90], [False, True], [False]), (180, 0, 1)]:
        ours, theirs = (gpuca.load(text, engine=engine) for _ in range(2))
        theirs.place(cells, -7, 9, rotate=rotate, flip_x=flip_x, flip_y=flip_y)
        with monkeypatch.context() as patch:
            patch.setattr(board.Board, "_edits_as_tree", lambda *_: True)
            ours.place(text, -7, 9, rotate=rotate, flip_x=flip_x, flip_y=flip_y)
        assert (ours.extent, ours.engine) == (theirs.extent, engine)
        assert_array_equal(ours.to_numpy(), theirs.to_numpy())


def test_edits_of_any_size():
    tiling(90).save("a.mc")
    world = gpuca.load("glider")
    world.place("a.mc", 5, -(3**50), rotate=90)
    assert (world.population, world.extent) == (5 + 4**88, (0, -(3**50), 2**90 - 1, 2**90 - 6))
    world[:, 7:] = 0
    assert world.population == 5 + 2**89
    world.fill(1, (-(2**300), 2**200, 2**99, 3))
    assert world.population == 5 + 2**89 + 3 * 2**99
    world.fill(0, (-(2**500), 3, 2**501, 2**400))
    world[:0] = 0
    assert_array_equal(world[:, :3], GLIDER)
    with pytest.raises(ValueError, match="only the states 0, 1"):
        world.fill(2, (0, 0, 2**99, 2**99))


def test_the_gpu_clears_any_region_and_refuses_to_fill_a_vast_one():
    world = gpuca.load("glider", engine="gpu")
    with pytest.raises(gpuca.TooLargeError, match="too spread out"):
        world.fill(1, (0, 0, 2**21, 2**21))
    world.fill(0, (-(2**99), 2, 2**100, 2**100))
    assert_array_equal(world.to_numpy(), drawn("o.", ".o"))


def test_plain_takes_the_marks_off_a_vast_world():
    world, plain = tiling(70, "LifeHistory"), tiling(70)
    world.fill(2, (2**71, 0, 2**70, 2**70))
    world[4, 4], plain[4, 4] = 3, 1
    assert (world.plain().rule, cells_of(world.plain())) == ("B3/S23", cells_of(plain))


@pytest.mark.parametrize("levels", [20, 30, 600])
@pytest.mark.parametrize(
    "call",
    [
        np.asarray,
        lambda world: world[:],
        lambda world: world.write(np.broadcast_to(True, (2**21, 2**21))),
        lambda world: world.__setitem__(np.s_[::2], 0),
        lambda world: world.checksum(),
        lambda world: world.to_rle(),
        *(lambda world, n=name: world.save(n) for name in ("a.npy", "a.rle", "a.cells", "a.lif")),
    ],
)
def test_what_would_take_for_ever_is_refused(call, levels, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: type("Disk", (), {"free": 2**39}))
    with pytest.raises(gpuca.TooLargeError, match=r"^.{30,200}$"):
        call(tiling(levels))
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.npz"])
def test_late_generations_and_far_places_are_kept_where_they_can_be(name):
    gpuca.load(f"#CXRLE Pos={-(2**510)},{2**99} Gen={2**512}\nbo$2bo$3o!").save(name)
    world = gpuca.load(name)
    assert (world.generation, world.extent) == (2**512, (-(2**510), 2**99, 3, 3))
    on_gpu = gpuca.load("glider", engine="gpu")
    for attempt in (
        lambda: gpuca.load(name, engine="gpu"),
        lambda: gpuca.load("#CXRLE Gen=18446744073709551616\no!", size=(9, 9)),
        lambda: world.copy(engine="gpu"),
        lambda: on_gpu.restore(world),
    ):
        with pytest.raises(gpuca.TooLargeError, match="past the GPU's last"):
            attempt()
    assert len(repr(world)) < 100


def test_populations_outgrow_int64():
    world = gpuca.load("gosper-gun", engine="hashlife")
    counts = world.copy().history(30 * 2**62, 30 * 2**60, populations=True)
    assert counts.tolist() == [36 + 5 * turn * 2**60 for turn in range(5)]
    world.step(30 * 2**40)
    assert world.history(30, 30, populations=True).dtype == np.int64
    with pytest.raises(ValueError, match="and int32 cannot"):
        world.history(1, populations=True, out=np.zeros(2, np.int32))
    with pytest.raises(gpuca.TooLargeError, match="raise `every`"):
        world.history(2**500, populations=True)


def test_stability_is_found_far_away_and_far_on():
    """A glider flies for 2^42 generations, and then it and a block destroy each other."""
    near, far = gpuca.load("glider"), gpuca.load("glider")
    for world, distance in (near, 16), (far, 2**40):
        world.place("block", distance, distance)
        world.place("blinker", -distance, 0)
    assert near.run_until_stable(10**4, 4) == far.run_until_stable(2**100, 4) == 2
    assert far.generation - near.generation == 4 * (2**40 - 16)
    glider = gpuca.load("glider", engine="hashlife")
    assert (glider.run_until_stable(2**70, 4), glider.generation) == (None, 2**70)


def test_a_text_that_would_be_too_long_is_known_before_it_is_written():
    for world in tiling(7), gpuca.Life(mixture("/2/3", 90, 70), "/2/3", "infinite"):
        code = world.to_rle().split("\n", 2)[2].replace("\n", "")
        assert 0.6 * len(code) < least_length(world.tree()) <= len(code)
    with pytest.raises(gpuca.TooLargeError, match=r"over 256 MiB of text: use \.mc or \.npz"):
        saving.check(tiling(16), "a.rle", Look())
