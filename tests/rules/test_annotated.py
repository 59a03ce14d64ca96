"""History, Super and Investigator."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.rules.annotated import Cells
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import parse_rule
from gpuca.rules.grids import Grid
from gpuca.tracing.wiring import Wiring
from tests.support import assert_as_in_golly_5, assert_follows_reference, digits, mixture, number

IN_GOLLY_5 = {
    "B2-a/S12History": 0x853CA0A5,
    "LifeHHistory": 0x74D18E74,
    "B0123478/S01234678History:P90,80": 0xE44DE471,
    "LifeSuper": 0x3948414B,
    "B2/S34HSuper:T90,80": 0x26106574,
    "B13/S012VSuper": 0x10EA01F7,
    "LifeInvestigator": 0xA4E8544C,
    "B013/S024VInvestigator": 0x0FCCA239,
    "MAPFhYBaAInvestigator": 0xF2D417A5,
}


@pytest.mark.no_device
@pytest.mark.parametrize("rule", IN_GOLLY_5)
def test_the_reference_agrees_with_golly_5(rule):
    assert_as_in_golly_5(rule, IN_GOLLY_5[rule])


@pytest.mark.no_device
@pytest.mark.parametrize("suffix", ["History", "Super", "Investigator"])
@pytest.mark.parametrize("base", ["Life", "B2o3/S2m34H", "B013/S024V", "B1e2-a4/S1c25"])
def test_the_circuit_follows_the_reference(base, suffix):
    """Each patch has a few states of its own, so that neighbours often agree."""
    rule, random = parse_rule(base + suffix).rule, np.random.default_rng(0)
    count, (y, x) = len(rule.states), np.indices((300, 300))
    few = random.integers(count, size=(50, 50, 5), dtype=np.uint8) * np.uint8([0, 0, 1, 1, 1])
    cells = few[y // 6, x // 6, random.integers(5, size=y.shape)]
    circuit = Wiring.of(count, lambda p: rule.next_cells(Cells(p, count, rule.running))).circuit
    planes, *unused = (width for _, width in circuit.inputs)
    later = circuit(digits(cells, planes), *(np.zeros((width, 1, 1), bool) for width in unused))
    assert_array_equal(number(later), reference.run(cells, Dynamics(rule, Grid("T")), 1))


@pytest.mark.parametrize(
    ("rule", "boundary"),
    [
        ("B36/S125History", "torus"),
        ("B013/S024VHistory", "dead"),
        ("LifeSuper", "infinite"),
        ("B2/S34HInvestigator", "klein"),
    ],
)
def test_worlds_follow_the_reference(device, path, rule, boundary):
    with device.tuned(depths=(1,)):
        world = gpuca.Life(mixture(rule, 131, 40), rule, boundary, path=path)
        assert_follows_reference(world, [1, 6])


@pytest.mark.parametrize("boundary", ["torus", "infinite"])
def test_a_plain_world_has_the_future_of_the_live_cells(boundary):
    cells = mixture("LifeSuper", 70, 50)
    cells[cells == 6] = 0
    world = gpuca.Life(cells, "LifeSuper", boundary)
    cells, origin = reference.run_unbounded(cells, (0, 0), world.dynamics, 3)
    plain = world.plain()
    plain.step(3)
    assert (plain.rule, plain.boundary) == ("B3/S23", boundary)
    assert_array_equal(plain.to_numpy((*origin, *cells.shape[::-1])), cells % 2)


@pytest.mark.parametrize(
    ("rule", "plain", "cells"),
    [
        ("LifeSuper", "B3/S23", "ob2o"),
        ("B2/S34HInvestigator", "B2/S34H", "o"),
        ("B0123478/S01234678History:T8,8", "B0123478/S01234678:T8,8", "ob2o"),
        ("/2/7", "/2/7", "ABCEF"),
    ],
)
def test_a_plain_pattern_keeps_its_place_and_its_notes(run, rule, plain, cells):
    heading = "#CXRLE Pos=-3,1 Gen=7\n#N row\n"
    Path("in.rle").write_text(f"{heading}x = 5, y = 1, rule = {rule}\nABCEF!")
    run("in.rle --plain --steps 0 -o out.rle")
    wanted = gpuca.load(f"{heading}x = 0, y = 0, rule = {plain}\n{cells}!").to_rle()
    assert Path("out.rle").read_text() == gpuca.load("in.rle").plain().to_rle() == wanted


def test_a_world_with_no_live_cells_has_an_empty_plain_one():
    for cells in ([[0]], [[2]]):
        assert gpuca.Life(cells, "LifeHistory", "infinite").plain().to_numpy().shape == (0, 0)
