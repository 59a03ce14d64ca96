import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from tests.support import mixture, sandpit


@pytest.fixture(autouse=True)
def eager(device):
    with device.tuned(work_per_stage=0, depths=(8, 1)):
        yield


def frames_of(world, steps):
    frames = [world.to_numpy(hidden=True)]
    for generation in range(world.generation, world.generation + steps):
        frames.append(reference.run(frames[-1], world.dynamics, 1, generation))
    return reference.shown(np.array(frames), world.dynamics)


def was_filmed(shaders_run):
    return any(shader["file"] == "pass_film.comp" for shader in shaders_run)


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
