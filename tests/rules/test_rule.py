"""A random rule that is not sand gets all that it asks for, from what it says of itself."""

import sys
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

import gpuca
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import PLANE
from gpuca.rules.kernel import Kernel
from gpuca.rules.randomness import Purpose, coins, keys
from gpuca.rules.rule import Rule
from tests.support import assert_follows_reference, soup
from tests.worlds.test_batch import assert_each_runs_as_if_alone

pytestmark = pytest.mark.quick

STAGE = """
#include "random_chance.glsl"

struct Stage { Row kept; uvec2 key; };

Stage start(int step) { return Stage(empty_row(), key_of(step)); }

int pair_start(int y) { return y; }

Row voted(Row row, int y, uvec2 key) {
    Bits west = west_of(row.plane[0]), east = east_of(row.plane[0]);
    Luck luck = luck_of(y, key);
    for (int i = 0; i < RING; i++)
        row.plane[0].word[i] = choose(coins(luck.word[i]), west.word[i], east.word[i]);
    return row;
}

void advance(inout Stage stage, inout Pair pair, int y, int step) {
    Row lower = pair.lower;
    pair = Pair(voted(stage.kept, y - 1, stage.key), voted(pair.upper, y, stage.key));
    stage.kept = lower;
}
"""


@dataclass(frozen=True)
class Voter(Rule):
    """Each cell copies its western or its eastern neighbour, as a coin falls."""

    family = name = "voter"
    states, random, kernel = (0, 1), True, Kernel(STAGE, 20)


@pytest.fixture(autouse=True)
def its_reference(monkeypatch):
    def step(cells, dynamics, generation):
        (height, width), padded = cells.shape, np.pad(cells, ((0, 0), (1, 1)))
        key = keys(dynamics.seed, Purpose.STEP, generation, 1)[0]
        heads = coins(key, np.arange(width), np.arange(height)[:, None])
        return np.where(heads, padded[:, :-2], padded[:, 2:])

    monkeypatch.setitem(sys.modules, "gpuca.reference.voter", SimpleNamespace(step=step))


@pytest.mark.parametrize("tuning", [{}, {"band_rows": 20}, {"sleep_cells": 0}], ids=str)
def test_it_follows_its_reference(device, path, tuning):
    with device.tuned(**tuning):
        world = gpuca.World(soup(300, 70), Voter(), seed=5, path=path)
    assert_follows_reference(world)


def test_each_world_of_a_batch_has_its_own_seed(path):
    cells = soup(40, 90).reshape(3, 30, 40)
    alone = [gpuca.World(cells[i], Voter(), seed=i, path=path) for i in range(3)]
    assert_each_runs_as_if_alone(gpuca.World(cells, Voter(), path=path), alone, (1, 6))


def test_what_it_cannot_do_is_refused():
    with pytest.raises(ValueError, match="voter is random, so a repeat"):
        gpuca.World(soup(9, 9), Voter()).run_until_stable(9)
    with pytest.raises(ValueError, match="voter takes no sources"):
        Dynamics(Voter(), PLANE, sources=(gpuca.Source(0, 4),))
    for boundary in "infinite", "klein":
        with pytest.raises(ValueError, match=r"voter .*(needs a size|only on a plane)"):
            gpuca.World(soup(9, 9), Voter(), boundary)
