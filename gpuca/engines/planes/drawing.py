"""Draws planes into a framebuffer or an array."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpuca.base.geometry import Region, View
from gpuca.base.interrupts import let_through
from gpuca.base.shading import SHADING_DEFINES
from gpuca.engines.planes.storage import Band, Planes
from gpuca.gl.device import Device
from gpuca.gl.disposal import Surface
from gpuca.gl.programs import Uniform

PART_SIDE = 2048
"""A picture is drawn and read in squares of this many pixels."""
FEW_STATES = 8
FAR = 1 << 30
"""Stands for any place beyond the stored cells."""
TURN_GATES = 100
"""For one turn of the loops that add up a pixel's cells."""


def cover(start: int, cells: int, pixels: int, first: int, count: int) -> NDArray[np.int32]:
    """(count, 4) for the pixels from `first`, along one axis: the cells [start, end) that each
    covers, how many pixels into its cell it is, and padding."""
    edges, rests = np.divmod(np.arange(first, first + count + 1, dtype=np.int64) * cells, pixels)
    edges = np.clip(edges + max(-FAR * FAR, min(start, FAR * FAR)), -FAR, FAR)
    ends, within = np.maximum(edges[1:], edges[:-1] + 1), rests[:-1] // cells
    return np.stack([edges[:-1], ends, within, within], axis=1).astype(np.int32)


def parts_of(width: int, height: int, side: int) -> list[Region]:
    """A picture's pixels, in squares."""
    return [
        Region(x, y, min(side, width - x), min(side, height - y))
        for y, x in product(range(0, height, side), range(0, width, side))
    ]


class Slice(NamedTuple):
    """World rows that one draw can reach, and the rows of pixels that touch them.

    Those run from `first` up to `last`. Those before `begun` start in an earlier slice, and those
    from `unfinished` on end in a later one.
    """

    band: Band
    rows: range
    first: int
    begun: int
    unfinished: int
    last: int


class Painter:
    """Draws part of a view. Needs the device to be active.

    `marks` is "grid", "discs" or empty, and shows where cells are large squares of whole pixels.
    """

    def __init__(
        self,
        planes: Planes,
        view: View,
        states: tuple[int, ...],
        colours: NDArray[np.uint8],
        marks: str = "",
    ) -> None:
        self._planes, self._device, self._view = planes, planes.device, view
        self._defines = (*planes.layout.defines, ("SHADED", view.shaded), *SHADING_DEFINES)
        self._cell_by_cell = len(states) > FEW_STATES
        self._row_turns = view.region.width // view.width // (1 if self._cell_by_cell else 32) + 2
        self._turns = self._row_turns * (view.region.height // view.height + 2)
        """At most, for a pixel."""
        self._uniforms: dict[str, Uniform] = {"empty": tuple(colours[0].tolist())}
        if view.shaded:
            listed = ", ".join(f"{state}u" for state in states[1:])
            counted = 0 if self._cell_by_cell else len(states) - 1
            self._defines += ("STATE_LIST", listed if counted else ""), ("STATE_COUNT", counted)
            self._uniforms["state_colours"] = colours[list(states[1:])].astype(np.uint32).tobytes()
        else:
            self._uniforms["scale"] = view.scale
            marks = marks if view.has_room_for_marks else ""
            self._defines += ("GRID", marks == "grid"), ("DISCS", marks == "discs")
        self._palette = self._device.scratch("palette", (len(colours), 1), 4, "f1").texture
        self._palette.write(np.pad(colours, ((0, 0), (0, 1))), (0, 0, len(colours), 1))

    def paint(
        self, part: Region, target: moderngl.Framebuffer, origin: tuple[int, int], y_direction: int
    ) -> range:
        """Puts the top-left pixel of `part` at `origin`, with its rows going in `y_direction`.

        Returns the rows of `part` that this process drew.
        """
        region, view = self._view.region, self._view
        across = cover(region.x, region.width, view.width, part.x, part.width)
        down = cover(region.y, region.height, view.height, part.y, part.height)
        lookup = self._device.scratch("cover", (max(part.width, part.height), 2), 4, "i4").texture
        lookup.write(across, (0, 0, part.width, 1))
        lookup.write(down, (0, 1, part.height, 1))
        carries = [self._device.scratch(f"carry {i}", (part.width, 1)) for i in range(2)]
        self._palette.use(1)
        lookup.use(2)

        slices = list(self._slices(down))
        if self._planes.team.size > 1 and view.shaded:
            self._carry_from_above(slices, carries, part.width)
        for piece in slices:
            for pixels, carry in (
                (range(piece.first, min(piece.begun, piece.unfinished)), carries[0]),
                (range(piece.begun, piece.unfinished), None),
            ):
                if pixels:
                    y = origin[1] + min(y_direction * pixels[0], y_direction * pixels[-1])
                    box = origin[0], y, part.width, len(pixels)
                    self._draw(piece, carry, target, box, origin, y_direction, partial=False)
            self._carry_on(piece, carries, part.width)
        return range(slices[0].first, slices[-1].unfinished) if slices else range(0)

    def _slices(self, down: NDArray[np.int32]) -> Iterator[Slice]:
        most_rows = height = self._planes.layout.height
        if self._turns > self._device.limits.loop_turns:
            most_rows = self._device.limits.loop_turns // self._row_turns - 1

        top, end = np.clip((down[0, 0], down[-1, 1] - 1), 0, height - 1).tolist()
        for band, rows in self._planes.slices(top, end + 1, most_rows):
            # The outermost slices also answer for the empty rows beyond them.
            span = rows.start or -2 * FAR, rows.stop if rows.stop < height else 2 * FAR
            begun, last = np.searchsorted(down[:, 0], span).tolist()
            first, unfinished = np.searchsorted(down[:, 1], span, "right").tolist()
            yield Slice(band, rows, first, begun, unfinished, last)

    def _carry_on(self, piece: Slice, carries: list[Surface], width: int) -> None:
        """Leaves the sums for the row of pixels that goes on past the slice in `carries[0]`."""
        if piece.unfinished < piece.last:
            carry = carries[0] if piece.unfinished < piece.begun else None
            box, row = (0, 0, width, 1), (0, -piece.unfinished)
            self._draw(piece, carry, carries[1].framebuffer, box, row, 1, partial=True)
            carries.reverse()

    def _carry_from_above(self, slices: list[Slice], carries: list[Surface], width: int) -> None:
        """Puts what other processes' rows add to this one's first row of pixels in `carries[0]`."""
        team, box = self._planes.team, (0, 0, width, 1)
        ours, theirs = np.zeros((2, width, 4), np.uint32)
        carries[0].texture.write(ours, box)
        for piece in slices:
            self._carry_on(piece, carries, width)
        self._device.read(carries[0].framebuffer, box, ours)
        goes_on = slices and slices[-1].unfinished < slices[-1].last
        for row, sums in team.gather((slices[-1].unfinished if goes_on else None, ours))[
            : team.rank
        ]:
            if slices and row == slices[0].first:
                theirs += sums
        carries[0].texture.write(theirs, box)

    def _draw(
        self,
        piece: Slice,
        carry: Surface | None,
        target: moderngl.Framebuffer,
        box: tuple[int, int, int, int],
        origin: tuple[int, int],
        y_direction: int,
        partial: bool,
    ) -> None:
        variant = ("PARTIAL", partial), ("CARRIED", carry is not None)
        program = self._device.program("draw_cells.frag", self._defines + variant)
        self._planes.sample(program, piece.band)
        if carry:
            carry.texture.use(3)
        program.set(palette=1, cover=2, carry=3, **self._uniforms)
        program.set(
            rows=(piece.rows.start, piece.rows.stop), origin=origin, y_direction=y_direction
        )
        turns = min(self._turns, self._device.limits.loop_turns)
        self._device.draw(program, target, box, TURN_GATES * turns * box[2] * box[3])


def render(
    planes: Planes, view: View, states: tuple[int, ...], colours: NDArray[np.uint8], marks: str = ""
) -> NDArray[np.uint8]:
    """RGB (height, width, 3)."""
    picture = np.empty((view.height, view.width, 3), np.uint8)
    with planes.device.active():
        painter = Painter(planes, view, states, colours, marks)
        parts = parts_of(view.width, view.height, min(PART_SIDE, planes.device.limits.texture_side))
        target = planes.device.scratch("picture", parts[0][2:], 4, "f1").framebuffer
        for part in parts:
            let_through()
            drawn = painter.paint(part, target, (0, 0), 1)
            place = picture[part.y : part.bottom, part.x : part.right]
            pixels = np.ascontiguousarray(place)
            planes.device.read(target, (0, 0, part.width, part.height), pixels)
            planes.team.merge(pixels, drawn)
            place[...] = pixels
    return picture


def draw(
    planes: Planes,
    view: View,
    states: tuple[int, ...],
    colours: NDArray[np.uint8],
    marks: str,
    target: moderngl.Framebuffer,
    corner: tuple[int, int],
) -> None:
    with planes.device.active():
        painter = Painter(planes, view, states, colours, marks)
        for part, origin in parts_on(
            planes.device, target, Region(*corner, view.width, view.height)
        ):
            painter.paint(part, target, origin, -1)


def draw_pixels(
    device: Device, rgba: NDArray[np.uint8], target: moderngl.Framebuffer, corner: tuple[int, int]
) -> None:
    with device.active():
        program = device.program("draw_pixels.frag", ())
        for part, (x, y) in parts_on(device, target, Region(*corner, *rgba.shape[1::-1])):
            texture = device.scratch("picture", part[2:], 4, "f1").texture
            pixels = np.ascontiguousarray(rgba[part.y : part.bottom, part.x : part.right])
            texture.write(pixels, (0, 0, *part[2:]))
            texture.use(0)
            program.set(picture=0, origin=(x, y))
            device.draw(program, target, (x, y + 1 - part.height, *part[2:]))


def parts_on(
    device: Device, target: moderngl.Framebuffer, viewport: Region
) -> Iterator[tuple[Region, tuple[int, int]]]:
    """A picture's parts, each with the fragment of its top-left pixel.

    Afterwards `target` is in use, with the viewport that it had.
    """
    before = target.viewport
    for part in parts_of(viewport.width, viewport.height, device.limits.texture_side):
        yield part, (viewport.x + part.x, viewport.bottom - 1 - part.y)
    target.viewport = before
    target.use()
