"""A weighted sum of each cell's neighbours, in plain numpy, so that it can be traced."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

FINEST = 4096
"""Weights with a common denominator up to this are added up as whole numbers, and so exactly."""


def convolve(cells: NDArray[Any], weights: ArrayLike) -> NDArray[Any]:
    """As `scipy.ndimage.convolve(cells, weights, mode="wrap")`, but whole sums are int64.

    `weights` has odd sides, with the cell's own weight in the middle.
    """
    kernel = np.asarray(weights)
    if not 1 <= kernel.ndim <= cells.ndim or not all(side % 2 for side in kernel.shape):
        raise ValueError(f"weights must have odd sides and fit the cells' axes, not {kernel.shape}")
    if kernel.dtype.kind == "f" and np.isfinite(kernel).all():
        fractions = [Fraction(float(weight)).limit_denominator(FINEST) for weight in kernel.flat]
        scale = math.lcm(*(fraction.denominator for fraction in fractions))
        if scale <= FINEST and (np.array(fractions, kernel.dtype) == kernel.ravel()).all():
            exact: NDArray[Any] = convolve(cells, np.rint(kernel * scale).astype(np.int64)) / scale
            return exact
    wide = cells.astype(np.result_type(cells.dtype, np.int64))
    axes, middle = tuple(range(-kernel.ndim, 0)), np.array(kernel.shape) // 2
    total = np.zeros_like(wide, np.result_type(wide.dtype, kernel.dtype))
    for weight in np.unique(kernel[kernel != 0]):
        shifts = np.argwhere(kernel == weight) - middle
        alike = sum(np.roll(wide, tuple(shift), axes) for shift in shifts)
        total = total + alike * weight.item()
    return total
