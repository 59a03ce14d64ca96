import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from tests.support import sandpit


@pytest.fixture(autouse=True)
def short_strides(monkeypatch):
    monkeypatch.setattr("gpuca.worlds.settling.STRIDE", 8)


def first_repeat(world, steps, longest):
    """(steps, period), by noting every generation."""
    cells, seen, dynamics = world.to_numpy(), {}, world.dynamics
    for taken in range(steps + 1):
        now = world.generation + taken
        outside = dynamics.background(now) * (world.boundary == "dead")
        period = taken - seen.setdefault(
            (cells.tobytes(), now % dynamics.rule.period, outside), taken
        )
        if period:
            return (taken, period) if period <= longest else (-1, 0)
        cells = reference.run(cells, dynamics, 1, now)
    return -1, 0


@pytest.mark.parametrize(
    ("rule", "boundary", "shape", "steps", "longest"),
    [
        pytest.param("Life", "torus", (30, 6, 6), 200, 4096, marks=pytest.mark.quick),
        ("Life", "torus", (60, 7, 7), 31, 4096),
        ("Life", "torus", (60, 5, 5), 300, 5),
        ("Life", "dead", (3, 4, 4), 0, 4096),
        (["B03/S23", "B3/S23", "B0/S8", "B36/S125"] * 5, "dead", (20, 4, 5), 150, 4096),
        ("Critters", "torus", (20, 4, 4), 100, 4096),
        ("rule30", "torus", (20, 1, 11), 170, 4096),
    ],
)
def test_each_world_stops_where_it_first_repeats(rule, boundary, shape, steps, longest):
    batch = gpuca.World.batch(np.random.default_rng(0).random(shape) < 0.4, rule, boundary)
    batch.step(1)
    alone = list(batch)
    wanted = np.array([first_repeat(world, steps, longest) for world in alone]).T
    assert_array_equal(batch.run_until_stable(steps, longest), wanted)
    taken = steps if -1 in wanted[0] else wanted[0].max()
    assert batch.generation == 1 + taken
    assert_array_equal(batch[-1], reference.run(alone[-1].to_numpy(), alone[-1].dynamics, taken, 1))


@pytest.mark.parametrize(
    ("drains", "steps"), [([], 1000), ([], 15), ([gpuca.Drain(11, 2, 5)], 1000)]
)
def test_sand_rests_when_it_would_alone(drains, steps):
    batch = gpuca.Sand.batch([sandpit(10, 12, seed) for seed in range(9)], 3, drains=drains)
    wanted = [world.generation if world.run_until_stable(steps) else -1 for world in batch]
    found = batch.run_until_stable(steps)
    assert (found.steps.tolist(), found.period.any()) == (wanted, False)


def test_what_never_settles_is_refused():
    with pytest.raises(ValueError, match="ising is random"):
        gpuca.World.batch(np.eye(4), ["Life", "ising"]).run_until_stable(9)
    with pytest.raises(ValueError, match="source never comes to rest"):
        gpuca.Sand.batch(np.zeros((2, 4, 4)), sources=[gpuca.Source(0, 1)]).run_until_stable(9)
