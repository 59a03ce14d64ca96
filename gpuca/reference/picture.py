"""What the palette shader draws."""

import numpy as np
from numpy.typing import NDArray


def picture(
    cells: NDArray[np.uint8], colours: NDArray[np.uint8], width: int, height: int
) -> NDArray[np.uint8]:
    """Cells (rows, columns) as RGB (height, width, 3), given a colour (states, 3) for each state.

    Pixel i of n covers the cells from i * cells // n up to the next pixel's, and one at least.
    It blends the mean colour of those that are not 0 into the colour of 0, by the square root of
    their share, so a pixel of one cell has exactly that cell's colour.
    """
    tops = np.arange(height) * cells.shape[0] // height
    lefts = np.arange(width) * cells.shape[1] // width

    def add_up(values: NDArray[np.generic]) -> NDArray[np.int64]:
        down = np.add.reduceat(values.astype(np.int64), tops, axis=0)
        return np.add.reduceat(down, lefts, axis=1)

    occupied = (cells != 0)[..., None]
    count, area = add_up(occupied), add_up(np.ones_like(occupied))
    mean = add_up(colours[cells] * occupied) // np.maximum(count, 1)
    weight = np.sqrt(255 * -(-255 * count // area)).astype(np.int64)
    blended: NDArray[np.int64] = (mean * weight + colours[0] * (255 - weight)) // 255
    return blended.astype(np.uint8)
