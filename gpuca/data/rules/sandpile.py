"""A pile of four grains or more gives one to each neighbour (Bak, Tang and Wiesenfeld, 1987)."""

import numpy as np

import gpuca


@gpuca.rule(states=8, colours="#10101c #2a4d8f #e9c46a #d1495b #ffffff #ffffff #ffffff #ffffff")
def sandpile(cells: np.ndarray) -> np.ndarray:
    topples = (cells >= 4).astype(np.uint8)
    gained = sum(np.roll(topples, shift, axis) for shift in (1, -1) for axis in (0, 1))
    return cells - 4 * topples + gained
