"""What cannot be traced gets the user's line and what to write instead, and never other cells."""

import math
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

import gpuca
from gpuca.tracing.clock import MOST_BRANCHES
from gpuca.tracing.wiring import FURTHEST, MOST_GATES, MOST_ODDS, MOST_TOSSES
from tests.tracing.support import assert_means_what_numpy_means, traced

pytestmark = pytest.mark.no_device

FILE = """\
def helper(cells, rng, generation, x, y):
    new = cells.copy()
    {}
    return new

def mine(cells, rng, generation, x, y):
    return helper(cells, rng, generation, x, y)
"""
KNOWN = {"np": np, "gpuca": gpuca, "math": math, "random": random, "own": np.random.default_rng(0)}


def traced_line(line, states=3):
    Path("mine.py").write_text(FILE.format(line))
    return traced(runpy.run_path("mine.py", KNOWN)["mine"], states)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("if cells > 0: new += 1", "np.where"),
        ("new = (cells > 0) and (cells < 2)", "&"),
        ("new = 0 < cells < 2", "&"),
        ("new = max(cells, 1)", "np.maximum"),
        ("new = cells in (1, 2)", "np.isin"),
        ("new = cells > cells.mean()", "whole grid"),
        ("new = cells * (np.sum(cells) > 9)", "whole grid"),
        ("new = cells * cells.any(axis=0)", "whole grid"),
        ("new = np.add.reduce(cells)", "whole grid"),
        ("new = np.maximum.accumulate(cells)", "whole grid"),
        ("new = np.count_nonzero(cells)", "whole grid"),
        ("new = np.sum([cells, cells])", "axis=0"),
        ("new = np.isin(cells, np.roll(cells, 1, 0))", "whole grid"),
        ("new = np.polyval(cells, 0)", "whole grid"),
        ("new = np.vectorize(max, excluded=[0])(cells, 1)", "whole grid"),
        ("new = np.isin(element=cells, test_elements=[1])", "by position"),
        ("new = sum(cells)", "np.roll"),
        ("new = np.cumsum(cells, 0)", "np.roll"),
        ("new = np.fft.fft2(cells)", "gpuca.convolve"),
        ("new = np.flipud(cells)", "np.roll"),
        ("new = cells.T", "np.roll"),
        ("new = cells @ cells", "one value for each cell"),
        ("new = np.lib.stride_tricks.sliding_window_view(cells, (3, 3))", "gpuca.convolve"),
        ("from PIL import Image; Image.fromarray(np.require(cells))", "scipy.*gpuca.convolve"),
        ("new[0, 0] = 1", "x and y"),
        ("new[0] = 1", "x and y"),
        ("new = cells[y, x]", "np.roll"),
        ("new[1:-1, 1:-1] = 1", 'np.pad.*boundary="dead"'),
        ("new = cells[1:]", "np.roll"),
        ("new = cells[::-1]", "np.roll"),
        ("new = cells[:5]", "np.roll"),
        ("new = np.pad(cells, 1)", 'mode="wrap".*boundary="dead"'),
        ("new = np.pad(cells, 1, 'wrap') + cells", "slice the padding off"),
        ("new = np.pad(cells, 1, 'wrap')", "slice the padding off"),
        ("new = np.roll(np.pad(cells, 1, 'wrap'), 1, 0)", "slice the padding off"),
        ("new = np.pad(cells, 1, 'wrap')[3:, 2:]", "leaves some"),
        ("p = np.pad(cells, 1, 'wrap'); p[1:-1, 1:-1] = 0", "np.roll"),
        ("p = np.pad(cells, 1, 'wrap'); new = p[2:, 2:]; new += 1", r"\.copy\(\)"),
        ("new = cells.view(np.int8); cells[:] = 0; new = new + 0", r"\.copy\(\)"),
        ("new = cells.view(bool)", "astype"),
        ("new = cells.view(np.uint16)", "astype"),
        ("new[cells > 0] = cells[cells > 1]", "np.where"),
        ("new[cells > 0] = cells", "np.where"),
        ("new = cells[cells > 0]", "np.where"),
        ("new = np.roll(cells[cells > 0], 1)", "np.where"),
        ("for i in range(cells.shape[0]): pass", "whole arrays"),
        ("new = x < cells.shape[1] // 2", "world's size"),
        ("new = x == cells.shape[1] - 1", "world's size"),
        ("new = cells * len(cells)", "world's size"),
        ("new = np.zeros(cells.shape[::-1])", "world's size"),
        ("new = cells + np.ones((5, 5), int)", "x and y"),
        ("new = np.ones((5, 5), int); new += cells", "x and y"),
        ("new = np.ones((5, 5), int); new[cells > 0] = 2", "np.zeros_like"),
        ("new = [0, 2, 1][cells]", r"np.array\(list\)"),
        ("new = {0: 1, 1: 2, 2: 0}[cells]", "np.vectorize"),
        ("new = math.sqrt(cells)", "np.exp for math.exp"),
        ("new = np.roll(cells, cells, 0)", "one number"),
        ("new = np.uint8(cells)", "astype"),
        ("new = np.add(cells, 0, dtype=int)", "astype"),
        ("new = np.array([0, 1])[cells]", "from 0 to 2, and there are 2 entries"),
        ("new = np.arange(3)[cells / 1]", r"astype\(int\)"),
        ("new = np.eye(3)[cells]", "an index for each"),
        ("new = np.choose(cells, [0, 1])", "2 entries"),
        ("new = np.stack([cells, cells], axis=-1)", "axis 0"),
        ("new = np.stack([cells, cells])[cells]", "np.choose"),
        ("new = np.stack([cells, cells]).cumsum(0)", "each array"),
        ("new = np.roll(np.stack([cells, cells]), 1, 1)", "each array"),
        ("new = cells * 1j", "real numbers"),
        ("new = np.sin(x)", "narrow it"),
        ("new = np.random.rand(*cells.shape) < 0.5", "parameter rng"),
        ("new = np.random.default_rng(1).random(cells.shape) < 0.5", "parameter rng"),
        ("new = own.random(cells.shape) < 0.5", "parameter rng"),
        ("new = cells * (random.random() < 0.5)", "parameter rng"),
        ("from random import random; new = cells * (random() < 0.5)", "parameter rng"),
        ("from numpy.random import default_rng; default_rng().random()", "parameter rng"),
        ("new = cells * (rng.random() < 0.5)", "cells.shape"),
        ("new = rng.random((4, 4)) < 0.5", "cells.shape"),
        ("new = rng.normal(size=cells.shape) > 0", "rng.random"),
        ("new = rng.random(cells.shape) * 3", "rng.integers"),
        ("new = rng.uniform(0, 3, cells.shape) < 1", "rng.integers"),
        ("new = rng.random(cells.shape) < rng.random(cells.shape)", "compared with odds"),
        ("new = np.where(cells, rng.random(cells.shape), 0) < 0.5", "compared with odds"),
        ("new = np.roll(rng.random(cells.shape), 1, 0) < 0.5", "compared with odds"),
        ("new = rng.integers(0, cells + 1, cells.shape)", "one number"),
        ("new = rng.choice([0, 1], cells.shape, p=[0.5, 0.6])", "add up to 1"),
        ("new = rng.choice([0, 1], cells.shape, replace=False)", "puts each back"),
        ("new = rng.random(cells.shape) < 1 / (generation + 1)", "generation % 4"),
        ("new = np.roll(cells, generation, 0)", "generation % 4"),
        ("new = cells * (np.sin(generation) > 0)", "generation % 4"),
        ("new = cells + generation", "generation % 4"),
        ("new = cells + 1", "from 1 to 3, and the states are 0 to 2"),
        ("new -= 1", "from 0 to 255"),
        ("new = cells.astype(int) - 1", "from -1 to 1"),
        ("new[(x == 1_000_000) & (generation == 10**9)] = 3", "more states"),
        ("new[rng.random(cells.shape) < 1e-9] = 3", "more states"),
        ("new = cells / 2", r"astype\(int\)"),
        ("new = cells + 300", "OverflowError"),
        ("new = cels", "NameError"),
        ("new = gpuca.convolve(cells, np.ones((2, 2)))", "odd sides"),
    ],
)  # fmt: skip
def test_the_error_has_the_line_and_what_to_write(line, advice):
    with pytest.raises(gpuca.TraceError, match=f"^mine.py, line 3: .*{advice}") as caught:
        traced_line(line)
    assert str(caught.value).splitlines()[1:] == [f"    {line}"]


@pytest.mark.parametrize("result", ["None", "1", "[cells, cells]", "np.stack([cells])"])
def test_a_rule_returns_an_array(result):
    with pytest.raises(gpuca.TraceError, match=r"line 6: a rule must return an array"):
        traced_line(f"return {result}")


@pytest.mark.parametrize(
    "line",
    [
        "new = np.where(cells < 2, cells + 1, 0)",
        "new[cells > 0] -= 1",
        "new = cells - (cells > 0) + (np.roll(cells, 1, 0) == 1) * (cells < 2)",
        "new[cells < 2] = np.array([2, 1])[cells[cells < 2]]",
        "u = rng.random(cells.shape); new = 1 + (u < 0.6).astype(int) - 2 * (u < 0.2) - (u > 0.7)",
        "new = cells % 2 + (generation % 2 == 0) + (generation % 4 == 1)",
    ],
)
def test_a_result_stays_in_the_states_though_its_parts_ranges_do_not_show_it(line):
    assert_means_what_numpy_means(traced_line(line))


@pytest.mark.parametrize(
    ("line", "states"),
    [
        ("c = cells.astype(int); new = c + (np.roll(c, 1, 0) - c) // 4", 256),
        ("f = np.minimum(new, 199 - np.roll(new, -1, 1)); new = new - f + np.roll(f, 1, 1)", 200),
    ],
)  # fmt: skip
def test_flows_between_cells_of_many_states_stay_in_them(line, states):
    assert_means_what_numpy_means(traced_line(line, states))
    with pytest.raises(gpuca.TraceError, match="more states"):
        traced_line(f"{line}; new = new + (x == 77).astype(int)", states)  # which no trial shows


def test_a_function_that_fails_only_on_real_arrays_is_refused():
    with pytest.raises(gpuca.TraceError, match=r"line 6: on real arrays .* ZeroDivisionError"):
        traced_line("new = cells * (generation // 0)")


def sum_of(form, count):
    return f"new = sum({form} for n in range({count})) % 3"


@pytest.mark.parametrize(
    ("line", "most", "message"),
    [
        ("new = np.roll(cells, {}, 0)".format, FURTHEST, "reaches 9 cells"),
        ("new = np.roll(np.roll(cells, -5, 1) ^ cells, 5 - {}, 1) % 3".format, 8, "reaches 9"),
        ("new = np.pad(cells, [(0, 0), (0, {0})], 'wrap')[:, {0}:]".format, 8, "reaches 9"),
        ("new = gpuca.convolve(cells, [[1]] * (2 * {} + 1)) % 3".format, 8, "reaches 9"),
        (lambda n: sum_of("rng.random(cells.shape) < 0.5", n), MOST_TOSSES, "at most 16 times"),
        ("new = rng.integers({}, size=cells.shape) % 3".format, 65536, "1 to 65,536"),
        ("new = np.sqrt(x % 2 ** {}) > 5".format, 16, "17 bits, where 16"),
        ("new = np.roll(cells, int(generation % {}) > 2, 0)".format, MOST_BRANCHES, "many"),
        (lambda n: sum_of("(generation >> n & 1) * (cells > 1)", n), 6, "at most 64 cases"),
    ],
)  # fmt: skip
def test_each_limit_from_both_sides(line, most, message):
    assert_means_what_numpy_means(traced_line(line(most)))
    with pytest.raises(gpuca.TraceError, match=f"line 3: .*{message}"):
        traced_line(line(most + 1))


@pytest.mark.parametrize("count", [MOST_ODDS, MOST_ODDS + 1])
def test_odds_past_the_limit_are_compared_by_gates(count):
    def rule(cells, rng, generation):
        risk = (cells + 1) / (count + 1)
        return np.roll(rng.random(cells.shape) < risk, generation % 2, 0)

    rule = traced(rule, count)
    assert len(rule.wiring.odds) == (count if count <= MOST_ODDS else 0)
    assert_means_what_numpy_means(rule)


def test_the_most_gates():
    def chain(cells, links):
        a, b = cells == 1, np.roll(cells == 1, 1, 1) ^ np.roll(cells == 1, 1, 0)
        a, b = (gpuca.convolve(one, np.ones((3, 3), int)) * np.int64(2**57 - 1) for one in (a, b))
        for link in range(links):
            a, b = b, a + b + link ^ a >> 1
        return b < 0

    assert 0.9 * MOST_GATES < traced(chain, links=36).wiring.circuit.gates <= MOST_GATES
    with pytest.raises(gpuca.TraceError, match="a rule can have 20,000"):
        traced(chain, links=40)


@pytest.mark.parametrize(("states", "fits"), [(1, False), (2, True), (256, True), (257, False)])
def test_the_number_of_states(states, fits):
    if fits:
        assert traced(lambda cells: cells, states).states == tuple(range(states))
    else:
        with pytest.raises(ValueError, match="from 2 to 256"):
            gpuca.rule(states=states)


def test_a_function_that_keeps_something_between_calls_is_refused():
    calls = iter(range(99))
    with pytest.raises(gpuca.TraceError, match="keep anything between calls"):
        traced(lambda cells: np.roll(cells, next(calls), 0))


def test_a_function_that_changes_its_table_is_refused():
    table = np.array([0, 1])

    def swapping(cells):
        table[:] = table[::-1].copy()
        return table[cells]

    with pytest.raises(gpuca.TraceError, match="keep anything between calls"):
        traced(swapping)
