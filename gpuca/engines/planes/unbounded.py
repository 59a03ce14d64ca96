"""The engine of an unbounded world, whose planes follow the live cells."""

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import short
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import MAX_SIDE, Region
from gpuca.base.interrupts import uninterrupted
from gpuca.base.memory import check_memory
from gpuca.base.packing import Packed
from gpuca.engines.planes import measuring, transfer
from gpuca.engines.planes.bounded import BoundedPlanes, Storage, check_generation
from gpuca.engines.planes.layout import Layout
from gpuca.engines.planes.storage import Clock, Planes
from gpuca.engines.protocol import Watch
from gpuca.quadtrees import regions
from gpuca.quadtrees.tree import LEAF_SIDE, Quadtree
from gpuca.rules.randomness import seal

CROP_CELLS = 1 << 26
MARGIN = (64, 1024)
"""The least and the most cells round an unbounded pattern that has just been moved."""


class SpreadOut(TooLargeError):
    """The live cells are too far apart for planes to hold. The world is as it was."""


class UnboundedPlanes(BoundedPlanes):
    """The planes hold the live cells, and a margin for them to move in."""

    # Each is about the cells under that very clock: any step or edit makes a new one.
    _box: tuple[Clock, Region | None] | None = None
    _safe: tuple[Clock, int] | None = None

    def bounding_box(self) -> Region | None:
        if self._box is None or self._box[0] is not self.planes.clock:
            self._box = self.planes.clock, super().bounding_box()
        return self._box[1]

    @property
    def extent(self) -> Region:
        return self._on_open_sides(self.bounding_box() or Region(0, 0, 0, 0))

    def _on_open_sides(self, region: Region) -> Region:
        across, down = (region if is_open else self.room for is_open in self.dynamics.grid.open)
        return Region(across.x, down.y, across.width, down.height)

    def _cropped(self, region: Region) -> Planes:
        crop = Planes(self.device, Layout(region.width, region.height, self.dynamics.planes))
        transfer.copy_moved(self.planes, crop, *self._local(region)[:2])
        return crop

    def _packed(self, region: Region) -> Packed:
        return transfer.read_rows(self._cropped(region), 0, region.height)

    def read_packed(self, top: int, end: int, for_all: bool) -> Packed:
        return self._packed(self.extent._replace(height=end - top).moved(0, top))

    def checksum(self) -> str:
        extent, sums = self.extent, np.zeros((2, 1), np.int64)
        for strip in extent.strips(CROP_CELLS):
            sums += measuring.checksum_sums(self._cropped(strip), strip.y - extent.y)
        return seal(sums, extent.width, extent.height)[0]

    def tree(self) -> Quadtree:
        if (box := self.bounding_box()) is None:
            return Quadtree.empty()
        whole = regions.aligned(box)
        if whole.area > CROP_CELLS:
            check_memory(
                5 * min(whole.area, LEAF_SIDE**2 * self.population()), "the pattern's tree"
            )
        strips = whole.strips(
            whole.width * LEAF_SIDE * (1 + CROP_CELLS // LEAF_SIDE // whole.width)
        )
        return regions.from_packed(whole, map(self._packed, strips))

    def plant(self, tree: Quadtree, generation: int) -> None:
        storage = self._room_for(self._with_margin(tree.box or Region(0, 0, 0, 0)), generation)
        for strip in storage.region.strips(CROP_CELLS):
            packed = regions.read_packed(tree, strip, self.dynamics.planes)
            transfer.write_rows(storage.stepper.planes, strip.y - storage.region.y, packed)
        self._storage, self._due = storage, 0

    def read(self, region: Region, hidden: bool) -> NDArray[np.uint8]:
        stored = region.overlap(self.room)
        if stored == region:
            return super().read(region, hidden)
        cells = np.zeros((region.height, region.width), np.uint8)
        if stored:
            part = stored.moved(-region.x, -region.y)
            cells[part.y : part.bottom, part.x : part.right] = super().read(stored, hidden)
        return cells

    @uninterrupted()
    def fill_soup(self, density: float, seed: int, region: Region) -> None:
        self._storage = self._allocate(self._on_open_sides(region), self.generation)
        super().fill_soup(density, seed, region)

    def reserve(self, region: Region) -> None:
        if self.room.overlap(region) != region:
            self._move(self._with_margin(region.joined(self.bounding_box())))

    def advance(self, steps: int, watch: Watch) -> None:
        while steps:
            if watch:
                watch()
            safe = self._safe[1] if self._safe and self._safe[0] is self.planes.clock else 0
            if not safe and self.bounding_box() is None:
                self._move(self._with_margin(Region(0, 0, 0, 0)))
                self.planes.set_generation(self.planes.clock.generation + steps)
                return
            safe = safe or self._make_safe()
            taken = min(steps, safe)
            super().advance(taken, watch)
            self._safe = self.planes.clock, safe - taken
            steps -= taken

    def _make_safe(self) -> int:
        """How many generations are safe. Moves the planes if that is few, or they are too large."""
        box = self.extent
        wanted = self._with_margin(box)
        if (
            4 * self._steps_to_edge(box, self.room) < self._steps_to_edge(box, wanted)
            or self.room.area > 2 * wanted.area
        ):
            self._move(wanted)
        safe = self._steps_to_edge(box, self.room)
        return safe - safe % 16 if safe > 16 else safe

    def _steps_to_edge(self, box: Region, within: Region) -> int:
        gaps = [
            (box.x - within.x, within.right - box.right),
            (box.y - within.y, within.bottom - box.bottom),
        ]
        open_gaps = (
            min(pair)
            for pair, is_open in zip(gaps, self.dynamics.grid.open, strict=True)
            if is_open
        )
        return min(open_gaps) // self.dynamics.rule.reach

    def _with_margin(self, box: Region) -> Region:
        reach = self.dynamics.rule.reach
        margin = max(reach + 16, MARGIN[0], min(box.width // 32, box.height // 32, MARGIN[1]))
        # Blocks start at even coordinates, and a torus is quickest in whole texels.
        left, top = box.x - margin & ~1, box.y - margin & ~1
        width, height = box.right + margin - left + 127 & ~127, box.bottom + margin - top + 1 & ~1
        return self._on_open_sides(Region(left, top, width, height))

    def _move(self, region: Region) -> None:
        storage = self._room_for(region, self.planes.clock.generation)
        transfer.copy_moved(self.planes, storage.stepper.planes, *self._local(region)[:2])
        self._storage = storage

    def _room_for(self, region: Region, generation: int) -> Storage:
        check_generation(generation)
        try:
            if max(region.width, region.height) > MAX_SIDE:
                size = f"{short(region.width)}x{short(region.height)}"
                raise TooLargeError(f"{size} is past {MAX_SIDE} a side")
            return self._allocate(region, generation)
        except TooLargeError as error:
            raise SpreadOut(
                f"the pattern is too spread out at generation {short(generation)}: {error}"
            ) from None
