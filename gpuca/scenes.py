"""Worlds that gpuca makes by name, at any size."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from gpuca.automata import Life, Sand
from gpuca.geometry import DEFAULT_SIZE, Size
from gpuca.gpu.discovery import DeviceChoice
from gpuca.rules.sand import WALL, Source
from gpuca.world import Blank, World

SAND_WALLS = (40, 160, 100, 200), (160, 100, 250, 108)
"""Left, top, right and bottom at the default size."""


@dataclass(frozen=True)
class Request:
    size: Size
    seed: int
    device: DeviceChoice
    path: str | None
    rule: str = "B3/S23"
    boundary: str | None = None
    density: float = 0.5


def life(request: Request) -> Life:
    world = Life(
        Blank(*request.size),
        request.rule,
        request.boundary,
        device=request.device,
        path=request.path,
    )
    world.fill_soup(request.density, request.seed, request.size)
    return world


def draw_square(world: Life, size: Size) -> None:
    """Leaves only the outermost ring of cells alive."""
    width, height = size
    world.clear()
    for y in (0, height - 1):
        world.fill(1, (0, y, width, 1))
    for x in (0, width - 1):
        world.fill(1, (x, 0, 1, height))


def square(request: Request) -> Life:
    world = life(replace(request, density=0))
    draw_square(world, request.size)
    return world


def sand_source(width: int, height: int) -> Source:
    """Pours a grain a step for every 64,000 cells, as far as the width can carry them."""
    across, down = width / DEFAULT_SIZE[0], height / DEFAULT_SIZE[1]
    wanted = width * height / math.prod(DEFAULT_SIZE)
    # The top row empties every other step, so a heavy pour needs a wider stream, and more grains
    # to make up for those that find their cell taken.
    spread = min(width, max(1, round(64 * across), math.ceil(4 * wanted)))
    tries = -spread / 2 * math.log(1 - min(2 * wanted / spread, 0.85))
    return Source(
        row=0,
        centre=width / 2,
        sweep=min(120 * across, (width - spread) / 2),
        spread=spread,
        rate=max(min(wanted, spread / 2), math.floor(tries)),
        sweep_steps=120 * down,
    )


def sand(request: Request) -> Sand:
    width, height = request.size
    world = Sand(
        Blank(width, height),
        request.seed,
        sources=[sand_source(width, height)],
        device=request.device,
        path=request.path,
    )
    for wall in SAND_WALLS:
        left, right = (x * width // DEFAULT_SIZE[0] for x in wall[0::2])
        top, bottom = (y * height // DEFAULT_SIZE[1] for y in wall[1::2])
        if right > left and top > 0:
            world.fill(WALL, (left, top, right - left, max(1, bottom - top)))
    return world


@dataclass(frozen=True)
class Scene:
    summary: str
    build: Callable[[Request], World]
    options: tuple[str, ...] = ()
    """What it takes beside a size and a seed."""


SCENES = {
    "life": Scene("a random soup", life, ("rule", "boundary", "density")),
    "square": Scene("the outermost ring of cells alive", square, ("rule", "boundary")),
    "sand": Scene("sand pouring onto two walls", sand),
}
