"""A traced rule's circuit as plain data, for files. docs/files.md has the format."""

from typing import Any

import numpy as np

from gpuca.base.arguments import one_of, whole_number
from gpuca.circuits.circuit import ALL, MOVE, NONE, OPERATIONS, Circuit
from gpuca.tracing.wiring import (
    FURTHEST,
    MOST_GATES,
    MOST_ODDS,
    MOST_TOSSES,
    SURE,
    Odds,
    Wiring,
    inputs_for,
    tried,
)


def stored(wiring: Wiring) -> dict[str, Any]:
    return {
        "states": wiring.states,
        "gates": [
            [sign, *sources, *(offset if sign == MOVE else ())]
            for sign, sources, offset in wiring.circuit.nodes
        ],
        "result": wiring.circuit.result,
        "odds": wiring.odds,
        "rows_only": wiring.rows_only,
    }


def wiring_from(fields: Any) -> Wiring:
    """Nothing but checked numbers gets from here to a shader. Any fault is a ValueError."""
    try:
        wiring = rewired(fields)
    except (KeyError, TypeError, IndexError) as error:
        raise ValueError(f"its circuit is damaged ({type(error).__name__}: {error})") from None
    circuit, odds = wiring.circuit, len(wiring.odds)
    longest_move = max((abs(n) for node in circuit.nodes for n in node.offset), default=0)
    if (
        circuit.gates > MOST_GATES
        or max(wiring.reach) > FURTHEST
        or longest_move > 2 * FURTHEST
        or not len(wiring.used.get("wins", ())) == odds <= MOST_ODDS
        or leaves_its_states(wiring)
    ):
        raise ValueError("its circuit is not one that gpuca makes")
    return wiring


def rewired(fields: Any) -> Wiring:
    states = whole_number("states", fields["states"], 2, 256)
    odds = tuple(
        Odds(whole_number("a toss", toss, 0, MOST_TOSSES - 1), whole_number("odds", at, 0, SURE))
        for toss, at in fields["odds"]
    )
    inputs = inputs_for(states, len(odds))
    wires = [NONE, ALL, *(wire for some in inputs.values() for wire in some)]

    def wire(number: object) -> Any:
        return wires[whole_number("a wire", number, 0, len(wires) - 1)]

    for sign, *rest in fields["gates"]:
        if one_of("gate", sign, [*OPERATIONS, MOVE]) == MOVE:
            offset = (whole_number("a move", n, -2 * FURTHEST, 2 * FURTHEST) for n in rest[1:])
            wires.append(wire(rest[0]).moved(*offset))
        else:
            wires.append(OPERATIONS[sign](*map(wire, rest)))
    result = [*map(wire, fields["result"])]
    if len(result) != len(inputs["cells"]):
        raise ValueError(f"{states} states need {len(inputs['cells'])} planes, not {len(result)}")
    return Wiring(states, Circuit.between(inputs, result), odds, bool(fields["rows_only"]))


def leaves_its_states(wiring: Wiring) -> bool:
    """On a trial. A proof would fail for some sound circuits, as a file does not hold ranges."""
    planes = tried(wiring.circuit, wiring.states)
    return bool(np.any(sum(plane << place for place, plane in enumerate(planes)) >= wiring.states))
