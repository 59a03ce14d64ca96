"""The numbers by which cells become pixels. Weights are in 255ths."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

GREY = 128
GRID_WEIGHT, BOX_WEIGHT = 64, 96
"""Of that grey in a grid line, and in the box that stands for an empty cell among discs."""
LEAST_WEIGHT = 95
"""Of a lone cell's colour, in a pixel that covers many."""
DENSITY_GAIN = 101
"""The square root of this times a density of 255 is the rest of the weight."""

SHADING_DEFINES = (
    ("GREY", GREY),
    ("GRID_WEIGHT", GRID_WEIGHT),
    ("BOX_WEIGHT", BOX_WEIGHT),
    ("LEAST_WEIGHT", LEAST_WEIGHT),
    ("DENSITY_GAIN", DENSITY_GAIN),
)


def blend(under: ArrayLike, over: ArrayLike, weight: ArrayLike) -> NDArray[np.uint8]:
    weight = np.asarray(weight, np.int64)
    blended: NDArray[np.int64] = (weight * over + (255 - weight) * under) // 255
    return blended.astype(np.uint8)


def shade(
    empty: ArrayLike, total: NDArray[Any], count: NDArray[Any], area: Any
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """A pixel and its weight, where `count` of `area` cells are live, whose colours make `total`.

    It blends their mean colour into that of an empty cell, by the least weight and the rest by the
    square root of their share. So a lone cell shows at any size, and a pixel of one cell has
    exactly that cell's colour.
    """
    mean = (total // np.maximum(count, 1)).astype(np.int64)
    density = (-(-255 * count // area)).astype(np.int64)
    weight = (LEAST_WEIGHT + np.sqrt(DENSITY_GAIN * density).astype(np.int64)) * (density > 0)
    return blend(empty, mean, weight), weight
