"""Rules on a cell's 3x3 block, Life among them."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpuca.reference.edges import neighbours, surround
from gpuca.reference.life import life
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.moore import Moore


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    rule, alive = cast(Moore, dynamics.rule), surround(cells, dynamics, generation) == 1
    return aged(cells, lives_in(alive, rule), rule.state_count)


def lives_in(alive: NDArray[np.bool_], rule: Moore) -> NDArray[np.bool_]:
    """Which cells are born or survive, given a margin of one."""
    middle = alive[1:-1, 1:-1]
    if rule.is_conways:
        return life(alive.view(np.uint8))
    if rule.counts:
        count, lives = neighbours(alive), np.zeros(middle.shape, bool)
        for state, counts in enumerate(rule.counts):
            for wanted in counts:
                lives |= (middle == state) & (count == wanted)
        return lives
    (height, width), block = middle.shape, np.zeros(middle.shape, np.uint16)
    for y, x in np.ndindex(3, 3):
        block = 2 * block + alive[y : y + height, x : x + width]
    return np.array([rule.lives(one) for one in range(512)])[block]


def aged(cells: NDArray[np.uint8], lives: NDArray[np.bool_], states: int) -> NDArray[np.uint8]:
    """A cell that does not survive goes through the states above 1, and cannot be born in them."""
    if states == 2:
        return lives.view(np.uint8)
    older = np.where((cells == 0) | (cells == states - 1), 0, cells + 1)
    return np.where(lives & (cells <= 1), 1, older).astype(np.uint8)
