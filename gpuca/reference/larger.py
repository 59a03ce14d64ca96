"""Larger than Life and HROT."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpuca.reference.edges import surround
from gpuca.reference.moore import aged
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.larger import LargerThanLife


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    rule, (height, width) = cast(LargerThanLife, dynamics.rule), cells.shape
    r = rule.range
    alive = surround(cells, dynamics, generation) == 1
    above = np.pad(alive.cumsum(axis=0, dtype=np.int32), ((1, 0), (0, 0)))
    count = np.zeros(cells.shape, np.int32) - (cells == 1) * (not rule.counts_middle)
    for dx in range(-r, r + 1):
        columns, half = above[:, r + dx : r + dx + width], rule.half_height(dx)
        count += columns[r + half + 1 :][:height] - columns[r - half :][:height]
    lives = np.zeros(cells.shape, bool)
    for state, spans in enumerate((rule.birth, rule.survival)):
        for least, most in spans:
            lives |= (cells == state) & (least <= count) & (count <= most)
    return aged(cells, lives, rule.state_count)
