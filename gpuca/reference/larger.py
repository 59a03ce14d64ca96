"""Larger than Life and HROT."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpuca.reference.edges import surround
from gpuca.reference.moore import aged
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.larger import LargerThanLife


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    rule = cast(LargerThanLife, dynamics.rule)
    near, padded = rule.neighbourhood, surround(cells, dynamics, generation)
    each = np.array(near.state_weights)[padded] if near.state_weights else padded == 1
    weights = np.pad(near.weights, [(near.reach - near.range,), (0,)])
    count = weighed(each, weights)
    if near.triangular:
        count = np.where(np.indices(cells.shape).sum(0) % 2, weighed(each, weights[::-1]), count)
    count -= (cells == 1) * rule.surplus
    lives = np.zeros(cells.shape, bool)
    for state, spans in enumerate((rule.birth, rule.survival)):
        for least, most in spans:
            lives |= (cells == state) & (least <= count) & (count <= most)
    return aged(cells, lives, rule.state_count)


def weighed(padded: NDArray[np.generic], weights: NDArray[np.int16]) -> NDArray[np.int64]:
    """The sum of each window times the weights. Doubles hold these sums to well within a half."""
    size = [-(-side // 32) * 32 for side in padded.shape]  # a prime length is slow
    ours, theirs = (np.fft.rfft2(one.astype(float), size) for one in (padded, weights))
    height, width = np.subtract(padded.shape, weights.shape) + 1
    return np.rint(np.fft.irfft2(ours * theirs.conj(), size)[:height, :width]).astype(np.int64)
