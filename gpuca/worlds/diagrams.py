"""Pictures of cells that are no one world: a row through time, or a batch's worlds side by side."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import whole_number
from gpuca.base.files import FileName, check_writable, ending, replacing
from gpuca.base.geometry import Region, world_size
from gpuca.base.shading import GREY
from gpuca.engines.starting import start_engine
from gpuca.formats.pictures.look import Look
from gpuca.formats.pictures.palettes import cell_marks
from gpuca.formats.pictures.png import write_png
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import PLANE
from gpuca.rules.moore import Moore
from gpuca.worlds.automaton import Automaton
from gpuca.worlds.board import Board


def drawn(cells: NDArray[np.uint8], like: Automaton, look: Look) -> NDArray[np.uint8]:
    """RGB, in the colours of `like`, whose own rule may not allow a world of this shape."""
    stand_in = Dynamics(Moore(frozenset(), frozenset(), state_count=like.states[-1] + 1), PLANE)
    region = Region(0, 0, *cells.shape[::-1])
    view = look.view(region, PLANE.open)
    engine = start_engine(stand_in, region, 0, like.device, like.path)
    engine.write(region, cells)
    return engine.render(view, like.colours(look.palette), cell_marks(look.palette, look.grid))


def side_by_side(batch: Automaton, columns: int | None, look: Look) -> NDArray[np.uint8]:
    """By default in as many columns as make it about square."""
    count, height, width = (cells := batch.to_numpy()).shape
    square = math.ceil(math.sqrt(count * (height + 1) / (width + 1)))
    across = min(count, whole_number("columns", square if columns is None else columns, 1))
    down = -(-count // across)
    cells = np.resize(cells, (down, across, height, width)).swapaxes(1, 2)
    picture = drawn(cells.reshape(down * height, -1), batch, look)
    tiles = picture.reshape(down, height * look.scale, across, -1, 3)
    tiles = np.pad(tiles, [(0, 0), (0, 1), (0, 0), (0, 1), (0, 0)], constant_values=GREY)
    tiles[-1, :, count - (down - 1) * across :] = GREY
    return np.ascontiguousarray(tiles.reshape(down * tiles.shape[1], -1, 3)[:-1, :-1])


def check_row(world: Board) -> None:
    if world.dynamics.grid.unbounded or world.height > 1:
        raise ValueError(
            "a space-time diagram is of a bounded world of one row: give a size such as 1000x1"
        )


def check_spacetime(world: Board, path: FileName, steps: int, every: int, look: Look) -> None:
    """Raises what recording it would, before the first step."""
    check_row(world)
    if ending(path) != ".png":
        raise ValueError(f"{path}: a space-time picture must end in .png")
    size = world_size((world.region(look.region).width, 1 + -(-steps // every)))
    replace(look, region=None).view(Region(0, 0, *size), PLANE.open)
    world.colours(look.palette)
    check_writable(path, True)


def record_spacetime(world: Board, path: FileName, steps: int, every: int, look: Look) -> None:
    """The look's region picks columns."""
    check_spacetime(world, path, steps, every, look)
    region = world.region(look.region)
    cells = world.history(steps, every)[:, 0, region.x : region.right]
    picture = drawn(cells, world, replace(look, region=None))
    with replacing(path) as file:
        write_png(file, picture)
