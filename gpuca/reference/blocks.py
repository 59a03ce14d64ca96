"""Two-state Margolus rules. Generation t's blocks start at row and column t mod 2."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpuca.reference.edges import surround
from gpuca.rules.blocks import BlockTable
from gpuca.rules.dynamics import Dynamics


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    padded, first = surround(cells, dynamics, generation), 1 - generation % 2
    height, width = padded.shape
    corners = [
        padded[first + y : height - 1 + y : 2, first + x : width - 1 + x : 2]
        for y, x in np.ndindex(2, 2)
    ]
    table = np.array(cast(BlockTable, dynamics.rule).table, np.uint8)
    blocks = table[sum(corner << bit for bit, corner in enumerate(corners))]
    for bit, corner in enumerate(corners):
        corner[...] = blocks >> bit & 1
    return padded[1:-1, 1:-1]
