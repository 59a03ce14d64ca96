"""Cells to and from the RLE that other programs put on the clipboard."""

import io

import numpy as np

from gpuca import Region, TooLargeError, World
from gpuca.base.packing import pack
from gpuca.formats.patterns.lookup import find_pattern
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.reading import read_pattern
from gpuca.formats.patterns.rle import write_rle
from gpuca.rules.families import RuleSpec
from gpuca.viewer.model.edits import Cells
from gpuca.viewer.model.numerals import numeral

MOST_CELLS = 1 << 26
MOST_SHARED = 16_000_000
"""Characters. GLFW gives X the clipboard in one request, which cannot be much longer."""


def check_size(region: Region) -> Region:
    if region.area > MOST_CELLS:
        raise TooLargeError(
            f"{numeral(region.width)} x {numeral(region.height)} cells are too many to hold: "
            f"the limit is {MOST_CELLS:,}. Save and open whole worlds instead"
        )
    return region


def cells_of(pattern: Pattern) -> Cells:
    if not check_size(pattern.box).area:
        raise ValueError("that pattern has no live cells")
    return pattern.to_numpy()


def library_cells(name: str) -> Cells:
    return cells_of(find_pattern(name))


class Clipboard:
    """Text for the system's clipboard. This one only remembers it: the window's passes it on."""

    def __init__(self) -> None:
        self._text = ""
        self._copied: Cells | None = None

    def read(self) -> str:
        return self._text

    def write(self, text: str) -> None:
        self._text = text

    def copy(self, world: World, region: Region) -> bool:
        """Returns whether other programs can have it. Sand's cells stay in here."""
        cells = world.to_numpy(check_size(region))
        if world.dynamics.rule.takes_patterns:
            pattern = Pattern.from_packed([(0, pack(cells, world.dynamics.planes))], *region[:2])
            pattern = pattern.placed(0, 0, spec=RuleSpec(world.dynamics.rule))
            self.write(text := b"".join(write_rle(pattern)).decode())
            return len(text) <= MOST_SHARED
        self._copied = cells
        return False

    def pattern(self, rule: RuleSpec | None = None) -> Pattern:
        if not (text := self.read()).strip():
            raise ValueError("the clipboard has no text: copy a selection or some RLE first")
        return read_pattern(io.BytesIO(text.encode()), "the clipboard", rule)

    def paste(self, world: World) -> Cells:
        if world.dynamics.rule.takes_patterns:
            return cells_of(self.pattern(RuleSpec(world.dynamics.rule)))
        if self._copied is None:
            family = world.dynamics.rule.family
            raise ValueError(
                f"nothing has been copied from a {family} world: select and copy first"
            )
        if not np.isin(self._copied, world.states).all():
            raise ValueError("the copy has materials that this world lacks")
        return self._copied
