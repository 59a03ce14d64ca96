"""A circuit from a file is either sound or refused."""

import copy
import json
import random

import numpy as np
import pytest

from gpuca import reference
from gpuca.data.rules.forest_fire import forest_fire
from gpuca.data.rules.traffic import traffic
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import Grid
from gpuca.rules.traced import Traced
from gpuca.tracing.stored import stored, wiring_from
from gpuca.tracing.wiring import MOST_GATES, MOST_ODDS, inputs_for
from tests.tracing.support import scattered

pytestmark = pytest.mark.no_device

JUNK = None, True, -1, 0, 1, 2, 3, 17, 700, 2**70, 0.5, "", "&", "~", "move", "0; }", [], [[]], {}
CELL = 2
FIRST_GATE = 2 + sum(map(len, inputs_for(2).values()))


def damaged(data, choice):
    """One entry, at any depth, is replaced, dropped or repeated."""
    holder = data = copy.deepcopy(data)
    while True:
        key = choice([*holder] if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], list) and holder[key] and choice([0, 1, 1, 1, 1])):
            break
        holder = holder[key]
    if (harm := choice(range(6))) == 0:
        del holder[key]
    elif harm == 1 and isinstance(holder, list):
        holder.append(holder[key])
    else:
        holder[key] = choice(JUNK)
    return data


@pytest.mark.parametrize("function", [forest_fire, traffic], ids=repr)
def test_damage_is_refused_or_leaves_a_rule_that_runs(function):
    data = json.loads(json.dumps(stored(function.traced().wiring)))
    choice, outcomes = random.Random(0).choice, set()
    for _ in range(150):
        try:
            rule = Traced("damaged", wiring_from(damaged(data, choice)))
        except ValueError:
            outcomes.add("refused")
            continue
        later = reference.run(scattered(len(rule.states), 20, 9), Dynamics(rule, Grid("T")), 1)
        assert later.max() < len(rule.states) and "0; }" not in str(rule.kernel.all_defines)
        outcomes.add("runs")
    assert outcomes == {"refused", "runs"}


@pytest.mark.parametrize("data", JUNK, ids=repr)
def test_what_is_no_circuit_at_all(data):
    with pytest.raises(ValueError, match="damaged"):
        wiring_from(data)


def ending(gates, odds=()):
    last = FIRST_GATE + len(odds) + len(gates) - 1
    return {"states": 2, "gates": gates, "result": [last], "odds": odds, "rows_only": False}


def moving(cells):
    return ending([["move", CELL, 0, cells]])


def there_and_back(cells):
    """Two moves in a row are one, which here is longer than a rule's reach."""
    there = [["move", CELL, -8, -9], ["move", CELL, -9, -9], ["&", FIRST_GATE, FIRST_GATE + 1]]
    return ending([*there, ["move", FIRST_GATE + 2, 8, 8], ["move", FIRST_GATE + 3, 0, cells - 8]])


def chained(count):
    gates = [
        ["&|"[n % 2], FIRST_GATE + n - 1 if n else CELL + 1, CELL + n % 3] for n in range(count)
    ]
    return ending(gates)


def tossing(count):
    gates = [["^", FIRST_GATE + count + n - 1 if n else CELL, FIRST_GATE + n] for n in range(count)]
    return ending(gates, [[0, n + 1] for n in range(count)])


@pytest.mark.parametrize(
    ("make", "most"),
    [(moving, 8), (there_and_back, 16), (chained, MOST_GATES), (tossing, MOST_ODDS)],
)
def test_each_limit_from_both_sides(make, most):
    assert wiring_from(make(most)).states == 2
    with pytest.raises(ValueError, match="not one that gpuca makes"):
        wiring_from(make(most + 1))


def test_a_circuit_that_leaves_its_states_is_refused():
    data = stored(forest_fire.traced().wiring)
    with pytest.raises(ValueError, match="not one that gpuca makes"):
        wiring_from(data | {"result": np.repeat(data["result"][0], 2).tolist()})
