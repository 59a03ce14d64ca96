"""What shaders/draw_cells.frag and gpuca/quadtrees/pictures.py draw."""

from collections import defaultdict
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gpuca.base.geometry import View
from gpuca.base.shading import BOX_WEIGHT, GREY, GRID_WEIGHT, blend, shade
from gpuca.quadtrees.tree import CENTRE


def picture(
    cells: NDArray[np.uint8], colours: NDArray[np.uint8], width: int, height: int
) -> NDArray[np.uint8]:
    """Cells (rows, columns) as RGB (height, width, 3), given a colour (states, 3) for each state.

    Pixel i of n covers the cells from i * cells // n up to the next pixel's, and one at least.
    """
    tops = np.arange(height) * cells.shape[0] // height
    lefts = np.arange(width) * cells.shape[1] // width

    def add_up(values: NDArray[np.generic]) -> NDArray[np.int64]:
        down = np.add.reduceat(values.astype(np.int64), tops, axis=0)
        return np.add.reduceat(down, lefts, axis=1)

    occupied = (cells != 0)[..., None]
    count, area = add_up(occupied), add_up(np.ones_like(occupied))
    return shade(colours[0], add_up(colours[cells] * occupied), count, area)[0]


def coarse_picture(
    live: dict[tuple[int, int], int], colours: NDArray[np.uint8], view: View
) -> NDArray[np.uint8]:
    """The unbounded plane at over MAX_SHRINK cells a pixel, from the state of each live (x, y).

    The plane is cut into square blocks, of the largest power of two that fits in a pixel, and each
    is shaded as a pixel would be. A pixel has the blocks from that of its first cell up to the next
    pixel's, and one at least, and the last has all that are left. It shows the one of most weight.
    """
    side, blocks = 1 << view.shrink.bit_length() - 1, defaultdict(list)
    for (x, y), state in live.items():
        blocks[(x - CENTRE[0]) // side, (y - CENTRE[1]) // side].append(colours[state])

    def covers(start: int, cells: int, pixels: int) -> list[range]:
        firsts = [(start + pixel * cells // pixels) // side for pixel in range(pixels)]
        ends = [*firsts[1:], (start + cells - 1) // side + 1]
        return [range(first, max(end, first + 1)) for first, end in zip(firsts, ends, strict=True)]

    def shaded(block: tuple[int, int]) -> list[int]:
        """Weight, blue, green and red, which is how ties are broken."""
        found = np.array(blocks[block], object).reshape(-1, 3)
        rgb, weight = shade(colours[0], found.sum(axis=0), np.array([len(found)], object), side**2)
        return [*weight, *rgb[::-1]]

    x, y, width, height = view.region.moved(-CENTRE[0], -CENTRE[1])
    across, down = covers(x, width, view.width), covers(y, height, view.height)
    rows = [[max(map(shaded, product(xs, ys))) for xs in across] for ys in down]
    return np.array(rows, np.uint8)[..., :0:-1]


def with_grid(
    cells: NDArray[np.uint8], colours: NDArray[np.uint8], scale: int
) -> NDArray[np.uint8]:
    """Each cell's top row and left column of pixels are a quarter grey."""
    y, x = np.ogrid[: scale * cells.shape[0], : scale * cells.shape[1]]
    on_line = (x % scale == 0) | (y % scale == 0)
    return blend(colours[cells[y // scale, x // scale]], GREY, GRID_WEIGHT * on_line[..., None])


def as_discs(cells: NDArray[np.uint8], colours: NDArray[np.uint8], scale: int) -> NDArray[np.uint8]:
    """A cell is a disc with a soft rim, or if it is 0, a small grey box."""
    y, x = np.ogrid[: scale * cells.shape[0], : scale * cells.shape[1]]
    states = cells[y // scale, x // scale]
    across, down = (abs(2 * (pixel % scale) + 1 - scale)[..., None] for pixel in (x, y))
    radius = scale - scale // 8  # in half pixels, as those are
    inside = np.clip(radius * (radius + 2) - across**2 - down**2, 0, 4 * radius)
    disc = blend(colours[0], colours[states], 255 * inside // (4 * radius))
    box = blend(colours[0], GREY, BOX_WEIGHT * (3 * np.maximum(across, down) < scale))
    return np.where(states[..., None] != 0, disc, box)
