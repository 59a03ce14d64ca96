"""Each of the gallery's rules does what it is known for."""

import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.data.rules import hpp
from gpuca.data.rules.forest_fire import FIRE, TREE
from gpuca.data.rules.traffic import FASTEST
from gpuca.data.rules.wolfram import wolfram
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import Grid


def noise(states, *shape):
    return np.random.default_rng(0).integers(states, size=shape, dtype=np.uint8)


def after(steps, *settings):
    world = gpuca.World(*settings)
    world.step(steps)
    return world.to_numpy()


@pytest.mark.parametrize(("density", "crosses"), [(0.56, False), (0.63, True)])
def test_a_fire_crosses_a_forest_above_the_percolation_threshold_of_0_593(density, crosses):
    cells = (noise(100, 256, 256) < 100 * density) * TREE
    cells[:, 0] = FIRE
    burnt = after(1500, cells, "forest-fire,growth=0,lightning=0") != cells
    assert burnt[:, -1].any() == crosses


def test_as_many_trees_burn_as_grow():
    world = gpuca.World(gpuca.Blank(256, 256), "forest-fire,growth=0.05,lightning=1e-3")
    world.step(300)
    empty, _, burning = np.bincount(world.history(200).ravel())
    assert burning == pytest.approx(0.05 * empty, rel=0.01)


@pytest.mark.parametrize("temperature", [1.5, 2.0, 2.15, 3.0])
def test_onsagers_magnetisation(temperature):
    world = gpuca.World(np.ones((256, 256)), f"ising,temperature={temperature}", "torus")
    world.step(600)
    onsagers = max(0, 1 - math.sinh(2 / temperature) ** -4) ** (1 / 8)
    assert 2 * world.history(400).mean() - 1 == pytest.approx(onsagers, abs=0.01)


def test_the_sandpiles_identity():
    def settled(cells):
        return after(1000, cells, "sandpile")

    assert_array_equal(settled(6 - settled(np.full((3, 3), 6))), [[2, 1, 2], [1, 0, 1], [2, 1, 2]])
    identity = settled(6 - settled(np.full((20, 30), 6)))
    recurrent = settled(3 + noise(4, 20, 30))
    assert_array_equal(settled(recurrent + identity), recurrent)


def test_a_sandpile_ends_the_same_if_its_cells_topple_one_at_a_time():
    cells = noise(8, 12, 17)
    alone = np.pad(cells.astype(int), 1)
    while len(high := np.argwhere(alone[1:-1, 1:-1] >= 4)):
        y, x = high[0]
        alone[y : y + 3, x : x + 3] += [[0, 1, 0], [1, -4, 1], [0, 1, 0]]
    assert_array_equal(after(1000, cells, "sandpile"), alone[1:-1, 1:-1])


def test_spirals_take_over_a_cyclic_world_and_turn_every_cell_in_every_generation():
    world = gpuca.World(noise(14, 128, 128), "cyclic", "torus")
    world.step(1500)
    frames = world.history(14)
    assert_array_equal(frames[1:], (frames[:-1] + 1) % 14)


def test_the_hpp_gas_keeps_its_particles_and_each_lines_momentum_and_can_be_run_backwards():
    def conserved(cells):
        east, north, west, south = (np.sign(cells & way).astype(int) for way in hpp.MOVES)
        particles = np.sum(east + north + west + south)
        return [particles, *(east - west).sum(axis=1), *(north - south).sum(axis=0)]

    def turned_back(cells):
        cells = np.where((cells == 5) | (cells == 10), cells ^ 15, cells)
        return cells >> 2 | cells << 2 & 15

    start = noise(16, 40, 64) & noise(16, 64, 40).T
    end = after(100, start, "hpp", "torus")
    assert conserved(end) == conserved(start) and (end != start).mean() > 0.5
    assert_array_equal(turned_back(after(100, turned_back(end), "hpp", "torus")), start)


@pytest.mark.parametrize("dawdling", [0, 0.3])
def test_traffic_keeps_its_cars_and_flows_as_fast_as_the_gaps_allow(dawdling):
    cars = np.array([16, 32, 64, 128, 200])
    lanes = np.random.default_rng(0).permuted(np.arange(256) < cars[:, None], axis=1)
    cells = after(1000, lanes, f"traffic,dawdling={dawdling}", "torus")
    assert_array_equal(np.count_nonzero(cells, axis=1), cars)
    flow, most = cells.sum(axis=1) - cars, np.minimum(FASTEST * cars, 256 - cars)
    assert_array_equal(flow < most if dawdling else flow == most, True)


def test_rule_30s_middle_column_and_rule_90s_triangle():
    seed = np.arange(65) == 32
    middle = gpuca.World(seed, "rule30").history(15)[..., 32]
    assert "".join(map(str, middle.ravel())) == "1101110011000101"
    row = after(27, seed, "rule90").ravel()
    assert_array_equal(row[32 - 27 : 32 + 28 : 2], [math.comb(27, k) % 2 for k in range(28)])


@pytest.mark.no_device
def test_each_of_wolframs_rules_spells_its_number():
    every_three = "0001011100"
    cells = np.array([[*map(int, every_three)]], np.uint8)
    for number in range(256):
        rule = wolfram.using(number=number).traced(row=True).detached
        later = reference.run(cells, Dynamics(rule, Grid("T")), 1)[0, 1:-1]
        assert (
            sum(int(bit) << int(every_three[i : i + 3], 2) for i, bit in enumerate(later)) == number
        )
