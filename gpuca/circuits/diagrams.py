"""A circuit for a truth table of any size, from its binary decision diagram."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from gpuca.circuits.circuit import ALL, NONE, Circuit, Wire, Wires, choose

Bools = NDArray[np.bool_]


def diagram(
    inputs: Wires, table: Bools, orders: Iterable[Sequence[int]], occurs: Bools | None = None
) -> Wire:
    """`table` has an axis of two for each input. It splits on them in the best of the `orders`.

    Where `occurs` is false, the result may be anything.
    """

    def in_order(order: Sequence[int]) -> Circuit:
        whole = table.transpose(order)
        if occurs is not None:
            whole = filled_in(whole, occurs.transpose(order))
        return Circuit.of(
            lambda bits: split_in_turn([bits[i] for i in order], whole), bits=len(inputs)
        )

    result: Wire = min(map(in_order, orders), key=lambda circuit: circuit.gates)(inputs)
    return result


def filled_in(table: Bools, occurs: Bools) -> Bools:
    """With entries that cannot occur chosen so that halves are alike, and need no split."""
    if occurs.all() or not occurs.any():
        return table
    if ((table[0] != table[1]) & occurs[0] & occurs[1]).any():
        return np.stack([filled_in(*half) for half in zip(table, occurs, strict=True)])
    both = filled_in(np.where(occurs[0], table[0], table[1]), occurs[0] | occurs[1])
    return np.stack([both, both])


def split_in_turn(inputs: Wires, table: Bools) -> Wire:
    known: dict[bytes, Wire] = {}

    def wire_for(part: Bools) -> Wire:
        if not part.any() or part.all():
            return ALL if part.any() else NONE
        if part.tobytes() not in known:
            wire = split(inputs[-part.ndim], part[0], part[1])
            known[part.tobytes()], known[(~part).tobytes()] = wire, ~wire
        return known[part.tobytes()]

    def split(bit: Wire, low: Bools, high: Bools) -> Wire:
        if (low == high).all():
            return wire_for(low)
        if not (low & ~high).any():
            return wire_for(low) | bit & wire_for(high)
        if not (high & ~low).any():
            return wire_for(high) | ~bit & wire_for(low)
        if (low != high).all() or (low ^ high).tobytes() in known:
            return wire_for(low) ^ bit & wire_for(low ^ high)
        return choose(bit, wire_for(high), wire_for(low))

    return wire_for(table)
