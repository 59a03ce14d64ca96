"""The specification: plain numpy, a byte a cell. The shaders are held to it bit for bit."""

import numpy as np
from numpy.typing import NDArray

from gpuca.reference.checksum import checksum
from gpuca.reference.life import life_step, soup
from gpuca.reference.picture import picture
from gpuca.reference.sand import loose_grains, pour, sand_step
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.lifelike import LifeLike

__all__ = [
    "checksum",
    "life_step",
    "loose_grains",
    "picture",
    "pour",
    "run",
    "sand_step",
    "soup",
]


def run(
    cells: NDArray[np.uint8], dynamics: Dynamics, steps: int, generation: int = 0
) -> NDArray[np.uint8]:
    """The cells (height, width) at `generation`, `steps` steps later."""
    for now in range(generation, generation + steps):
        if isinstance(dynamics.rule, LifeLike):
            cells = life_step(cells, dynamics.rule, dynamics.boundary)
        else:
            cells = sand_step(pour(cells, dynamics.sources, dynamics.seed, now), dynamics.seed, now)
    return cells
