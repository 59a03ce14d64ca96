"""Golly's rule files. A table's lines are tried in turn, on each neighbourhood that occurs."""

from collections.abc import Iterator
from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpuca.reference.edges import surround
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.tabled.rule import Tabled
from gpuca.rules.tabled.transitions import Symmetry, Transitions


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    rule, (height, width) = cast(Tabled, dynamics.rule), cells.shape
    padded = surround(cells, dynamics, generation)
    near = [padded[1 + y : 1 + y + height, 1 + x : 1 + x + width] for y, x in rule.tree.places]
    if rule.transitions is None:
        return rule.tree(*near).astype(np.uint8)
    each = np.stack(near, axis=-1).view(f"V{len(near)}")
    distinct, which = np.unique(each, return_inverse=True)
    results = next_states(distinct.view(np.uint8).reshape(-1, len(near)), rule.transitions)
    return results[which].reshape(cells.shape)


def next_states(near: NDArray[np.uint8], table: Transitions) -> NDArray[np.uint8]:
    """`near` is (neighbourhoods, places)."""
    results, waiting = near[:, 0].copy(), np.ones(len(near), bool)
    for inputs, result in (case for line in table.lines for case in line.cases()):
        allowed = np.zeros((len(inputs), table.states), bool)
        for place, states in enumerate(inputs):
            allowed[place, [*states]] = True
        (tried,) = np.nonzero(waiting & allowed[0, near[:, 0]])
        if len(tried):
            matched = tried[ring_matches(allowed[1:, near[tried, 1:].T], table.symmetry)]
            results[matched], waiting[matched] = result, False
    return results


def ring_matches(fits: NDArray[np.bool_], symmetry: Symmetry) -> NDArray[np.bool_]:
    """`fits` (entries, neighbours, neighbourhoods) says which entries allow which neighbours."""
    size, count = len(fits), fits.shape[2]
    if not symmetry.permuted:
        ways = [fits[range(size), order].all(axis=0) for order in orders(size, symmetry)]
        return np.asarray(np.any(ways, axis=0))
    # For each set of entries, as bits: whether it can be shared out among that many neighbours.
    shared = np.zeros((1 << size, count), bool)
    shared[0], sets = True, np.arange(1 << size)
    for neighbour, entry in np.ndindex(size, size):
        used = sets[(np.bitwise_count(sets) == neighbour) & (sets >> entry & 1 == 0)]
        shared[used | 1 << entry] |= shared[used] & fits[entry, neighbour]
    return shared[-1, :]


def orders(size: int, symmetry: Symmetry) -> Iterator[NDArray[np.intp]]:
    for turn in range(symmetry.turns):
        for way in (1, -1)[: 1 + symmetry.mirrored]:
            yield (way * np.arange(size) + turn * size // symmetry.turns) % size
