"""A rule tree's kernel: a circuit if that is small, and otherwise a walk down the tree."""

import numpy as np
from numpy.typing import NDArray

from gpuca.circuits.circuit import ALL, NONE, Circuit, Wire, any_of
from gpuca.circuits.numbers import Number
from gpuca.circuits.tables import Table
from gpuca.rules.kernel import Kernel
from gpuca.rules.tabled.transitions import Place
from gpuca.rules.tabled.trees import Nodes, Tree
from gpuca.rules.traced_kernel import traced_kernel
from gpuca.tracing.wiring import Wiring, inputs_for

CIRCUIT_GATES = 800
"""A larger circuit is slower than a walk, or too slow to compile."""
MERGED_BRANCHES = 1 << 18
"""Levels are merged into one lookup while it has no more than this, and so stays in a cache."""
LOOKUP_GATES, DIGIT_GATES = 400, 40
"""For a run: about what a lookup costs, and gathering one plane of one neighbour."""


def update_for(tree: Tree) -> Wiring | Tree:
    return wiring_of(tree) or tree


def kernel_for(update: Wiring | Tree) -> Kernel:
    return traced_kernel(update) if isinstance(update, Wiring) else walking_kernel(update)


def wiring_of(tree: Tree) -> Wiring | None:
    """From the leaves up, a plane at a time. None if it takes over `CIRCUIT_GATES`."""
    if sum(map(len, tree.levels)) > 2 * CIRCUIT_GATES:
        return None
    inputs, results, room = inputs_for(tree.states), [], CIRCUIT_GATES
    cell = Table((Number.spelled(inputs["cells"]).within(0, tree.states - 1),), np.empty(0))
    tests: dict[bytes, Wire] = {}

    def among(states: NDArray[np.bool_]) -> Wire:
        if states.tobytes() not in tests:
            tests[states.tobytes()] = cell.wire(states)
        return tests[states.tobytes()]

    for plane in range(len(inputs["cells"])):
        wires, numbers = [NONE, ALL], np.arange(tree.states) >> plane & 1
        for (down, east), level in zip(tree.places[::-1], tree.levels[::-1], strict=True):
            rows, numbers = np.unique(numbers[level], axis=0, return_inverse=True)
            if (room := room - int(np.count_nonzero(np.diff(np.sort(rows))))) < 0:
                return None
            wires = [
                any_of(wires[n] & among(row == n).moved(-down, -east) for n in np.unique(row))
                for row in rows
            ]
        results += wires
    circuit = Circuit.between(inputs, results)
    return Wiring(tree.states, circuit) if circuit.gates <= CIRCUIT_GATES else None


def walking_kernel(tree: Tree) -> Kernel:
    """See shaders/rule_tree.glsl."""
    lookups: list[Nodes] = []
    places: list[Place] = []
    starts: list[int] = []
    for place, level in zip(tree.places, tree.levels, strict=True):
        if lookups and (level == level[:, :1]).all():  # the cell there does not matter
            lookups[-1] = level[:, 0][lookups[-1]]
            continue
        if lookups and lookups[-1].size * tree.states <= MERGED_BRANCHES:
            lookups[-1] = level[lookups[-1]].reshape(len(lookups[-1]), -1)
            starts[-1] = -1
        else:
            lookups.append(level)
        starts.append(sum(lookup.size for lookup in lookups[:-1]))
        places.append(place)

    entries = np.concatenate(lookups, axis=None)
    table = entries.astype(np.uint16) if entries.max() < 1 << 16 else entries.astype(np.uint32)
    defines = {
        "STATE_COUNT": tree.states,
        "PLACE_COUNT": len(places),
        "PLACES": tuple(f"ivec2({east}, {down})" for down, east in places),
        "STARTS": tuple(starts),
        "STIRS": tree.stirs_empty_space,
    }
    planes = (tree.states - 1).bit_length()
    gates = LOOKUP_GATES * len(lookups) + DIGIT_GATES * planes * len(places)
    return Kernel("rule_tree.glsl", gates, defines, table=table, keeps=planes, loop_turns=9)
