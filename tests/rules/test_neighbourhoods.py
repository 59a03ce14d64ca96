"""The neighbourhoods of HROT."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gpuca import reference
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import parse_rule
from gpuca.rules.grids import Grid
from gpuca.rules.larger_kernels import wiring_for
from gpuca.rules.neighbourhoods import SHAPES, Neighbourhood
from tests.support import assert_as_in_golly_5, digits, mixture, number

pytestmark = pytest.mark.no_device

IN_GOLLY_5 = {
    "R3,C2,S8-14,B9-12,N2": 0xC7BFDDB5,
    "R3,C2,S6-12,B8-10,NB": 0xA008FECA,
    "R3,C3,S6-12,B7-10,ND": 0x8CDD9352,
    "R3,C2,S3-5,B4-5,N+": 0xCBD6A9D2,
    "R3,C2,S3-5,B4-5,NX": 0xF420AB24,
    "R3,C2,S6-12,B8-10,N*": 0x93AE0E4A,
    "R3,C0,M1,S6..12,B8..10,N#": 0x71FF0675,
    "R3,C2,S9-17,B12-15,NH": 0x5AC660BF,
    "R3,C2,S4-8,B6-7,NA": 0xA8AD201C,
    "R3,C2,S2-4,B3,N3": 0xFD4CD506,
    "R2,C2,S9-17,B12-15,NL:T90,80": 0x583BE4A7,
    "R2,C0,M1,S20..40,B24..33,NG": 0xB6E8FED2,
    "R2,C2,S2-5,B3-4,N@03ddefH": 0x5B8C3419,
    "R2,C2,S2-4,B3,N@03a760L:P90,80": 0xA2377C74,
    "R1,C2,S0-6,B4-7,NW1a37291b5": 0xC16A6FEC,
    "R1,C2,S9-30,B16-26,NW0810080a850a081008": 0xEE7DE5DC,
    "R1,C4,S9-30,B16-26,NW123401321,031aL:T90,80": 0x7D105A77,
    "R2,C2,S6-12,B0-7": 0x1BA695A2,
    "R2,C2,S7-18,B0-6,NH:P90,80": 0xF1CD143D,
    "R2,C2,S2-4,B0,3,N+:P90,80": 0xDD0E053E,
}


@pytest.mark.parametrize("rule", IN_GOLLY_5)
def test_the_reference_agrees_with_golly_5(rule):
    assert_as_in_golly_5(rule, IN_GOLLY_5[rule])


@pytest.mark.parametrize("text", IN_GOLLY_5)
def test_the_circuit_follows_the_reference(text):
    rule, cells = parse_rule(text).rule, mixture(text, 40, 30)
    circuit = wiring_for(rule.neighbourhood, rule.state_count, rule._lives).circuit
    y, x = np.indices(cells.shape)
    given = {"cells": cells, "x": x, "y": y}
    later = circuit(*(digits(given.get(name, 0 * x), width) for name, width in circuit.inputs))
    assert_array_equal(number(later), reference.run(cells, Dynamics(rule, Grid("T")), 1))


@pytest.mark.parametrize("reach", [1, 2, 7, 20])
def test_stretches_add_up_to_the_weights(reach):
    listed = np.random.default_rng(reach).bytes((2 * reach + 1) ** 2).hex()
    for shape in [*SHAPES, "W" + listed, "@" + listed[: reach * (reach + 1)]]:
        near = Neighbourhood.named(reach, shape)
        total = np.zeros_like(near.weights)
        for down, west, east, weight in near.stretches():
            total[near.range + down, near.reach + west : near.reach + east + 1 : near.step] += (
                weight
            )
        assert_array_equal(total, near.weights, shape)
