"""A gas whose particles turn aside when they meet head on (Hardy, Pomeau and de Pazzis, 1973).

A cell's state has a bit for each way in which a particle can be going.
"""

import numpy as np

import gpuca

EAST, NORTH, WEST, SOUTH = 1, 2, 4, 8
MOVES = {EAST: (0, 1), NORTH: (-1, 0), WEST: (0, -1), SOUTH: (1, 0)}
BY_DENSITY = "#081020", "#1d4e89", "#00b2ca", "#a8e6cf", "#ffffff"


@gpuca.rule(states=16, colours=[BY_DENSITY[state.bit_count()] for state in range(16)])
def hpp(cells: np.ndarray) -> np.ndarray:
    head_on = (cells == EAST | WEST) | (cells == NORTH | SOUTH)
    turned = np.where(head_on, cells ^ 15, cells)
    new = np.zeros_like(cells)
    for way, move in MOVES.items():
        new |= np.roll(turned & way, move, (0, 1))
    return new
