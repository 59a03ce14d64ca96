"""Holds a traced circuit to its function, with no device."""

import numpy as np
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import Grid


def scattered(states, width, height, seed=0):
    """Every state, with the first two and the last more common than the rest."""
    random = np.random.default_rng(seed)
    common = random.choice([0, 0, 1, 1, states - 1], (height, width))
    anything = random.integers(states, size=common.shape)
    return np.where(random.random(common.shape) < 0.5, common, anything).astype(np.uint8)


def traced(function, states=2, **settings):
    return gpuca.rule(function, states=states).using(**settings).traced()


def assert_means_what_numpy_means(rule, generations=(0, 1, 6), size=(45, 31), text=""):
    for generation in generations:
        cells = scattered(len(rule.states), *size, generation)
        with np.errstate(all="ignore"):
            wired, called = (
                reference.run(cells, Dynamics(one, Grid("T"), seed=7), 1, generation)
                for one in (rule.detached, rule)
            )
        assert_array_equal(wired, called, text)
