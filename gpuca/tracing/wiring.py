"""The circuit of a traced rule, and what can be read off it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gpuca.circuits.circuit import (
    NONE,
    Circuit,
    Offset,
    Wires,
    any_of,
    fresh,
    inputs_behind,
    reach_of,
)
from gpuca.circuits.maybes import UNKNOWN, known

COINS, MOST_TOSSES = 32, 16
"""Each call of `rng` is a toss, which gives every cell that many coins."""
SURE = 1 << COINS
MOST_ODDS = 24
"""Any more are compared with the coins by gates."""
COORDINATE_DIGITS, GENERATION_DIGITS = 23, 60
FURTHEST = 8
"""How many cells away, along each axis, a cell can have an effect."""
MOST_GATES = 20_000
TRIAL = 24, 256


class Odds(NamedTuple):
    toss: int
    threshold: int
    """A cell wins if its coins spell less."""


def inputs_for(states: int, odds: int = 0) -> dict[str, Wires]:
    """Coordinates are in two's complement, as those past a dead edge can be negative."""
    return {
        "cells": fresh((states - 1).bit_length()),
        "x": fresh(COORDINATE_DIGITS),
        "y": fresh(COORDINATE_DIGITS),
        "generation": fresh(GENERATION_DIGITS),
        "coins": fresh(COINS * MOST_TOSSES),
        "wins": fresh(odds),
    }


def tried(circuit: Circuit, states: int) -> Any:
    """What a circuit on `inputs_for` gives for random cells, from nearly all 0 to all the last."""
    random, skews = np.random.default_rng(0), np.geomspace(2**-10, 2**10, TRIAL[1])
    cells = (random.random(TRIAL) ** skews * states).astype(int).clip(0, states - 1)
    others = {"coins": random.random(TRIAL) < 0.5, "wins": random.random(TRIAL) < 0.5}
    (_, planes), *inputs = circuit.inputs
    return circuit(
        [cells >> place & 1 == 1 for place in range(planes or 0)],
        *([others.get(name, np.zeros((1, 1), bool))] * (width or 0) for name, width in inputs),
    )


@dataclass(frozen=True)
class Wiring:
    states: int
    circuit: Circuit
    """From `inputs_for` to the planes of the next generation."""
    odds: tuple[Odds, ...] = ()
    """One for each of its `wins`."""
    rows_only: bool = False

    @classmethod
    def of(cls, states: int, function: Callable[[Wires], Wires]) -> "Wiring":
        """For a rule that is written on wires, from one generation's planes to the next's."""
        inputs = inputs_for(states)
        return cls(states, Circuit.between(inputs, function(inputs["cells"])))

    @cached_property
    def _wires(self) -> tuple[dict[str, Wires], Wires]:
        inputs = inputs_for(self.states, len(self.odds))
        return inputs, self.circuit(*inputs.values())

    @cached_property
    def used(self) -> dict[str, list[int]]:
        """The places of the wires that matter, in each input that has any."""
        inputs, behind = self._wires[0], inputs_behind(self._wires[1])
        places = {n: [i for i, w in enumerate(wires) if w in behind] for n, wires in inputs.items()}
        return {name: found for name, found in places.items() if found}

    @cached_property
    def reach(self) -> Offset:
        return reach_of(self._wires[1])

    @cached_property
    def stirs_empty_space(self) -> bool:
        inputs = self._wires[0]
        later = self.circuit(*{**inputs, "cells": [NONE] * len(inputs["cells"])}.values())
        return any_of(later) is not NONE

    @cached_property
    def restless(self) -> Circuit:
        """Of one plane, set where a cell may change, whatever the luck and the generation."""
        inputs = self._wires[0]
        maybes = {
            name: [known(wire) if name in ("cells", "x", "y") else UNKNOWN for wire in wires]
            for name, wires in inputs.items()
        }
        pairs = zip(maybes["cells"], self.circuit(*maybes.values()), strict=True)
        return Circuit.between(inputs, [any_of((now ^ later).possibly for now, later in pairs)])
