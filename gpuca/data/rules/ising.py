"""A magnet's spins, which line up below a temperature of 2.269 (Glauber's dynamics).

Half of the spins, in a chequerboard, get their turn in each generation.
"""

import numpy as np

import gpuca


@gpuca.rule(states=["down", "up"], colours=["#1d3557", "#f1faee"])
def ising(
    cells: np.ndarray, rng: np.random.Generator, generation: int, temperature: float = 2.2
) -> np.ndarray:
    spins = 2 * cells.astype(np.int8) - 1
    field = sum(np.roll(spins, shift, axis) for shift in (1, -1) for axis in (0, 1))
    flips = rng.random(cells.shape) < 1 / (1 + np.exp(2 * spins * field / temperature))
    y, x = np.indices(cells.shape)
    return np.where(flips & ((x + y + generation) % 2 == 0), 1 - cells, cells)
