import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.worlds.stability import RepeatSearch
from tests.support import drawn, sandpit, soup

pytestmark = pytest.mark.quick

GLIDER = drawn(".o.", "..o", "ooo")


def first_repeat(cells, dynamics):
    seen = {}
    while cells.tobytes() not in seen:
        seen[cells.tobytes()] = len(seen)
        cells = reference.run(cells, dynamics, 1)
    return len(seen), len(seen) - seen[cells.tobytes()], cells


@pytest.mark.parametrize("boundary", ["dead", "torus"])
@pytest.mark.parametrize("longest", [400, 4096])
def test_life_stops_at_its_first_repeat_with_the_least_period(boundary, longest):
    for seed in range(10):
        world = gpuca.Life(soup(20, 20, seed), boundary=boundary)
        generation, period, cells = first_repeat(world.to_numpy(), world.dynamics)
        assert world.run_until_stable(10**6, longest) == period
        assert world.generation == generation
        assert_array_equal(world.to_numpy(), cells)


@pytest.mark.parametrize("every", [1, 7, 16, 1000])
@pytest.mark.parametrize("longest", [2, 40])
def test_the_split_into_calls_does_not_move_the_stop(every, longest):
    world = gpuca.Life(soup(30, 30, 1))
    generation, period, _ = first_repeat(world.to_numpy(), world.dynamics)
    search, calls = RepeatSearch(world, 10**4, longest), 1
    while not search.advance(every):
        assert world.generation == calls * every
        calls += 1
    assert (world.generation, search.period) == (generation, period)


@pytest.mark.parametrize(
    ("steps", "longest", "period", "generation"),
    [(1000, 4096, 308, 308), (308, 308, 308, 308), (307, 4096, None, 307), (900, 307, None, 900)],
)
def test_the_limits_are_exact(steps, longest, period, generation):
    world = gpuca.Life(np.pad(GLIDER, ((0, 4), (0, 8))), boundary="torus")
    assert world.run_until_stable(steps, longest) == period
    assert world.generation == generation


def test_a_still_life_needs_one_step_to_repeat():
    world = gpuca.Life(drawn("oo", "oo"))
    assert world.run_until_stable(0) is None
    assert (world.run_until_stable(5), world.generation) == (1, 1)


def test_sand_stops_when_no_grain_can_move():
    for seed in range(6):
        cells, generation = sandpit(40, 70, seed), 0
        world = gpuca.Sand(cells, seed)
        while reference.loose_grains(cells, world.dynamics):
            cells, generation = reference.run(cells, world.dynamics, 1, generation), generation + 1
        assert not world.copy().run_until_stable(generation - 1)
        assert world.copy().run_until_stable(generation)
        assert world.run_until_stable(10**6)
        assert world.generation == generation
        assert_array_equal(world.to_numpy(), cells)


def test_a_world_with_a_source_is_refused():
    with pytest.raises(ValueError, match="source"):
        gpuca.load("sand").run_until_stable(10)


def test_an_own_rule_repeats_only_in_step_with_its_generations():
    @gpuca.rule
    def creep(cells, generation):
        return np.roll(cells, 1, 1) if generation % 4 == 3 else cells

    world = gpuca.World([[1, 0, 0]], creep, "torus")
    assert (world.run_until_stable(100), world.generation) == (12, 12)
    pile = gpuca.load("sandpile", (12, 12))
    assert pile.run_until_stable(1000) == 1
    assert pile.to_numpy().max() == 3
    with pytest.raises(ValueError, match="ising is random"):
        gpuca.load("ising").run_until_stable(10)
