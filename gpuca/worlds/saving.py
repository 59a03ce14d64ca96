"""Writes a world as it is now: a picture, an array, a pattern or a snapshot."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import MAX_GENERATION
from gpuca.base.errors import TooLargeError, too_large_for
from gpuca.base.files import FileName, ending, replacing
from gpuca.base.geometry import Box, Region, array_region
from gpuca.base.packing import pack
from gpuca.cluster.team import Team
from gpuca.formats.npy import write_npy
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.writing import (
    WRITERS,
    check_fits,
    check_lossless,
    check_notation,
    check_pattern,
    format_of,
    write_pattern,
)
from gpuca.formats.pictures.label import Label
from gpuca.formats.pictures.look import Look
from gpuca.formats.pictures.palettes import middle_colours
from gpuca.formats.pictures.png import write_png
from gpuca.formats.snapshot import (
    Header,
    chunk_rows_for,
    spans,
    write_snapshot,
    write_tree_snapshot,
)
from gpuca.quadtrees.editing import cropped
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import RuleSpec
from gpuca.rules.grids import PLANE, top_left
from gpuca.worlds.board import Board
from gpuca.worlds.vastness import SMALL_AREA, checksum_if_any, is_vast, reads_best_as_tree

ENDINGS = (".png", ".npy", ".npz", *WRITERS)
SLICE_CELLS = 1 << 20


def can_save(path: FileName) -> bool:
    return ending(path) in ENDINGS or format_of(path) in WRITERS


def options_for(path: FileName) -> list[str]:
    """The fields of a `Look` that have a bearing on that file. A snapshot is always whole."""
    if ending(path) == ".npz":
        return []
    holds_cells = ending(path) == ".npy" or format_of(path) in WRITERS
    return ["region"] if holds_cells else [field.name for field in fields(Look)]


def options_unused(path: FileName, look: Look) -> list[str]:
    return [option for option in look.given() if option not in options_for(path)]


def check(world: Board, path: FileName, look: Look) -> None:
    """Raises what saving the world as it is now would, as far as that is quick to know."""
    if not can_save(path):
        raise ValueError(f"{path}: a world is saved as {', '.join(ENDINGS)}")
    if ending(path) == ".png":
        with too_large_for(path):
            world.view(look)
    elif ending(path) == ".npy":
        with too_large_for(path):
            check_disk_room(path, array_region(world.region(look.region)), world.team)
    elif format_of(path) in WRITERS:
        check_lossless(path, world.dynamics.rule, world.notes)
        if world.engine == "hashlife":
            check_pattern(path, pattern_of(world, look.region))
        elif box := (box := world.bounding_box()) and box.overlap(world.region(look.region)):
            check_fits(path, box)


def check_text(world: Board, name: str, region: Box | None) -> None:
    """The same for RLE that goes to no file."""
    check_notation(name, world.dynamics.rule)
    if world.engine == "hashlife":
        check_pattern(name, pattern_of(world, region))


def check_disk_room(path: FileName, array: Region, team: Team) -> None:
    folder = os.path.dirname(os.path.realpath(path))
    with team.together():
        free = shutil.disk_usage(folder).free if team.leads and os.path.isdir(folder) else 0
        if 0 < free < array.area > SMALL_AREA:  # some file systems do not know, and say 0
            raise TooLargeError(
                f"an array of {array.dimensions} needs {array.area / 2**30:,.1f} GiB, and the "
                f"disk has {free / 2**30:,.1f} GiB free: give a region, or use .npz"
            )


def save(world: Board, path: FileName, look: Look, run: dict[str, Any] | None = None) -> None:
    """Takes from `look` what suits the file. `run` goes into a snapshot's header."""
    check(world, path, look)
    write: Callable[[IO[bytes]], None]
    parts: Iterator[NDArray[Any]] = iter(())
    if ending(path) == ".png":
        write = partial(write_png, rgb=picture_of(world, look), label=label_of(world, look).text())
    elif ending(path) == ".npy":
        region = world.region(look.region)
        parts = map(world.to_numpy, region.strips(SLICE_CELLS))
        write = partial(write_npy, width=region.width, height=region.height, rows=parts)
    elif ending(path) == ".npz":
        in_rows = world.generation <= MAX_GENERATION and not is_vast(world)
        x, y, width, height = world.extent
        checksum = (in_rows and checksum_if_any(world)) or ""
        state = world.generation, world.dynamics, checksum, (x, y), world.notes
        header = Header(width, height, *state, run)
        if checksum:
            rows = spans(header, chunk_rows_for(header))
            parts = (world.read_packed(*span, False) for span in rows)
            write = partial(write_snapshot, header=header, chunks=parts)
        else:
            write = partial(write_tree_snapshot, header=header, tree=world.tree().compact())
    else:
        write = partial(write_pattern, path=path, pattern=pattern_of(world, look.region))

    with world.team.together():
        try:
            if world.team.leads:
                with replacing(path) as file:
                    write(file)
        except OSError:
            hand_over(world, parts)
            raise
        hand_over(world, parts)


def hand_over(world: Board, parts: Iterator[object]) -> None:
    """Processes that share a world all read every part, whether or not they write it."""
    for _ in parts if world.team.size > 1 else ():
        pass


def picture_of(world: Board, look: Look) -> NDArray[np.uint8]:
    return world.render(
        look.scale, fit=look.fit, region=look.region, palette=look.palette, grid=look.grid
    )


def label_of(world: Board, look: Look) -> Label:
    """A part of a bounded world becomes a world with dead edges, and no sources or drains."""
    view, dynamics = world.view(look), world.dynamics
    region = view.region
    if region != world.extent and not all(dynamics.grid.open):
        dynamics, region = Dynamics(dynamics.rule, PLANE, world.seed), region._replace(x=0, y=0)
    colours = middle_colours(world.colours(look.palette), look.marks(view))
    return Label(dynamics, world.generation, region, (view.width, view.height), colours)


def slices(world: Board, cells: int) -> list[range]:
    """The rows of its array, about that many cells at a time."""
    return [range(s.y, s.bottom) for s in Region(0, 0, world.width, world.height).strips(cells)]


def pattern_of(world: Board, region: Box | None = None) -> Pattern:
    """The cells, or a region's, that differ from the background, in Golly's coordinates."""
    grid = world.dynamics.grid
    size = 0 if grid.open[0] else world.width, 0 if grid.open[1] else world.height
    spec = RuleSpec(world.dynamics.rule, grid, size)
    return live_cells(world, region).placed(
        *top_left(size), spec=spec, generation=world.generation, notes=world.notes
    )


def live_cells(world: Board, region: Box | None) -> Pattern:
    if region is None and reads_best_as_tree(world):
        return Pattern.from_tree(world.tree())
    if world.engine == "hashlife":
        return Pattern.from_tree(cropped(world.tree(), world.region(region)))
    grid, planes, (x, y, width, _) = world.dynamics.grid, world.dynamics.planes, world.extent
    if region is None:
        cells = SLICE_CELLS * max(1, min(64, world.extent.area // max(1, 32 * world.population)))
        chunks = (
            (rows.start, world.read_packed(rows.start, rows.stop)) for rows in slices(world, cells)
        )
    else:
        x, y, width, _ = part = world.region(region).overlap(world.extent) or Region(0, 0, 0, 0)
        chunks = (
            (strip.y - y, pack(world.to_numpy(strip), planes)) for strip in part.strips(SLICE_CELLS)
        )
    inverted = world.background and not grid.unbounded
    background = pack(np.full((1, width), inverted, np.uint8), planes)
    return Pattern.from_packed(((top, packed ^ background) for top, packed in chunks), x, y)
