"""Rule trees, and how a table's transitions become one.

A tree asks for the state of one cell of the neighbourhood at each level. Alike nodes are shared, so
it is far smaller than a list of every neighbourhood.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpuca.base.errors import TooLargeError
from gpuca.rules.tabled.transitions import Case, Place, Symmetry, Transitions

MOST_CASES = 1 << 19
"""Of all the lines, with each choice of bound variables and each turn of the symmetry."""
MOST_BRANCHES = 25_000_000
"""In a tree, and in those that are joined to make it."""

Nodes = NDArray[np.intp]
Levels = list[Nodes]
"""Each is (nodes, states), and holds numbers of the next one's nodes. The last holds results."""
OPEN = 0
"""While trees are joined, a result is one more than a state, and this result and this node of each
level stand for neighbourhoods that no line has matched."""


@dataclass(frozen=True, eq=False)
class Tree:
    places: tuple[Place, ...]
    levels: Levels
    """The first has only the root."""

    @property
    def states(self) -> int:
        return len(self.levels[0][0])

    @cached_property
    def stirs_empty_space(self) -> bool:
        return bool(self(*[0] * len(self.places)))

    def __call__(self, *cells: Nodes | NDArray[np.uint8] | int) -> Nodes:
        """The next states, from those of the cells at each of `places`."""
        node = np.zeros((), np.intp)
        for level, state in zip(self.levels, cells, strict=True):
            node = level[node, state]
        return node


def tree_of(table: Transitions) -> Tree:
    symmetry, states = table.symmetry, table.states
    count = sum(line.case_count for line in table.lines) * symmetry.turns * (1 + symmetry.mirrored)
    if count > MOST_CASES:
        raise TooLargeError(
            f"its lines make {count:,} cases, and a table can have {MOST_CASES:,}: a variable that "
            "comes twice in a line makes one for each of its states"
        )
    cases = [one for line in table.lines for case in line.cases() for one in turned(case, symmetry)]
    anything = (frozenset(range(states)),) * (len(table.places) - 1)
    cases += [Case((frozenset([state]), *anything), state) for state in range(states)]
    cases = [*dict.fromkeys(cases)]

    levels, roots = trees_for(cases, states, 1 if symmetry.permuted else len(table.places))
    levels, (root,) = joined(levels, roots, np.zeros(len(cases), np.intp))
    levels[0] = levels[0][[OPEN, root]]
    return Tree(table.places, [level[1:] - 1 for level in levels])


def turned(case: Case, symmetry: Symmetry) -> Iterator[Case]:
    middle, *ring = case.inputs
    if symmetry.permuted:
        ring.sort(key=hash)
    for way in [ring, [ring[0], *ring[:0:-1]]][: 1 + symmetry.mirrored]:
        for turn in range(0, len(ring), len(ring) // symmetry.turns):
            yield Case((middle, *way[turn:], *way[:turn]), case.result)


def trees_for(cases: Sequence[Case], states: int, in_order: int) -> tuple[Levels, Nodes]:
    """A root for each. After `in_order` inputs, the rest may match in any order."""
    if not cases[0].inputs:
        return [], np.array([case.result + 1 for case in cases])
    sets: dict[frozenset[int], int] = {}
    rests: dict[Case, int] = {}
    ways = []
    for number, (inputs, result) in enumerate(cases):
        for first in inputs[:1] if in_order > 0 else dict.fromkeys(inputs):
            at = inputs.index(first)
            rest = rests.setdefault(Case(inputs[:at] + inputs[at + 1 :], result), len(rests))
            ways.append((number, sets.setdefault(first, len(sets)), rest))
    owners, set_of, rest_of = np.array(ways).T
    below, roots = trees_for([*rests], states, in_order - 1)

    check_branches(len(ways) * states)
    holds = np.zeros((len(sets), states), bool)
    for members, number in sets.items():
        holds[number, [*members]] = True
    level = np.zeros((1 + len(ways), states), np.intp)
    np.multiply(holds[set_of], roots[rest_of, None], out=level[1:])
    return joined([level, *below], 1 + np.arange(len(ways)), owners)


def joined(levels: Levels, roots: Nodes, owners: Nodes) -> tuple[Levels, Nodes]:
    """A root for each owner, whose roots stand together. Where they disagree, the first wins."""
    while len(roots) > owners[-1] + 1:
        firsts = np.flatnonzero((np.arange(len(owners)) - np.searchsorted(owners, owners)) % 2 == 0)
        paired = np.append(owners, -1)[firsts + 1] == owners[firsts]
        levels, roots = overlaid(levels, roots[firsts], np.append(roots, OPEN)[firsts + 1] * paired)
        owners = owners[firsts]
    return levels, roots


def overlaid(levels: Levels, upper: Nodes, lower: Nodes, branches: int = 0) -> tuple[Levels, Nodes]:
    """For each pair of nodes, one that is the upper, but the lower where that is open."""
    if not levels:
        return [], np.where(upper == OPEN, lower, upper)
    level, count = levels[0], len(levels[0])
    pairs, which = np.unique(np.append(OPEN, upper * count + lower), return_inverse=True)
    check_branches(branches := branches + len(pairs) * level.shape[1])
    below, rows = overlaid(levels[1:], level[pairs // count], level[pairs % count], branches)
    whole_rows = np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}")[:, 0]
    _, firsts, numbers = np.unique(whole_rows, return_index=True, return_inverse=True)
    return [rows[firsts], *below], numbers[which[1:]].reshape(upper.shape)


def check_branches(count: int) -> None:
    if count > MOST_BRANCHES:
        raise TooLargeError(
            f"its tree would pass {MOST_BRANCHES:,} branches, which is the limit: use fewer "
            "states, or fewer variables with many of them"
        )
