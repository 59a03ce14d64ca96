"""Moves cells into and out of planes, a slice at a time so that memory stays flat."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import Numbers
from gpuca.base.geometry import MAX_SIDE, Box, Region
from gpuca.base.interrupts import let_through
from gpuca.base.packing import Packed, pack, runs_in, unpack
from gpuca.engines.planes.storage import Band, Planes
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.randomness import HASH_DEFINES, Purpose, keys

SLICE_CELLS = 1 << 20
DIGIT_GATES = 25
"""For a word of soup, and each binary digit of its density."""


def slice_rows(runs: range) -> int:
    return max(1, SLICE_CELLS // (32 * len(runs)))


def viewport(planes: Planes, band: Band, rows: range, runs: range) -> tuple[int, int, int, int]:
    texels_for = planes.layout.texels_for
    return texels_for(runs.start), rows.start - band.held.start, texels_for(len(runs)), len(rows)


def download(planes: Planes, band: Band, rows: range, runs: range) -> Packed:
    texels = planes.read_texels(band, viewport(planes, band, rows, runs))
    return planes.layout.from_texels(texels, len(runs))


def upload(planes: Planes, band: Band, rows: range, runs: range, packed: Packed) -> None:
    box = viewport(planes, band, rows, runs)
    planes.device.write(planes.front(band), box, planes.layout.to_texels(packed))


def runs_under(planes: Planes, region: Region) -> tuple[range, slice]:
    """The runs of the texels that a region touches, and its columns among their cells."""
    unit = planes.layout.texel_runs
    first = region.x // (32 * unit) * unit
    end = min(-(-runs_in(region.right) // unit) * unit, planes.layout.runs)
    return range(first, end), slice(region.x - 32 * first, region.right - 32 * first)


def read_cells(planes: Planes, region: Region, hidden: bool) -> NDArray[np.uint8]:
    count = planes.layout.planes - (0 if hidden else planes.layout.hidden_planes)
    cells = np.zeros((region.height, region.width), np.uint8)
    runs, columns = runs_under(planes, region)
    with planes.device.active():
        for band, rows in planes.slices(region.y, region.bottom, slice_rows(runs)):
            let_through()
            part = unpack(download(planes, band, rows, runs)[:, :count])
            cells[rows.start - region.y : rows.stop - region.y] = part[:, columns]
    planes.team.merge(cells, planes.share_of(region.y, region.bottom))
    return cells


def write_cells(
    planes: Planes,
    region: Region,
    cells: Numbers,
    dynamics: Dynamics,
    mask: NDArray[np.bool_] | None = None,
) -> None:
    runs, columns = runs_under(planes, region)
    with planes.changing():
        planes.mark_edited(region)
        for band, rows in planes.slices(region.y, region.bottom, slice_rows(runs)):
            these = slice(rows.start - region.y, rows.stop - region.y)
            part = cells[these].astype(np.uint8, copy=False)
            part = dynamics.rule.with_hidden(part, dynamics.seed, region.x, rows.start)
            if region.width < planes.layout.width or mask is not None:
                around = unpack(download(planes, band, rows, runs))
                np.copyto(around[:, columns], part, where=True if mask is None else mask[these])
                part = around
            upload(planes, band, rows, runs, pack(part, planes.layout.planes))


def read_rows(planes: Planes, top: int, end: int) -> Packed:
    """Those of other processes are left zero."""
    runs = range(planes.layout.runs)
    packed = np.zeros((end - top, planes.layout.planes, len(runs)), "<u4")
    with planes.device.active():
        for band, rows in planes.slices(top, end, 32 * slice_rows(runs)):
            packed[rows.start - top : rows.stop - top] = download(planes, band, rows, runs)
    return packed


def write_rows(planes: Planes, top: int, packed: Packed) -> None:
    runs = range(planes.layout.runs)
    with planes.changing():
        planes.mark_edited(Region(0, top, planes.layout.width, len(packed)))
        for band, rows in planes.slices(top, top + len(packed), 32 * slice_rows(runs)):
            upload(planes, band, rows, runs, packed[rows.start - top : rows.stop - top])


def sheet_slices(planes: Planes, lines: range) -> Iterator[tuple[slice, Box]]:
    """Cuts lines of a sheet's worlds into lots: each lot's place among them, and its texels."""
    layout, across = planes.layout, planes.layout.sheet[0]
    most = max(1, SLICE_CELLS // (across * 32 * layout.runs * layout.height))
    for first in range(0, len(lines), most):
        count = min(most, len(lines) - first)
        box = 0, lines[first] * layout.height, across * layout.texels, count * layout.height
        yield slice(first, first + count), box


def read_worlds(planes: Planes, lines: range | None = None) -> Packed:
    """(worlds, height, planes, runs), of a sheet or of some of its lines of worlds."""
    layout, (across, down) = planes.layout, planes.layout.sheet
    if layout.worlds == 1:
        return read_rows(planes, 0, layout.height)[None]
    lines, each = lines or range(down), (layout.height, layout.planes, layout.runs)
    packed = np.empty((len(lines), across, *each), "<u4")
    with planes.device.active():
        for some, box in sheet_slices(planes, lines):
            let_through()
            packed[some] = layout.from_sheet(planes.read_texels(planes.bands[0], box))
    return packed.reshape(-1, *each)


def write_worlds(planes: Planes, packed: Packed, lines: range | None = None) -> None:
    """Fills a sheet, or some of its lines of worlds."""
    layout, (across, down) = planes.layout, planes.layout.sheet
    if layout.worlds == 1:
        write_rows(planes, 0, packed[0])
        return
    by_line = packed.reshape(-1, across, *packed.shape[1:])
    with planes.changing():
        planes.mark_edited()
        for some, box in sheet_slices(planes, lines or range(down)):
            texels = np.zeros((box[3], box[2], 4), np.uint32)
            layout.from_sheet(texels)[...] = by_line[some]
            planes.device.write(planes.front(planes.bands[0]), box, texels)


def copy_planes(source: Planes, target: Planes) -> None:
    """Copies the cells and the generation, through the host only between devices."""
    source.check_usable()
    with target.changing(afresh=True):
        if source.layout.worlds > 1:
            source.copy_sheet(target.front(target.bands[0]))
        elif source.device is target.device:
            for into in target.bands:
                for band, rows in source.slices(into.owned.start, into.owned.stop, len(into.owned)):
                    source.copy_rows(band, rows, target.front(into), rows.start - into.held.start)
        else:
            step = 32 * slice_rows(range(source.layout.runs))
            for _, rows in source.slices(0, source.layout.height, step):
                write_rows(target, rows.start, read_rows(source, rows.start, rows.stop))
        target.set_generation(source.clock.generation)


def copy_moved(source: Planes, target: Planes, x: int, y: int) -> None:
    """Fills `target` from (x, y) of `source` on, with 0 where that has no cells."""
    fill_soup(target, 0, 0)
    if abs(x) > MAX_SIDE:
        return
    with target.changing():
        program = source.device.program("copy_moved.frag", source.layout.defines)
        for into in target.bands:
            owned = into.owned
            for band, rows in source.slices(owned.start + y, owned.stop + y, len(owned)):
                source.sample(program, band)
                program.set(offset=(x, into.held.start + y), width=target.layout.width)
                box = 0, rows.start - y - into.held.start, target.layout.texels, len(rows)
                target.device.draw(program, target.front(into).framebuffer, box)


def fill_soup(planes: Planes, density: float, seed: int) -> None:
    """Fills the world with states 0 and 1. A density of 0 clears it."""
    whole, fraction = divmod(round(density * 2**32), 2**32)
    digits = len(f"{fraction:032b}".rstrip("0"))
    with planes.changing(afresh=True):
        planes.mark_edited()
        program = planes.device.program(
            "random_soup.frag", (*planes.layout.defines, *HASH_DEFINES.items())
        )
        program.set(
            width=planes.layout.width,
            density=fraction,
            digits=digits,
            full=whole,
            keys=keys(seed, Purpose.SOUP, 0, 32).tobytes(),
        )
        for band in planes.bands:
            program.set(band_top=band.held.start)
            gates = DIGIT_GATES * digits * 4 * planes.layout.texels * band.rows
            planes.device.draw(program, planes.front(band).framebuffer, gates=gates)
            planes.device.wait()
