"""The three ways in which Larger than Life adds up a neighbourhood.

Squares, diamonds and circles have formulas in the shader. Any other is a traced circuit if it is
small, and otherwise a table of its stretches.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gpuca.circuits.circuit import Circuit, Wire, Wires, any_of, choose
from gpuca.circuits.numbers import Number
from gpuca.circuits.tables import Table
from gpuca.rules.kernel import Kernel, Slide, decay_defines
from gpuca.rules.moore import next_generation
from gpuca.rules.neighbourhoods import Neighbourhood
from gpuca.rules.traced_kernel import traced_kernel
from gpuca.tracing.wiring import FURTHEST, Wiring, inputs_for

Verdict = Callable[[Wires, Wire, int], Wire]
"""Where cells live next, from a sum's digits, the live cells, and what 0 stands for in the sum."""

ROUND = "MNC2"
TRACED_TERMS, TRACED_KEEPS = 200, 64
"""A circuit that adds up more, or keeps more words, is slow to compile and outgrows registers."""
WEIGHT_DIGITS = 4
"""Of a state's weight."""


def small_circuit(near: Neighbourhood, states: int, lives: Verdict) -> Kernel | None:
    if near.shape in ROUND or near.reach > FURTHEST:
        return None
    digits = sum(int(weight).bit_count() for weight in near.weights.flat)
    heaviest = max(near.state_weights, default=1)
    if digits * heaviest.bit_length() * (1 + near.triangular) > TRACED_TERMS:
        return None
    kernel = traced_kernel(wiring_for(near, states, lives))
    return kernel if kernel.keeps <= TRACED_KEEPS else None


def wide_kernel(near: Neighbourhood, states: int, lives: Verdict) -> Kernel:
    floor, most = near.extremes
    digits = max(1, (most - floor).bit_length())
    defines = decay_defines(states) | {
        "FLOOR": floor,
        "COUNT_DIGITS": digits,
        "STEP": near.step,
        "TRIANGULAR": near.triangular,
    }
    verdict = Circuit.of(lambda count, alive: lives(count, alive, floor), count=digits)
    common = Kernel("rule_larger.glsl", 40 * digits + verdict.gates, defines, {"lives": verdict})
    return (with_formula if near.shape in ROUND else with_stretches)(common, near, states)


def block_cells(states: int) -> int:
    """The more states, the fewer cells a texel has."""
    return 128 if states == 2 else 64 if states <= 4 else 32


def with_formula(common: Kernel, near: Neighbourhood, states: int) -> Kernel:
    rows, planes = 2 * near.range + 1, (states - 1).bit_length()
    row_turns = 1 + near.range // block_cells(states)  # a row is read two texels a turn
    defines = {
        "COUNTING": "rule_larger_round.glsl",
        "RANGE": near.range,
        "SQUARE": near.shape == "M",
        "DIAMOND": near.shape == "N",
        "RADIUS_SQUARED": near.range * (near.range + (near.shape == "C")),
        "RISE_DIGITS": rows.bit_length() + 1,
    }
    return replace(
        common,
        gates=common.gates + rows * (40 + 20 * row_turns * planes),
        defines={**common.defines, **defines},
        slide=Slide(rows * row_turns, 2 * row_turns + 1) if near.shape == "M" else None,
    )


def with_stretches(common: Kernel, near: Neighbourhood, states: int) -> Kernel:
    """Weighted states are counted a binary digit at a time, so a stretch is listed for each."""
    heaviest, planes = max(near.state_weights, default=1), (states - 1).bit_length()
    rows = [
        (down, west - near.step, east, weight << place, place)
        for down, west, east, weight in near.stretches()
        for place in range(heaviest.bit_length())
    ]
    down, before, east, weight, place = np.array(rows or [(0,) * 5], np.int64).T
    where = down & 1023 | (before & 1023) << 10 | (east & 1023) << 20 | place << 30
    rise_digits = int(abs(weight).sum()).bit_length() + 1
    defines = {
        "COUNTING": "rule_larger_stretches.glsl",
        "STRETCHES": len(where),
        "WEIGHTED": bool((weight != 1).any()),
        "WEIGHTED_STATES": bool(near.state_weights),
        "SQUARE": False,
        "RISE_DIGITS": rise_digits,
    }
    circuits = dict(common.circuits)
    if near.state_weights:

        def counted(cell: Wires, chosen: Wires) -> Wire:
            digits = weight_of(cell, near).digits(WEIGHT_DIGITS)
            return any_of(digit & mask for digit, mask in zip(digits, chosen, strict=True))

        circuits["counted"] = Circuit.of(counted, cell=planes, chosen=WEIGHT_DIGITS)
    blocks = int((2 + (east - before) // block_cells(states)).sum())
    reading = 10 * planes + sum(circuits[name].gates for name in circuits.keys() - {"lives"})
    gates = common.gates + len(where) * (20 + 6 * rise_digits) + blocks * reading
    return replace(
        common,
        gates=gates * (1 + near.triangular),
        defines={**common.defines, **defines},
        circuits=circuits,
        table=np.stack([where, weight], axis=1).astype(np.uint32).ravel(),
    )


def weight_of(cells: Wires, near: Neighbourhood) -> Number:
    state = Number.spelled(cells).within(0, len(near.state_weights) - 1)
    return Table((state,), np.array(near.state_weights)).number()


def wiring_for(near: Neighbourhood, states: int, lives: Verdict) -> Wiring:
    inputs = inputs_for(states)

    def next_alive(alive: Wire) -> Wire:
        each = weight_of(inputs["cells"], near) if near.state_weights else Number.spelled([alive])

        def verdict(down: int) -> Wire:
            terms = (
                (wire.moved(down * (near.range - y), near.reach - x), int(weight) * worth)
                for (y, x), weight in np.ndenumerate(near.weights)
                for wire, worth in each.terms
            )
            total = Number.sum(terms, each.constant * int(near.weights.sum()))
            above = total - Number.always(total.least)
            return lives(above.digits(above.width), alive, total.least)

        if near.triangular:
            return choose(inputs["x"][0] ^ inputs["y"][0], verdict(-1), verdict(1))
        return verdict(1)

    planes = next_generation(inputs["cells"], states, next_alive)
    return Wiring(states, Circuit.between(inputs, planes))
