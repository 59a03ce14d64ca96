"""A proof may be lost, but is never false."""

import operator
import random

import numpy as np
import pytest

from gpuca.circuits import proofs
from gpuca.circuits.circuit import Circuit, all_of, fresh
from tests.support import digits

pytestmark = pytest.mark.no_device


def random_circuit(seed):
    choice = random.Random(seed).choice
    wires = [*(inputs := fresh(6))]
    for _ in range(25):
        sign = choice([operator.and_, operator.or_, operator.xor, lambda a, b: a & ~b])
        wires.append(sign(choice(wires), choice(wires)))
    return Circuit.between({"bits": inputs}, all_of(wires[-3:]))


@pytest.mark.parametrize("limit", [{}, {"GATE_STEPS": 6}, {"ALL_STEPS": 60}], ids=str)
def test_on_random_circuits(monkeypatch, limit):
    for name, value in limit.items():
        monkeypatch.setattr(proofs, name, value)
    circuits = [*map(random_circuit, range(200))]
    true = np.array([not circuit(digits(range(64), 6)).any() for circuit in circuits])
    proved = np.array([proofs.is_never_set(circuit(fresh(6))) for circuit in circuits])
    assert proved.any() and not (proved & ~true).any()
    assert (true & ~proved).any() == bool(limit)


def test_a_wire_and_its_neighbour_are_different_inputs():
    a, b = fresh(2)
    assert not proofs.is_never_set(a & ~a.moved(0, 1))
    assert proofs.is_never_set((a & b.moved(1, 0)).moved(0, 1) & ~b.moved(1, 1))
