"""A traced rule's circuit as plain data, for files. docs/files.md has the format."""

from typing import Any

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


def wiring_from(fields: dict[str, Any]) -> Wiring:
    """Nothing but checked numbers gets from here to a shader."""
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
    circuit = Circuit.between(inputs, result := [*map(wire, fields["result"])])
    wiring = Wiring(states, circuit, odds, bool(fields["rows_only"]))
    within_limits = circuit.gates <= MOST_GATES and max(wiring.reach) <= FURTHEST
    if len(result) != len(inputs["cells"]) or len(odds) > MOST_ODDS or not within_limits:
        raise ValueError("its circuit is not one that gpuca makes")
    if len(wiring.used.get("wins", ())) != len(odds):
        raise ValueError("its circuit does not use all of its odds")
    return wiring
