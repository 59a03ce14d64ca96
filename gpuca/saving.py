"""Writes a world as it is now: a picture, an array, a pattern or a snapshot."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from gpuca.formats.files import FileName, ending, replacing
from gpuca.formats.npy import write_npy
from gpuca.formats.packing import pack
from gpuca.formats.pattern import Pattern
from gpuca.formats.patterns import WRITERS, check_lossless, format_of, write_pattern
from gpuca.formats.png import write_png
from gpuca.formats.snapshot import Header, chunk_rows_for, spans, write_snapshot
from gpuca.look import Look
from gpuca.rules.families import RuleSpec
from gpuca.rules.grids import top_left

if TYPE_CHECKING:
    from gpuca.world import World

ENDINGS = (".png", ".npy", ".npz", *WRITERS)
SLICE_CELLS = 1 << 20


def can_save(path: FileName) -> bool:
    return ending(path) in ENDINGS or format_of(path) in WRITERS


def check(world: "World", path: FileName, look: Look) -> None:
    """Raises now what saving would."""
    if not can_save(path):
        raise ValueError(f"{path}: a world is saved as {', '.join(ENDINGS)}")
    if ending(path) == ".png":
        world.view(look)
    elif format_of(path) in WRITERS:
        check_lossless(path, world.dynamics.rule, world.notes)


def save(world: "World", path: FileName, look: Look, run: dict[str, Any] | None = None) -> None:
    """`look` is for a picture, and `run` goes into a snapshot's header."""
    check(world, path, look)
    kind, (x, y, width, height) = ending(path), world.extent
    with replacing(path, world.team.leads) as file:
        if kind == ".png":
            rgb = world.render(look.scale, fit=look.fit, region=look.region, palette=look.palette)
            write_png(file, rgb)
        elif kind == ".npy":
            boxes = ((x, y + part.start, width, len(part)) for part in slices(world, SLICE_CELLS))
            write_npy(file, width, height, map(world.to_numpy, boxes))
        elif kind == ".npz":
            state = world.generation, world.dynamics, world.checksum(), (x, y), world.notes
            header, rows = (
                Header(width, height, *state, run),
                partial(world.read_packed, for_all=False),
            )
            if world.team.leads:
                write_snapshot(file, header, rows)
            else:
                for span in spans(header, chunk_rows_for(header)):
                    rows(*span)
        else:
            write_pattern(file, path, pattern_of(world))
    world.team.gather(None)  # the file is there before any goes on


def slices(world: "World", cells: int) -> list[range]:
    width, height = world.width, world.height
    rows = max(1, cells // max(1, width))
    return [range(top, min(top + rows, height)) for top in range(0, height if width else 0, rows)]


def pattern_of(world: "World") -> Pattern:
    """The cells that differ from the background, in Golly's coordinates."""
    grid, (x, y, width, height) = world.dynamics.grid, world.extent
    size = 0 if grid.open[0] else width, 0 if grid.open[1] else height
    inverted = world.background and not grid.unbounded
    background = pack(np.full((1, width), inverted, np.uint8), world.dynamics.planes)
    cells = SLICE_CELLS * max(1, min(64, world.extent.area // max(1, 32 * world.population)))
    chunks = (
        (rows.start, world.read_packed(rows.start, rows.stop) ^ background)
        for rows in slices(world, cells)
    )
    spec = RuleSpec(world.dynamics.rule, grid, size)
    pattern = Pattern.from_packed(chunks, x, y)
    return pattern.placed(
        *top_left(size), spec=spec, generation=world.generation, notes=world.notes
    )
