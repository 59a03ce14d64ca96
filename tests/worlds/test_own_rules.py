import functools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.data.rules.ising import ising
from gpuca.rules.families import parse_rule
from tests.support import soup

pytestmark = pytest.mark.no_device


def sliding(cells, distance=1, *, axis=-1):
    return np.roll(cells, distance, axis)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"states": ["a", "a"]}, "different names"),
        ({"states": [0, 1]}, "different names"),
        ({"states": "abc"}, "whole number"),
        ({"states": 2.0}, "whole number"),
        ({"states": ["alone"]}, "from 2 to 256"),
        ({"states": 3, "colours": ["red", "blue"]}, "3 states and 2 colours"),
        ({"colours": ["red", "bleu"]}, "bleu"),
    ],
)
def test_faulty_states_and_colours(settings, message):
    with pytest.raises(ValueError, match=message):
        gpuca.rule(**settings)


@pytest.mark.parametrize("function", [3, ["a", "b"], np.abs, lambda: 0, functools.partial(sliding)])
def test_it_takes_only_a_function_of_the_cells(function):
    with pytest.raises(ValueError, match=r"write @gpuca.rule\(states=3\)"):
        gpuca.rule(function)


def test_parameters_are_set_on_a_copy_which_can_be_called():
    rule, cells = gpuca.rule(sliding), soup(9, 5)
    other = rule.using(distance=3).using(axis=0)
    assert (rule.name, rule.parameters) == ("sliding", {"distance": 1, "axis": -1})
    assert (other.name, other.traced().wiring.reach) == ("sliding,distance=3,axis=0", (3, 0))
    assert_array_equal(other(cells), np.roll(cells, 3, 0))
    assert_array_equal(other(cells, axis=1), np.roll(cells, 3, 1))


def test_an_unknown_parameter_and_one_with_no_value():
    with pytest.raises(ValueError, match=r"no parameter 'distanse' .* mean distance"):
        gpuca.rule(sliding).using(distanse=2)
    with pytest.raises(gpuca.TraceError, match=r"no t: give that a default"):
        gpuca.rule(lambda cells, t: cells).traced()


def test_a_row_has_one_axis_unless_the_function_needs_two():
    assert gpuca.rule(sliding).using(axis=0).traced(row=True).wiring.reach == (0, 1)
    assert gpuca.rule(sliding).using(axis=1).traced(row=True).wiring.reach == (0, 1)
    assert gpuca.rule(sliding).using(axis=-2).traced(row=True).wiring.reach == (1, 0)


def test_life_in_numpy_gets_lifes_own_kernel():
    @gpuca.rule
    def life(cells):
        block = gpuca.convolve(cells, np.ones((3, 3)))
        return (block == 3) | (block - cells == 3)

    assert life.traced().kernel == parse_rule("Life").rule.kernel


@pytest.mark.parametrize("rule", [ising.using(temperature=3), gpuca.rule(sliding)], ids=repr)
def test_a_rule_can_be_sent_to_another_process(rule):
    assert pickle.loads(pickle.dumps(rule)) == rule
