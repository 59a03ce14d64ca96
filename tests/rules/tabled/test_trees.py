from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from benchmarks.golly import bgolly, read_rle, write_rle
from gpuca import reference
from gpuca.formats.tabled.sections import rule_in
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import INFINITE, Grid
from gpuca.rules.tabled import kernels, trees
from gpuca.rules.traced import Traced
from gpuca.verification.cases import random_tree
from tests.rules.tabled.tables import KINDS, random_table

pytestmark = pytest.mark.no_device


def noise(rule, side=40):
    return np.random.default_rng(0).integers(len(rule.states), size=(side, side), dtype=np.uint8)


def one_step(rule):
    return reference.run(noise(rule), Dynamics(rule, Grid("T")), 1)


def assert_golly_agrees(rule):
    Path(f"{rule.name}.rule").write_text(rule.text)
    write_rle(Path("in.rle"), noise(rule), rule.name)
    bgolly(Path("in.rle"), 2, Path("out.rle"), "RuleLoader", rules=Path())
    ours, _ = reference.run_unbounded(noise(rule), (0, 0), Dynamics(rule, INFINITE), 2)
    assert_array_equal(ours, read_rle(Path("out.rle")))


@pytest.mark.parametrize(("shape", "symmetry"), KINDS)
@pytest.mark.parametrize("states", [2, 3, 6])
def test_a_tree_gives_what_its_lines_do_and_they_what_golly_does(shape, symmetry, states):
    few = symmetry == "permute" and shape == "Moore"  # Golly lists every order
    rule = rule_in(random_table(shape, symmetry, states, 4 if few else 25), "Random", "")
    assert (one_step(rule) != noise(rule)).any()
    assert_array_equal(one_step(rule.detached), one_step(rule))
    assert_golly_agrees(rule)


@pytest.mark.parametrize(("states", "neighbours"), [(2, 8), (7, 4), (256, 8)])
def test_a_tree_from_a_file_gives_what_golly_does(states, neighbours):
    assert_golly_agrees(random_tree(states, neighbours))


@pytest.mark.parametrize(("shape", "symmetry"), KINDS[::3])
def test_a_small_trees_circuit_gives_what_its_lines_do(shape, symmetry):
    rule = rule_in(random_table(shape, symmetry, 3, lines=4), "Random", "")
    assert_array_equal(one_step(Traced("", kernels.wiring_of(rule.tree))), one_step(rule))


def test_a_table_is_a_circuit_up_to_so_many_gates(monkeypatch):
    tree = rule_in(random_table("vonNeumann", "rotate4", 4), "Random", "").tree
    gates = kernels.wiring_of(tree).circuit.gates
    for most, shader in (gates, "traced_stage.glsl"), (gates - 1, "rule_tree.glsl"):
        monkeypatch.setattr(kernels, "CIRCUIT_GATES", most)
        assert kernels.kernel_for(kernels.update_for(tree)).shader == shader


def wide_table(line):
    variables = "".join(f"var {name}={{{','.join(map(str, range(256)))}}}\n" for name in "abcdefgh")
    return f"n_states:256\nneighborhood:Moore\nsymmetries:none\n{variables}{line}"


def test_too_many_cases_are_refused_before_any_is_listed():
    with pytest.raises(gpuca.TooLargeError, match=r"big.rule: its lines make 4,294,967,296 cases"):
        rule_in(wide_table("0,a,a,b,b,c,c,d,d,1"), "Big", "big.rule")


def test_the_limit_on_cases_is_exact(monkeypatch):
    table = rule_in(random_table("Moore", "rotate4reflect", 3, 3), "Random", "").transitions
    count = 8 * sum(len([*line.cases()]) for line in table.lines)
    monkeypatch.setattr(trees, "MOST_CASES", count)
    assert trees.tree_of(table).states == 3
    monkeypatch.setattr(trees, "MOST_CASES", count - 1)
    with pytest.raises(gpuca.TooLargeError):
        trees.tree_of(table)


def test_a_tree_that_has_to_remember_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(trees, "MOST_BRANCHES", 3_000_000)
    lines = "0,a,b,c,d,a,e,f,g,1\n0,a,b,c,d,e,b,f,g,2\n0,a,b,c,d,e,f,c,g,3"
    with pytest.raises(gpuca.TooLargeError, match="its tree would pass 3,000,000 branches"):
        rule_in(wide_table(lines), "Big", "big.rule")
