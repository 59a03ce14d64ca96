"""WireWorld."""

import numpy as np
from numpy.typing import NDArray

from gpuca.reference.edges import neighbours, surround
from gpuca.rules.dynamics import Dynamics

EMPTY, HEAD, TAIL, WIRE = range(4)


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    heads = neighbours(surround(cells, dynamics, generation) == HEAD)
    later = np.array([EMPTY, TAIL, WIRE, WIRE], np.uint8)[cells]
    later[(cells == WIRE) & ((heads == 1) | (heads == 2))] = HEAD
    return later
