"""The cells just beyond a world's edges."""

import numpy as np
from numpy.typing import NDArray

from gpuca.rules.dynamics import Dynamics


def surround(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    """The cells (height, width) in a margin as wide as the rule reaches."""
    grid, margin = dynamics.grid, dynamics.rule.reach
    if grid.kind == "P":
        return np.pad(cells, margin, constant_values=dynamics.background(generation))
    if not grid.needs_frame:
        return np.pad(cells, margin, mode="wrap")

    def join_rows(cells: NDArray[np.uint8], shift: int, twisted: bool) -> NDArray[np.uint8]:
        if twisted:
            above, below = np.roll(cells[-1, ::-1], -shift), np.roll(cells[0, ::-1], -shift)
        else:
            above, below = np.roll(cells[-1], shift), np.roll(cells[0], -shift)
        return np.vstack([above, cells, below])

    if grid.kind == "S":
        padded = np.pad(cells, 1, mode="edge")
        padded[0, 1:-1], padded[1:-1, 0] = cells[:, 0], cells[0]
        padded[-1, 1:-1], padded[1:-1, -1] = cells[:, -1], cells[-1]
        return padded
    if grid.kind == "C":
        return join_rows(join_rows(cells, 0, True).T, 0, True).T
    # The plain pair of edges goes last, and so takes the corners along.
    if grid.shift[0] or grid.rows_twisted:
        return join_rows(join_rows(cells, grid.shift[0], grid.kind == "K").T, 0, False).T
    return join_rows(join_rows(cells.T, grid.shift[1], grid.kind == "K").T, 0, False)


def neighbours(padded: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """How many of each cell's eight neighbours are set, given a margin of one."""
    ones = padded.view(np.uint8)
    across = ones[:, :-2] + ones[:, 1:-1] + ones[:, 2:]
    count: NDArray[np.uint8] = across[:-2] + across[1:-1] + across[2:] - ones[1:-1, 1:-1]
    return count
