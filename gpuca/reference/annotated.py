"""History, Super and Investigator."""

from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpuca.reference.edges import surround
from gpuca.reference.moore import lives_in
from gpuca.rules.annotated import Annotated, Investigator
from gpuca.rules.dynamics import Dynamics

Bools = NDArray[np.bool_]
Near = Callable[..., Bools]
"""Where a cell has a neighbour in one of some states."""

IF_IT_LIVES = np.array([1, 1, 1, 3, 3, 5, 6, 7, 7, *range(9, 26)], np.uint8)
IF_IT_DIES = np.array(
    [0, 2, 2, 4, 4, 4, 6, 8, 8, 10, 10, 12, 12, 0, 0, 0, 16, 0, 18, 0, 20, 0, 22, 0, 24, 0],
    np.uint8,
)
FIXTURES = np.array([*range(6), 7, 6, 8, 9, 11, 10, 13, 12, *range(14, 19), 20, 19], np.uint8)


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    rule, (height, width) = cast(Annotated, dynamics.rule), cells.shape
    padded = surround(cells, dynamics, generation)
    bit_of_state, seen = np.uint32(1) << padded, np.zeros(cells.shape, np.uint32)
    for place, (y, x) in enumerate(np.ndindex(3, 3)):
        if rule.base.neighbourhood >> (8 - place) & 1:
            seen |= bit_of_state[y : y + height, x : x + width]

    def near(*states: int) -> Bools:
        return np.asarray(seen & sum(1 << state for state in states) != 0)

    def lives(alive: Bools) -> Bools:
        if rule.base.background.value:
            return ~lives_in(~alive, rule.base)
        return lives_in(alive, rule.base)

    if isinstance(rule, Investigator):
        on = np.isin(padded, (1, 2, 4, 6, 8, 10, 12, 15, 16))
        born = lives(on | np.isin(padded, (17, 19))) & ~(near(15, 16) & ~near(1))
        survives = lives(on | np.isin(padded, (18, 20))) & ~near(2, 3, 6, 7, 14, 16)
        return np.select(
            [cells == 0, cells == 1], [born | near(8, 9, 12, 13, 14), survives], FIXTURES[cells]
        )
    living = lives(padded % 2 == 1) & ~((cells % 2 == 1) & near(6))
    later = np.where(living, IF_IT_LIVES[cells], IF_IT_DIES[cells])
    return later if len(rule.states) == 7 else with_supers_states(cells, later, living, near)


def with_supers_states(
    cells: NDArray[np.uint8], later: NDArray[np.uint8], living: Bools, near: Near
) -> NDArray[np.uint8]:
    odd = set(range(1, 26, 2))
    newborn = np.ones_like(cells)
    newborn[near(7, *range(13, 26, 2)) & ~near(1, 3, 5, 9, 11)] = 13
    for state in range(9, 26, 2):
        newborn[near(state) & ~near(*odd - {state, 7 if state < 13 else 3})] = state
    later = np.where(living & (cells % 2 == 0) & ~np.isin(cells, (4, 6, 8)), newborn, later)

    later[~living & (cells == 16) & near(*odd, 14)] = 14
    later[~living & (cells == 24) & near(*odd, 14, 18)] = 18
    for label, successor in (18, 22), (20, 18), (22, 20):
        later[~living & (cells == label) & near(successor)] = successor
    later[near(6) & ((cells == 7) | (cells == 8) | (cells >= 13))] = 0
    return later
