from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.gl.assembly import read_shader
from gpuca.gl.profiles.hardware import INTEL, NVIDIA
from tests.support import mixture, mould, sandpit


@pytest.fixture(autouse=True)
def eager(device):
    with device.tuned(work_per_stage=0, depths=(8, 1)):
        yield


def frames_of(world, steps):
    frames = [world.to_numpy(hidden=True)]
    for generation in range(world.generation, world.generation + steps):
        frames.append(reference.run(frames[-1], world.dynamics, 1, generation))
    return reference.shown(np.array(frames), world.dynamics)


def was_filmed(shaders_run, file="pass_film.comp"):
    return any(shader["file"] == file for shader in shaders_run)


def noise(rule, shape):
    states = gpuca.World([0], rule).states
    return np.random.default_rng(0).choice(states, shape)


def assert_history_is_right(batch, steps, every):
    wanted = np.array([frames_of(world, steps + 1) for world in batch])
    assert_array_equal(batch.history(steps, every), wanted[:, [*range(0, steps, every), steps]])
    batch.step()
    assert_array_equal(batch, wanted[:, -1])


@gpuca.rule(states=5)
def far(cells, generation, x):
    return (np.roll(cells, (3, -2), (0, 1)) + np.roll(cells, 5, 1) + (x + generation) % 2) % 5


@pytest.mark.parametrize(
    ("rule", "boundary", "shape"),
    [
        pytest.param("Life", "torus", (19, 32, 32), marks=pytest.mark.quick),
        ("Life", "torus", (1, 1100, 70)),
        ("B03/S23", "dead", (3, 33, 21)),
        ("345/2/4", "torus", (3, 70, 3)),
        ("Critters", "torus", (1, 42, 38)),
    ],
)
def test_every_generation_is_kept(shaders_run, device, rule, boundary, shape):
    cells = np.array([mixture(rule, *shape[1:], seed) for seed in range(shape[0])])
    batch = gpuca.Life.batch(cells, rule, boundary)
    batch.step(1)
    wanted = np.array([frames_of(world, 14) for world in batch])
    assert_array_equal(batch.history(13), wanted[:, :-1])
    batch.step(1)
    assert_array_equal(batch, wanted[:, -1])
    assert was_filmed(shaders_run) or device.hardware


def test_a_random_rule_is_filmed_over_several_reels(shaders_run, device, monkeypatch):
    monkeypatch.setattr("gpuca.worlds.history.REEL_BYTES", 12 * 30 * 4 * 3 * 4)
    world = gpuca.Sand(sandpit(70, 30), 5, sources=[gpuca.Source(1, 30, spread=20)])
    wanted = frames_of(world, 33)
    assert_array_equal(world.history(33), wanted)
    assert was_filmed(shaders_run) or device.hardware


def test_sleeping_tiles_wake_after_a_film(device):
    with device.tuned(sleep_cells=0):
        world = gpuca.load("glider", (300, 400))
    start = world.to_numpy()
    world.step(16)
    world.history(400)
    world.step(16)
    assert_array_equal(world, reference.run(start, world.dynamics, 432))


@pytest.mark.parametrize(
    ("tuning", "boundary"),
    [({"band_rows": 16}, "torus"), ({}, "klein"), ({"proves": True}, "dead")],
)
def test_other_worlds_are_read_after_each_pass(shaders_run, device, tuning, boundary):
    with device.tuned(**tuning):
        world = gpuca.load("life", (40, 50), boundary=boundary)
    wanted = frames_of(world, 11)
    assert_array_equal(world.history(11), wanted)
    assert not was_filmed(shaders_run)


def test_a_rule_that_reaches_several_rows_is_filmed(shaders_run, device):
    assert_history_is_right(gpuca.World.batch(noise(far, (2, 40, 70)), far, "torus"), 11, 1)
    assert was_filmed(shaders_run) or device.hardware


@pytest.mark.parametrize(
    ("rule", "boundary", "worlds", "width", "every"),
    [
        pytest.param("rule30", "torus", 1, 1100, 1, marks=pytest.mark.quick),
        ("rule30", "torus", 1, 256, 3),
        ("rule30", "torus", 1, 1, 1),
        ("rule30", "torus", 19, 37, 1),
        ("rule45", "dead", 3, 300, 20),
        ("rule30", "dead", 2, 256 * 256 + 1, 7),
        ("B013/S2", "dead", 1, 200, 1),
        ("345/2/4", "torus", 1, 70, 1),
        ("traffic", "torus", 2, 150, 2),
        (far, "torus", 1, 96, 1),
        (far, "dead", 1, 70, 1),
    ],
)
def test_a_row_is_filmed_by_its_own_kernel(shaders_run, rule, boundary, worlds, width, every):
    batch = gpuca.World.batch(noise(rule, (worlds, 1, width)), rule, boundary)
    batch.step()
    assert_history_is_right(batch, 75, every)
    assert was_filmed(shaders_run, "pass_row.comp")


def test_a_row_crosses_the_limits_of_a_dispatch_and_of_a_reel(device, monkeypatch):
    monkeypatch.setattr("gpuca.engines.planes.filming.RESIDENT_STEPS", 21)
    monkeypatch.setattr(device, "limits", replace(device.limits, buffer_bytes=24 * 17))
    assert_history_is_right(gpuca.World.batch(noise(mould(), (1, 1, 70)), mould()), 90, 2)


def test_a_long_random_row_keeps_within_the_turns_of_a_loop():
    whole, stepped = (gpuca.load("traffic", (64, 1)) for _ in range(2))
    stepped.step(5000)
    assert_array_equal(whole.history(5000)[-1], stepped)


@pytest.mark.parametrize("profile", [NVIDIA, INTEL], ids=["nvidia", "intel"])
@pytest.mark.parametrize("faulty", [False, True])
def test_a_card_proves_a_rows_kernel_or_does_without(
    device, cold_device, monkeypatch, profile, faulty
):
    def read(file):
        return read_shader(file).replace("if (--wait == 0)", "if (--wait == 1)")

    monkeypatch.setattr(device, "verdicts", {})
    if faulty:
        monkeypatch.setattr("gpuca.gl.assembly.read_shader", read)
    with device.tuned(**vars(profile)):
        assert_history_is_right(gpuca.World.batch(noise("rule30", (1, 1, 700)), "rule30"), 40, 1)
    faults = [fault for key, fault in device.verdicts.items() if key[0] == "pass_row.comp"]
    assert [*map(bool, faults)] == [faulty]


@pytest.mark.parametrize(
    ("rule", "boundary", "shape", "every"),
    [
        ("Life", "torus", (19, 32, 32), 1),
        ("23/2/37", "dead", (3, 50, 150), 4),
        ("Life", "klein", (2, 9, 41), 1),
        ("R2,C0,M1,S6..12,B6..9,NM", "torus", (1, 1, 40), 2),
    ],
)
def test_a_card_gathers_its_frames_and_reads_them_at_once(
    device, path, monkeypatch, rule, boundary, shape, every
):
    with device.tuned(proves=True):
        batch = gpuca.Life.batch(noise(rule, shape), rule, boundary, path=path)
    assert_history_is_right(batch, 13, every)
    reads, read = [], device.read
    monkeypatch.setattr(device, "read", lambda *given: reads.append(read(*given)))
    batch.history(12, every)
    assert len(reads) <= 4


def test_gathered_frames_cross_the_side_of_a_texture(device, monkeypatch):
    monkeypatch.setattr("gpuca.engines.planes.gathering.ROW_TEXELS", 2)
    with device.tuned(proves=True):
        batch = gpuca.Sand.batch(np.array([sandpit(70, 30)] * 2), materials="elements")
    monkeypatch.setattr(device, "limits", replace(device.limits, texture_side=400))
    assert_history_is_right(batch, 10, 1)
