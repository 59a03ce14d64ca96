import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageSequence

import gpuca
from gpuca import reference
from gpuca.formats.patterns.library import LIBRARY
from tests.support import assert_follows_reference, drawn, mixture, soup

GLIDER = drawn(".o.", "..o", "ooo")


@pytest.mark.parametrize(
    "rule",
    [
        "Life",
        "B1/S1",
        "B017/S1",
        "AntiLife",
        "/2/3",
        "Critters",
        "R3,C0,M1,S1..9,B1..4,NM",
        "B2/S:T0,20",
        "B2/S:P21,0",
        "Tron:T20,0",
    ],
)
def test_storage_follows_the_cells(device, path, rule, monkeypatch):
    monkeypatch.setattr("gpuca.engines.planes.unbounded.CROP_CELLS", 9000)
    with device.tuned(band_rows=90, depths=(4, 1)):
        boundary = None if ":" in rule else "infinite"
        world = gpuca.Life(mixture(rule, 20, 20), rule, boundary, path=path)
        assert_follows_reference(world, [1, 2, 70, 33])
    assert world.checksum() == reference.checksum(world.to_numpy())


def test_a_spaceship_flies_in_constant_memory():
    world, held = gpuca.load("glider"), set()
    for _ in range(20):
        world.step(2000)
        held.add(world._engine.planes.bytes)
    assert max(held) < 20_000
    assert (world.origin, world.width, world.height) == ((10_000, 10_000), 3, 3)
    assert world.checksum() == gpuca.Life(GLIDER).checksum()


def test_storage_shrinks_with_the_pattern():
    world = gpuca.load("glider", engine="gpu")
    world.write([[1]], -9000, 9000)
    large = world._engine.planes.bytes
    world.step(600)
    assert world._engine.planes.bytes < large / 1000


def test_an_empty_plane_has_no_cells_and_takes_no_time():
    world = gpuca.load("diehard")
    world.step(10**15)
    assert (world.generation, world.population, world.to_numpy().shape) == (10**15, 0, (0, 0))
    assert world.checksum() == reference.checksum(np.zeros((0, 0), np.uint8))
    assert world.render().tolist() == [[[0, 0, 0]]]
    for name in "a.rle", "a.npz", "a.cells", "a.lif":
        world.save(name)
        assert gpuca.load(name).checksum() == world.checksum()


def test_a_pattern_too_spread_out_is_refused_and_nothing_is_lost():
    world = gpuca.load("glider", engine="gpu")
    for far in 10**7, 2_000_000:
        with pytest.raises(gpuca.TooLargeError, match="too spread out"):
            world.place("block", far, far)
    assert_array_equal(world.to_numpy(), GLIDER)


def test_regions_may_reach_past_the_storage(device):
    cells = soup(40, 30)
    with device.tuned(band_rows=16):
        world = gpuca.Life(cells, boundary="infinite")
    wide, region = np.pad(cells, ((300, 170), (500, 60))), (-500, -300, 600, 500)
    assert_array_equal(world.to_numpy(region), wide)
    assert_array_equal(world.render(region=region), world.colours()[wide])
    assert_array_equal(
        world.render(region=region, fit=(12, 10)), reference.picture(wide, world.colours(), 12, 10)
    )
    assert not world.render(region=(10**20, -(10**20), 5, 5)).any()


def test_a_recording_keeps_one_frame_for_the_whole_run():
    gpuca.load("glider").record("a.gif", 400, every=100)
    with Image.open("a.gif") as image:
        frames = [np.array(frame.convert("L")) > 0 for frame in ImageSequence.Iterator(image)]
    wanted = [np.pad(GLIDER, (at, 100 - at)) for at in range(0, 101, 25)]
    assert_array_equal(frames, wanted)


def test_moving_is_no_repeat_but_oscillating_is():
    assert gpuca.load("glider").run_until_stable(100) is None
    assert gpuca.load("pulsar").run_until_stable(100) == 3


def test_a_snapshot_keeps_the_place_the_background_and_the_notes():
    world = gpuca.load("glider", rule="B017/S1")
    world.place("acorn", -77, -50)
    world.step(7)
    world.save("a.npz")
    loaded = gpuca.load("a.npz")
    assert (loaded.extent, loaded.background, loaded.notes.name) == (world.extent, 1, "glider")
    assert_array_equal(loaded.to_numpy(), world.to_numpy())
    assert_follows_reference(loaded, [3])


@pytest.mark.parametrize(
    ("turn", "rows"),
    [
        ({}, ("ooo", "o..")),
        ({"rotate": 90}, ("oo", ".o", ".o")),
        ({"rotate": -90}, ("o.", "o.", "oo")),
        ({"flip_x": True}, ("ooo", "..o")),
        ({"flip_y": True, "rotate": 90}, ("oo", "o.", "o.")),
    ],
)
def test_place_turns_and_mirrors(turn, rows):
    world = gpuca.Life(gpuca.Blank(1, 1), boundary="infinite")
    world.place(drawn("ooo", "o.."), -5, 7, **turn)
    assert world.origin == (-5, 7)
    assert_array_equal(world.to_numpy(), drawn(*rows))


def test_place_adds_only_the_live_cells_and_refuses_to_clip():
    world = gpuca.Life(drawn("o..", "...", "..."))
    world.place("glider")
    assert_array_equal(world.to_numpy(), drawn("oo.", "..o", "ooo"))
    with pytest.raises(ValueError, match="outside"):
        world.place("glider", 1, 0)


PERIODS = {
    **dict.fromkeys(["block", "beehive", "loaf", "boat", "eater"], 1),
    **dict.fromkeys(["blinker", "toad", "beacon", "clock"], 2),
    "pulsar": 3, "mold": 4, "unix": 6, "figure-eight": 8, "koks-galaxy": 8, "tumbler": 14,
    "pentadecathlon": 15, "queen-bee-shuttle": 30,
}  # fmt: skip
SHIPS = {
    "glider": (4, 1, 1), "lwss": (4, -2, 0), "mwss": (4, -2, 0), "hwss": (4, -2, 0),
    "loafer": (7, -1, 0), "weekender": (7, 0, -2), "copperhead": (10, 0, -1),
}  # fmt: skip
GUNS = {"gosper-gun": 30, "simkin-gun": 120}
ENDS = {
    "r-pentomino": (1103, 116), "acorn": (5206, 633), "diehard": (130, 0), "rabbits": (17331, 1744),
    "b-heptomino": (148, 28), "pi-heptomino": (173, 55),
}  # fmt: skip


@pytest.mark.parametrize("name", LIBRARY)
def test_library_patterns_do_what_they_are_known_for(name):
    world = gpuca.load(name)
    start = world.copy()
    if name in PERIODS:
        assert world.run_until_stable(100) == world.generation == PERIODS[name]
    elif name in SHIPS:
        period, *moved = SHIPS[name]
        world.step(period)
        assert (world.checksum(), list(world.origin)) == (start.checksum(), moved)
    elif name in GUNS:
        start.step(GUNS[name])
        world.step(6 * GUNS[name])
        assert world.population == start.population + 5 * 5
    else:
        generation, population = ENDS[name]
        world.step(generation - 1)
        assert world.population != population
        world.step()
        assert world.population == population
