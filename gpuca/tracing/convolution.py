"""A weighted sum of each cell's neighbours, in plain numpy, so that it can be traced."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def convolve(cells: NDArray[Any], weights: ArrayLike) -> NDArray[Any]:
    """As `scipy.ndimage.convolve(cells, weights, mode="wrap")`, but whole sums are int64.

    `weights` has odd sides, with the cell's own weight in the middle.
    """
    kernel = np.asarray(weights)
    if not 1 <= kernel.ndim <= cells.ndim or not all(side % 2 for side in kernel.shape):
        raise ValueError(f"weights must have odd sides and fit the cells' axes, not {kernel.shape}")
    wide = cells.astype(np.result_type(cells.dtype, np.int64))
    axes, middle = tuple(range(-kernel.ndim, 0)), np.array(kernel.shape) // 2
    total = np.zeros_like(wide, np.result_type(wide.dtype, kernel.dtype))
    for weight in np.unique(kernel[kernel != 0]):
        shifts = np.argwhere(kernel == weight) - middle
        alike = sum(np.roll(wide, tuple(shift), axes) for shift in shifts)
        total = total + alike * (int(weight) if weight == int(weight) else weight)
    return total
