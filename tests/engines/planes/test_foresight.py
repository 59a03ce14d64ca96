import numpy as np
import pytest

import gpuca
from gpuca import reference
from gpuca.engines.planes import measuring
from gpuca.gl.profiles.choosing import PROFILES
from tests.support import mixture, sandpit, soup

WORLDS = {
    "torus": lambda: gpuca.Life(soup(64, 33), "B34/S34", "torus"),
    "seam": lambda: gpuca.Life(soup(100, 35), "B34/S34", "torus"),
    "columns": lambda: gpuca.Life(soup(900, 12), "B34/S34"),
    "flashing": lambda: gpuca.Life(soup(63, 28), "B03/S23"),
    "states": lambda: gpuca.Life(mixture("345/2/4", 40, 21), "345/2/4"),
    "sand": lambda: gpuca.Sand(
        sandpit(70, 29), sources=[gpuca.Source(0, 30, 20, 9)], drains=[gpuca.Drain(28, 0, 50)]
    ),
}


@pytest.fixture(params=["software", "nvidia"])
def asked(request, device, monkeypatch):
    """Each time that a count has been asked of the device."""
    times, population = [], measuring.population
    monkeypatch.setattr(measuring, "population", lambda on: times.append(1) or population(on))
    with device.tuned(**vars(PROFILES[request.param]) | {"work_per_stage": 0, "depths": (1,)}):
        yield times
    assert not any(device.verdicts.values())


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        *(("software", name) for name in ("torus", "seam", "flashing", "sand")),
        *(("nvidia", name) for name in ("torus", "columns", "states")),
    ],
    indirect=["asked"],
)
def test_a_loop_of_counts_is_right_through_edits_and_seldom_asks(asked, name):
    world, random = WORLDS[name](), np.random.default_rng(0)
    cells = world.to_numpy(hidden=True)
    for turn in range(600):
        steps = 17 if turn == 450 else int(random.choice([0, 1, 1, 1, 2, 16]))
        cells = reference.run(cells, world.dynamics, steps, world.generation)
        world.step(steps)
        if turn == 200:
            world.fill(0, (0, 0, 30, 9))
            cells[:9, :30] = 0
        assert world.population == np.count_nonzero(cells), turn
    assert (world.to_numpy(hidden=True) == cells).all()
    assert len(asked) < 100


def test_a_loop_that_edits_or_is_on_a_twisted_grid_counts_nothing_ahead(asked, shaders_run):
    edited, twisted = gpuca.Life(soup(64, 33)), gpuca.Life(soup(64, 33), boundary="klein")
    for turn in range(99):
        edited.fill(1, (turn % 64, 0, 1, 1))
        for world in edited, twisted:
            world.step()
            assert world.population
    assert len(asked) == 198 and not any(shader.get("COUNTS") for shader in shaders_run)
