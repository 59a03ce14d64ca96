"""Wolfram's 256 rules for a row: the bits of a rule's number say what each three cells become."""

import numpy as np

import gpuca


@gpuca.rule(states=2)
def wolfram(cells: np.ndarray, number: int = 30) -> np.ndarray:
    three = 4 * np.roll(cells, 1, -1) + 2 * cells + np.roll(cells, -1, -1)
    return number >> three & 1
