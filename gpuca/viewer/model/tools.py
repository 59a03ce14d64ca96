"""What the mouse does to a world: the brush, the selection and the stamp."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

import numpy as np

from gpuca import Region, World
from gpuca.base.shapes import Cell
from gpuca.viewer.model import edits
from gpuca.viewer.model.clipboard import Clipboard, check_size, library_cells
from gpuca.viewer.model.document import Document
from gpuca.viewer.model.edits import Cells

MAX_BRUSH = 512
LONGEST_DAB = 1 << 16
"""Cells, on an unbounded world. The pointer goes further only when the view jumps under it."""


class Swatch(NamedTuple):
    state: int
    name: str
    pours: bool = False
    """Whether it fills only empty cells. Otherwise it replaces what is there."""


def swatches_of(world: World) -> list[Swatch]:
    """What its brush can draw."""
    rule = world.dynamics.rule
    return [
        Swatch(state, name, state in rule.poured_states) for state, name in rule.state_names.items()
    ]


ERASER = Swatch(0, "empty")


class Tool(Enum):
    DRAW = "Draw"
    ERASE = "Erase"
    SELECT = "Select"
    PAN = "Pan"


def turned(cells: Cells) -> Cells:
    return np.rot90(cells, -1)


def turned_back(cells: Cells) -> Cells:
    return np.rot90(cells)


def centred_on(cell: Cell, cells: Cells) -> Region:
    height, width = cells.shape
    return Region(cell[0] - width // 2, cell[1] - height // 2, width, height)


class Tools:
    def __init__(self, document: Document, clipboard: Clipboard) -> None:
        self._document, self._clipboard, world = document, clipboard, document.world
        self.tool = Tool.DRAW
        self.size = 1
        """The brush's width in cells."""
        if world.dynamics.rule.sprayed:
            self.resize(min(world.width, world.height) // 30)
        swatches = swatches_of(world)
        self._state = next((swatch for swatch in swatches if swatch.pours), swatches[0]).state
        self.selection: Region | None = None
        self.stamp: Cells | None = None
        """The cells that follow the pointer, until they are put away."""
        self._ink: Swatch | None = None
        self._anchor: Cell | None = None
        self._last: Cell = 0, 0
        self._joined = False

    @property
    def swatch(self) -> Swatch:
        swatches = swatches_of(self._document.world)
        return next((swatch for swatch in swatches if swatch.state == self._state), swatches[0])

    @property
    def painting(self) -> bool:
        return self._ink is not None

    def take(self, tool: Tool) -> None:
        self.tool, self.stamp = tool, None

    def dip(self, state: int) -> None:
        self._state = state
        self.take(Tool.DRAW)

    def pick_stamp(self, name: str) -> None:
        self._document.world.dynamics.rule.check_takes_patterns()
        self.stamp = library_cells(name)

    def next_swatch(self) -> None:
        swatches = swatches_of(self._document.world)
        self.dip(swatches[(swatches.index(self.swatch) + 1) % len(swatches)].state)

    def resize(self, size: int) -> None:
        self.size = min(max(size, 1), MAX_BRUSH)

    def grow(self, sign: int) -> None:
        self.resize(self.size + sign * max(1, self.size // 4))

    def press(self, cell: Cell, primary: bool) -> None:
        world, self._last = self._document.world, cell
        if self.stamp is not None and primary:
            box = centred_on(cell, self.stamp)
            if edits.within(world, box):
                self._document.draw(edits.stamp(self.stamp, box.x, box.y))
        elif self.stamp is not None:
            self.stamp = None
        elif self.tool is Tool.SELECT and primary:
            self._anchor, self.selection = cell, None
        else:
            ink = self.swatch if primary and self.tool is Tool.DRAW else ERASER
            spot = edits.within(world, Region(*cell, 1, 1))
            toggles = self.size == 1 and not world.dynamics.rule.sprayed
            if toggles and spot and world.to_numpy(spot) == ink.state:
                ink = ERASER
            self._ink, self._joined = ink, False
            self._paint(cell)

    def drag(self, cell: Cell) -> None:
        if cell == self._last:
            return
        if self._anchor is not None:
            box = Region(*self._anchor, 1, 1).joined(Region(*cell, 1, 1))
            self.selection = edits.within(self._document.world, box)
        self._paint(cell)
        self._last = cell

    def pour(self) -> None:
        """Call this before the world steps."""
        if self._ink and self._document.world.dynamics.rule.sprayed:
            self._paint(self._last)

    def release(self) -> None:
        self._ink = self._anchor = None

    def _paint(self, cell: Cell) -> None:
        if self._ink is None:
            return
        reach, (x, y) = self.size // 2, self._last
        span = Region(x, y, 1, 1).joined(Region(*cell, 1, 1))
        span = Region(span.x - reach, span.y - reach, *(side + 2 * reach for side in span[2:]))
        if max(span[2:]) > LONGEST_DAB and self._document.world.dynamics.grid.unbounded:
            self.release()
        elif edits.within(self._document.world, span):
            edit = edits.stroke(self._last, cell, self.size, self._ink.state, self._ink.pours)
            self._document.draw(edit, self._joined)
            self._joined = True

    def put_away(self) -> bool:
        """Drops the stamp, or else the selection. Returns whether there was either."""
        if self.stamp is not None:
            self.stamp = None
        elif self.selection:
            self.selection = None
        else:
            return False
        return True

    def select_all(self) -> None:
        extent = self._document.world.extent
        self.selection = extent if extent.area else None

    def _selected(self) -> Region:
        self._document.timeline.settle()
        if box := self.selection and edits.within(self._document.world, self.selection):
            return box
        raise ValueError("nothing is selected: drag with the Select tool first")

    def copy(self) -> bool:
        region = self._selected()
        return self._clipboard.copy(self._document.world, region)

    def delete(self) -> None:
        self._document.draw(edits.erase(self._selected()))

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        self.stamp, self.selection = self._clipboard.paste(self._document.world), None

    def transform(self, change: Callable[[Cells], Cells]) -> None:
        """Turns or flips the stamp, or else the selected cells about their middle."""
        if self.stamp is not None:
            self.stamp = change(self.stamp)
            return
        was, world = check_size(self._selected()), self._document.world
        cells = change(world.to_numpy(was))
        box = centred_on((was.x + was.width // 2, was.y + was.height // 2), cells)
        if edits.within(world, box) != box:
            raise ValueError("the turned selection would reach outside the world")
        self._document.draw(edits.move(was, cells, box.x, box.y))
        self.selection = box
