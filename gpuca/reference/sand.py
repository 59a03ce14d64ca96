"""Sand on Margolus blocks."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpuca.rules.dynamics import Dynamics
from gpuca.rules.randomness import Purpose, hash64, keys, random_words
from gpuca.rules.sand import EMPTY, GRAINS, RATE_UNIT, WALL, Source


def is_grain(cells: NDArray[np.uint8]) -> NDArray[np.bool_]:
    grain: NDArray[np.bool_] = (cells != EMPTY) & (cells != WALL)
    return grain


def drop(upper: NDArray[np.uint8], lower: NDArray[np.uint8]) -> None:
    """Moves each grain in `upper` to the same place in `lower`, if that is empty."""
    moving = upper * (is_grain(upper) & (lower == EMPTY))
    lower += moving
    upper -= moving


def sand_step(cells: NDArray[np.uint8], seed: int, generation: int) -> NDArray[np.uint8]:
    """The next generation of cells (height, width).

    Rows pair up from row `generation` mod 2, and a coin for each pair starts its blocks at an
    even or an odd column. In a block grains fall, and those that could not then topple.
    """
    height, width = cells.shape
    walled = np.pad(cells, 2, constant_values=WALL)
    tops = np.arange(generation % 2, height - 1, 2)
    coins = random_words(keys(seed, Purpose.BLOCKS, generation, 1)[0], 0, tops) >> 31
    for offset in (0, 1):
        rows = tops[coins == offset] + 2
        upper, lower = walled[rows], walled[rows + 1]
        left, right = slice(offset, width + 2, 2), slice(offset + 1, width + 3, 2)
        drop(upper, lower)
        drop(upper[:, left], lower[:, right])
        drop(upper[:, right], lower[:, left])
        walled[rows], walled[rows + 1] = upper, lower
    return walled[2:-2, 2:-2]


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    poured = pour(cells, dynamics.sources, dynamics.seed, generation)
    return sand_step(poured, dynamics.seed, generation)


def pour(
    cells: NDArray[np.uint8], sources: Sequence[Source], seed: int, generation: int
) -> NDArray[np.uint8]:
    """The cells (height, width) with the grains that appear before step `generation`."""
    cells = cells.copy()
    for index, source in enumerate(sources):
        before, after = (t * source.rate_units // RATE_UNIT for t in (generation, generation + 1))
        middle = int(source.centre + source.sweep * math.sin(generation / source.sweep_steps))
        colours = np.repeat(GRAINS, source.odds)
        draws = hash64(seed, Purpose.SOURCE, generation, index, np.arange(after - before))
        for draw in draws.tolist():
            where, which = divmod(draw, 2**32)
            x = middle - source.spread // 2 + where * source.spread // 2**32
            if 0 <= x < cells.shape[1] and cells[source.row, x] == EMPTY:
                cells[source.row, x] = colours[which * len(colours) // 2**32]
    return cells


def loose_grains(cells: NDArray[np.uint8]) -> int:
    """How many grains have an empty cell below, below-left or below-right."""
    holes = np.pad(cells, 1, constant_values=WALL)[2:] == EMPTY
    return int(np.sum(is_grain(cells) & (holes[:, :-2] | holes[:, 1:-1] | holes[:, 2:])))
