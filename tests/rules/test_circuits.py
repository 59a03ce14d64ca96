"""Each family's circuits say what its rules do, for every input."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gpuca import reference
from gpuca.circuits.circuit import Circuit
from gpuca.rules import wireworld
from gpuca.rules.blocks import BlockTable
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import parse_rule
from gpuca.rules.grids import Grid
from gpuca.rules.moore import counting
from tests.support import digits, number

pytestmark = pytest.mark.no_device


def test_life_like_rules():
    random, (alive, neighbours) = np.random.default_rng(0), np.indices((2, 9))
    for _ in range(150):
        table = random.random((2, 9)) < random.random((2, 1))
        rule = counting(*("".join(map(str, np.flatnonzero(half))) for half in table))
        lives = rule.kernel.circuits["lives"]
        assert_array_equal(lives(digits(neighbours + alive, 4), alive == 1), table, rule.name)


def assert_wires_follow_reference(rule, next_cells):
    """On every block of live cells, round every state."""
    blocks = digits(range(512), 9).T.reshape(-1, 3, 3)
    cells = np.vstack([np.hstack(blocks)] * len(rule.states)).astype(np.uint8)
    cells[1::3, 1::3] = np.array(rule.states)[:, None]
    planes = rule.states[-1].bit_length()
    later = Circuit.of(next_cells, cells=planes)(digits(cells, planes))
    assert_array_equal(number(later), reference.run(cells, Dynamics(rule, Grid("T")), 1), rule.name)


@pytest.mark.parametrize("name", ["B2-a3/S23-q", "B2/S34H", "B013/S2V", "MAPFhYBaA", "23-a/2n3/21"])
def test_rules_on_the_whole_block(name):
    rule = parse_rule(name).rule
    assert_wires_follow_reference(rule, rule.next_cells)


@pytest.mark.parametrize("states", [*range(3, 18), 31, 32, 33, 100, 255, 256])
def test_generations(states):
    survival, birth = np.random.default_rng(states).random((2, 9)) < 0.4
    halves = ("".join(map(str, counts)) for counts in (np.r_[:9][survival], np.r_[1:9][birth[1:]]))
    rule = parse_rule("/".join([*halves, str(states)])).rule
    assert_wires_follow_reference(rule, rule.next_cells)


def test_wireworld():
    assert_wires_follow_reference(wireworld.WireWorld(), wireworld.next_cells)


@pytest.mark.parametrize("seed", range(10))
def test_block_rules(seed):
    table = np.random.default_rng(seed).integers(16, size=16)
    next_column = BlockTable(tuple(table.tolist())).kernel.circuits["next_column"]
    cells, left = digits(range(16), 4), np.ones(16, bool)
    west, east = (
        next_column(cells[::2], cells[1::2], left),
        next_column(cells[1::2], cells[::2], ~left),
    )
    assert_array_equal(number([west[0], east[0], west[1], east[1]]), table)


@pytest.mark.parametrize("middle", [0, 1])
def test_larger_than_life(middle):
    rule = parse_rule(f"R2,C2,M{middle},S0,3-7,24-25,B1-2,16").rule
    alive, neighbours = np.indices((2, 25))
    wanted = [
        np.isin(neighbours[0], [1, 2, 16]),
        np.isin(neighbours[1] + middle, [0, 3, 4, 5, 6, 7, 24, 25]),
    ]
    assert_array_equal(
        rule.kernel.circuits["lives"](digits(neighbours + alive, 5), alive == 1), wanted
    )
