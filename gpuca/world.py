"""What Life and sand worlds have in common."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import moderngl
import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gpuca import recording, saving
from gpuca.arguments import MAX_GENERATION, check_states, grid, whole_number, width_and_height
from gpuca.formats import png
from gpuca.formats.files import FileName
from gpuca.formats.packing import Packed
from gpuca.geometry import Box, Region, Size, View, region_within, world_size
from gpuca.gpu import drawing, reductions, transfer
from gpuca.gpu.device import Device
from gpuca.gpu.discovery import DeviceChoice, find_device
from gpuca.gpu.layout import Layout
from gpuca.gpu.planes import Planes
from gpuca.gpu.stepping import Stepper
from gpuca.look import Look
from gpuca.palettes import PaletteChoice, colour_table
from gpuca.rules.dynamics import Dynamics

NOTEBOOK_SIZE = 640, 640


@dataclass(frozen=True)
class Blank:
    """Stands for an array of zeros that would be too large to make."""

    width: int
    height: int


class World:
    """A grid of cells on a device. Make one with `Life`, `Sand` or `load`."""

    def __init__(
        self,
        cells: ArrayLike | Blank,
        dynamics: Dynamics,
        device: DeviceChoice = None,
        path: str | None = None,
    ) -> None:
        self.dynamics = dynamics
        if isinstance(cells, Blank):
            self._allocate((cells.width, cells.height), device, path)
            self.clear()
        else:
            array = grid(cells)
            self._allocate((array.shape[1], array.shape[0]), device, path)
            self.write(array)

    @classmethod
    def from_packed(
        cls,
        chunks: Iterable[tuple[int, Packed]],
        size: Size,
        dynamics: Dynamics,
        generation: int,
        device: DeviceChoice = None,
        path: str | None = None,
    ) -> Self:
        """A world from pieces that `read_packed` gave, each with its first row. Not checked."""
        world = object.__new__(cls)
        World.__init__(world, Blank(*size), dynamics, device, path)
        for top, packed in chunks:
            transfer.write_rows(world._planes, top, packed)
        world._planes.clock = world._planes.clock._replace(generation=generation)
        return world

    def _allocate(self, size: Size, device: DeviceChoice, path: str | None) -> None:
        size = world_size(size)
        self.dynamics.check_size(*size)
        found = find_device(device)
        path = found.choose_path(path)
        layout = Layout(*size, self.dynamics.planes, torus=self.boundary == "torus")
        self._stepper = Stepper(Planes(found, layout), self.dynamics, path)

    @property
    def _planes(self) -> Planes:
        return self._stepper.planes

    @property
    def width(self) -> int:
        return self._planes.layout.width

    @property
    def height(self) -> int:
        return self._planes.layout.height

    @property
    def generation(self) -> int:
        return self._planes.clock.generation

    @property
    def rule(self) -> str:
        return self.dynamics.rule.name

    @property
    def states(self) -> tuple[int, ...]:
        return self.dynamics.rule.states

    @property
    def boundary(self) -> str:
        return self.dynamics.boundary

    @property
    def seed(self) -> int:
        return self.dynamics.seed

    @property
    def device(self) -> Device:
        return self._planes.device

    @property
    def path(self) -> str:
        return self._stepper.path

    def step(self, steps: int = 1, watch: Callable[[], object] | None = None) -> None:
        """Advances the world. The device may still be busy on return: see `wait`.

        `watch` is called about 20 times a second; it may read the world but not change it. If it
        raises, or on Ctrl-C, the world stays whole at whichever generation it had reached.
        """
        steps = whole_number("steps", steps, 0, MAX_GENERATION - self.generation)
        self._stepper.advance(steps, watch)

    def wait(self) -> None:
        """Returns when the device has done all that was asked. Only timing needs this."""
        with self.device.active() as context:
            context.finish()

    @property
    def population(self) -> int:
        """How many cells are not 0."""
        return reductions.population(self._planes)

    def counts(self) -> dict[int, int]:
        """How many cells are in each state, 0 included."""
        counts = reductions.census(self._planes, self.states[1:])
        return dict(
            zip(self.states, [self.width * self.height - sum(counts), *counts], strict=True)
        )

    def bounding_box(self) -> Region | None:
        """(x, y, width, height) round the cells that are not 0, or None if there are none."""
        return reductions.bounding_box(self._planes)

    def checksum(self) -> str:
        """16 hex digits that depend on the size and the cells alone."""
        return reductions.checksum(self._planes)

    def to_numpy(self, region: Box | None = None) -> NDArray[np.uint8]:
        """The cells (height, width) of the world, or of the region (x, y, width, height)."""
        return transfer.read_cells(self._planes, region_within(region, self.width, self.height))

    def write(self, cells: ArrayLike, x: int = 0, y: int = 0) -> None:
        """Replaces a region with cells (height, width), the top-left one at (x, y)."""
        array = grid(cells)
        region = region_within((x, y, *array.shape[::-1]), self.width, self.height)
        check_states(array, self.states, self.rule)
        transfer.write_cells(self._planes, region, array)

    def fill(self, state: int, region: Box | None = None) -> None:
        """Sets the world, or the region (x, y, width, height), to one state."""
        x, y, width, height = region_within(region, self.width, self.height)
        self.write(
            np.broadcast_to(np.uint8(whole_number("state", state, 0, 255)), (height, width)), x, y
        )

    def clear(self) -> None:
        transfer.fill_soup(self._planes, 0, 0)

    def read_packed(self, top: int, end: int) -> Packed:
        """Rows from `top` up to `end` as bit planes: see `gpuca.formats.packing`."""
        region_within((0, top, self.width, end - top), self.width, self.height)
        return transfer.read_rows(self._planes, top, end)

    def render(
        self,
        scale: int = 1,
        *,
        fit: Size | None = None,
        region: Box | None = None,
        palette: PaletteChoice = None,
    ) -> NDArray[np.uint8]:
        """RGB (height, width, 3), at `scale` pixels a cell or as large as fits in `fit`.

        Where a pixel covers several cells, it is shaded by their density.
        """
        view = Look(scale, fit, region).view(self.width, self.height)
        return drawing.render(self._planes, view, self.states, colour_table(palette, self.states))

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        viewport: Box | None = None,
        *,
        region: Box | None = None,
        palette: PaletteChoice = None,
    ) -> None:
        """Fills a viewport of a framebuffer of this world's device, with row 0 at the top."""
        if framebuffer.ctx is not self.device.context:
            raise ValueError(
                "the framebuffer belongs to another context: "
                "first call world.move_to(gpuca.Device(context))"
            )
        x, y, width, height = before = framebuffer.viewport
        if viewport is not None:
            x, y, width, height = viewport
        shown = region_within(region, self.width, self.height)
        view = View(shown, *width_and_height("viewport", (width, height)))
        with self.device.active():
            painter = drawing.Painter(
                self._planes, view, self.states, colour_table(palette, self.states)
            )
            painter.paint(Region(0, 0, width, height), framebuffer, (x, y + height - 1), -1)
            framebuffer.viewport = before
            framebuffer.use()

    def save(
        self,
        path: FileName,
        scale: int = 1,
        *,
        fit: Size | None = None,
        region: Box | None = None,
        palette: PaletteChoice = None,
    ) -> None:
        """Writes a snapshot (.npz), the cells (.npy), or a picture (.png) as `render` draws it."""
        saving.save(self, path, Look(scale, fit, region, palette))

    def record(
        self,
        path: FileName,
        steps: int,
        every: int = 1,
        *,
        fps: float = recording.DEFAULT_FPS,
        scale: int = 1,
        fit: Size | None = None,
        region: Box | None = None,
        palette: PaletteChoice = None,
    ) -> None:
        """Advances `steps`, with a frame at the start, after each `every` steps and at the end.

        `path` is a .gif, .mp4 or .webm, or numbered PNG files such as frame-%04d.png.
        """
        end = self.generation + whole_number("steps", steps)
        every = whole_number("every", every, 1)
        with recording.Recorder(self, path, Look(scale, fit, region, palette), fps) as recorder:
            recorder.sample()
            while self.generation < end:
                self.step(min(every, end - self.generation))
                recorder.sample()

    def statistics(self) -> dict[str, int | None]:
        """The generation, the population, each state's count and the bounding box: a CSV row."""
        counts = self.counts()
        box = self.bounding_box() or (None,) * 4
        return {
            "generation": self.generation,
            "population": sum(counts.values()) - counts[0],
            **{f"state_{state}": count for state, count in counts.items()},
            **{f"box_{name}": value for name, value in zip(Region._fields, box, strict=True)},
        }

    def copy(self, *, device: DeviceChoice = None, path: str | None = None) -> Self:
        """An independent world with the same future, by default on the same device and path."""
        twin = object.__new__(type(self))
        twin.dynamics = self.dynamics
        if device is None:
            device, path = self.device, path or self.path
        twin._allocate((self.width, self.height), device, path)
        transfer.copy_planes(self._planes, twin._planes)
        return twin

    def restore(self, other: Self) -> None:
        """Takes the cells and the generation of a copy of this world."""
        if (other.width, other.height, other.rule) != (self.width, self.height, self.rule):
            raise ValueError(f"{self!r} cannot be restored from {other!r}")
        if other is not self:
            transfer.copy_planes(other._planes, self._planes)

    def move_to(self, device: DeviceChoice, path: str | None = None) -> None:
        self._stepper = self.copy(device=find_device(device), path=path)._stepper

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a world lives on a device and cannot be pickled: use world.save(path)")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a world lives on a device, so an array of it is always a copy")
        return np.asarray(self.to_numpy(), dtype)

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        png.write_png(file, self.render(fit=NOTEBOOK_SIZE))
        return file.getvalue()

    def __repr__(self) -> str:
        return (
            f"<gpuca.{type(self).__name__} {self.width}x{self.height}, {self.rule}, "
            f"{self.boundary} edges, generation {self.generation}>"
        )
