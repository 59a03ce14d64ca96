"""What the mouse does to a world."""

from collections.abc import Iterator

import numpy as np

from gpuca import World
from gpuca.rules.materials import EMPTY

GRAINS = 6, 14, 15

Cell = tuple[int, int]


def line(start: Cell, end: Cell, spacing: int = 1) -> Iterator[Cell]:
    """The cells after `start` up to `end`, or just `end` if they are the same."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    count = max(1, -(-max(abs(dx), abs(dy)) // spacing))
    for i in range(1, count + 1):
        yield start[0] + round(dx * i / count), start[1] + round(dy * i / count)


class Pencil:
    """Toggles the cell where a stroke starts, and draws that state along the stroke."""

    flows = False

    def __init__(self, world: World, start: Cell) -> None:
        self._world, self._last = world, start
        self._state = world.to_numpy((*start, 1, 1)) == 0

    def move_to(self, cell: Cell) -> None:
        for x, y in line(self._last, cell):
            self._world.write(self._state, x, y)
        self._last = cell


class Spout:
    """Sprinkles grains into the empty cells of a disc, or erases the disc."""

    flows = True

    def __init__(self, world: World, start: Cell, erase: bool) -> None:
        self._world, self._last, self._erase = world, start, erase
        self._radius = max(1, min(world.width, world.height) // 50)
        self._random = np.random.default_rng([world.seed, world.generation, *start])

    def move_to(self, cell: Cell) -> None:
        for x, y in line(self._last, cell, self._radius):
            self._dab(x, y)
        self._last = cell

    def _dab(self, x: int, y: int) -> None:
        world, radius = self._world, self._radius
        left, top = max(0, x - radius), max(0, y - radius)
        right, bottom = min(world.width, x + radius + 1), min(world.height, y + radius + 1)
        cells = world.to_numpy((left, top, right - left, bottom - top))
        ys, xs = np.ogrid[top - y : bottom - y, left - x : right - x]
        disc = xs**2 + ys**2 <= radius**2
        if self._erase:
            cells[disc] = EMPTY
        else:
            sprinkled = (self._random.random(cells.shape) < 0.2) | (xs**2 + ys**2 == 0)
            new = disc & sprinkled & (cells == EMPTY)
            cells[new] = self._random.choice(GRAINS, int(new.sum()), p=(0.25, 0.5, 0.25))
        world.write(cells, left, top)
