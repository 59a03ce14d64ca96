"""Each colour is eaten by the next, and noise turns into spirals (Griffeath, 1988)."""

import colorsys

import numpy as np

import gpuca

STATES = 14
WHEEL = [
    [round(255 * c) for c in colorsys.hsv_to_rgb(n / STATES, 0.7, 0.95)] for n in range(STATES)
]


@gpuca.rule(states=STATES, colours=WHEEL)
def cyclic(cells: np.ndarray) -> np.ndarray:
    eater = (cells + 1) % STATES
    near = [np.roll(cells, shift, axis) == eater for shift in (1, -1) for axis in (0, 1)]
    return np.where(np.any(near, axis=0), eater, cells)
