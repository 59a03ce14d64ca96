"""A world's cells on a device: bands of ping-pong textures."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gpuca.errors import TooLargeError
from gpuca.gpu.device import Device, Surface
from gpuca.gpu.layout import Layout, plan_bands
from gpuca.gpu.programs import Program

WORTH_CHECKING = 1 << 26
"""Bytes. Smaller worlds do not pay for a look at the free memory."""


@dataclass(frozen=True)
class Band:
    owned: range
    held: range
    surfaces: tuple[Surface, Surface]


class Clock(NamedTuple):
    """Replaced whole after each pass, so an interrupted pass leaves the world as it was."""

    generation: int
    front: int
    """Which surface of each band holds that generation."""
    fresh_rows: int
    """How many rows of each halo do. Every generation spoils one."""


class Planes:
    """Owns the textures. Their contents are undefined until something fills them."""

    def __init__(self, device: Device, layout: Layout) -> None:
        self.device, self.layout = device, layout
        self.clock = Clock(0, 0, 0)
        extents, self.halo_rows = plan_bands(layout, device.tuning, device.max_texture_side)
        self.bytes = sum(2 * 16 * layout.texels * len(extent.held) for extent in extents)
        self._check_memory()

        self.bands: list[Band] = []
        surfaces: list[Surface] = []
        release = device.release_with(self, surfaces)
        try:
            with device.active():
                for extent in extents:
                    for _ in range(2):
                        surfaces.append(device.surface((layout.texels, len(extent.held))))
                    self.bands.append(Band(extent.owned, extent.held, (surfaces[-2], surfaces[-1])))
        except BaseException:
            release()
            raise

    def _check_memory(self) -> None:
        # A software driver never reports that it is out of memory: the system kills the process.
        if self.device.hardware or self.bytes < WORTH_CHECKING:
            return
        import psutil

        free = psutil.virtual_memory().available
        if self.bytes > 0.9 * free:
            raise TooLargeError(
                f"a world of {self.layout.width}x{self.layout.height} needs "
                f"{self.bytes / 2**30:.1f} GiB, and {free / 2**30:.1f} GiB is free"
            )

    def front(self, band: Band) -> Surface:
        return band.surfaces[self.clock.front]

    def back(self, band: Band) -> Surface:
        return band.surfaces[1 - self.clock.front]

    def slices(self, top: int, end: int, most_rows: int) -> Iterator[tuple[Band, range]]:
        """Cuts world rows into pieces that each lie in one band."""
        for band in self.bands:
            last = min(end, band.owned.stop)
            for first in range(max(top, band.owned.start), last, most_rows):
                yield band, range(first, min(first + most_rows, last))

    def sample(self, program: Program, band: Band) -> None:
        """Makes a band what shaders/sampled.glsl reads."""
        texture = self.front(band).texture
        texture.use(0)
        program.set(
            world_size=(self.layout.width, self.layout.height),
            band_top=band.held.start,
            texel_size=(1 / self.layout.texels, 1 / len(band.held)),
        )

    def mark_edited(self) -> None:
        self.clock = self.clock._replace(fresh_rows=0)

    def set_generation(self, generation: int) -> None:
        self.clock = self.clock._replace(generation=generation, fresh_rows=0)

    def copy_rows(self, band: Band, rows: range, target: Surface, target_row: int) -> None:
        program = self.device.program("copy.frag", self.layout.defines)
        self.sample(program, band)
        program.set(row_offset=rows.start - band.held.start - target_row)
        program.draw(target.framebuffer, (0, target_row, self.layout.texels, len(rows)))

    def refresh_halos(self, needed: int) -> None:
        """Has neighbouring bands trade rows, unless `needed` rows of the halos are still right."""
        if not self.halo_rows or self.clock.fresh_rows >= needed:
            return
        depth = self.halo_rows
        for index, band in enumerate(self.bands):
            above, below = self.bands[index - 1], self.bands[(index + 1) % len(self.bands)]
            if band.held.start < band.owned.start:
                self.copy_rows(above, above.owned[-depth:], self.front(band), 0)
            if band.held.stop > band.owned.stop:
                self.copy_rows(below, below.owned[:depth], self.front(band), len(band.held) - depth)
        self.clock = self.clock._replace(fresh_rows=depth)
