"""The engine of a bounded world, whose planes are all of it. protocol.py describes its methods."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import MAX_GENERATION, Numbers, short
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region, Size, View
from gpuca.base.interrupts import uninterrupted
from gpuca.base.packing import Packed
from gpuca.engines.planes import drawing, measuring, transfer
from gpuca.engines.planes.foresight import Foresight
from gpuca.engines.planes.layout import layout_for
from gpuca.engines.planes.planning import steps_to_put_off
from gpuca.engines.planes.stepping import Stepper
from gpuca.engines.planes.storage import Planes
from gpuca.engines.protocol import Watch
from gpuca.gl.discovery import Seat
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.randomness import seal


class Storage(NamedTuple):
    """Replaced whole, so an interrupted move leaves the world as it was."""

    stepper: Stepper
    region: Region


def check_generation(generation: int) -> None:
    if generation > MAX_GENERATION:
        raise TooLargeError(
            f"generation {short(generation)} is past the GPU's last, {MAX_GENERATION}: only "
            "HashLife goes further, so name no size, device, path or engine"
        )


class BoundedPlanes:
    name, last_generation = "gpu", MAX_GENERATION

    def __init__(
        self,
        seat: Seat,
        path: str,
        dynamics: Dynamics,
        region: Region,
        generation: int = 0,
        sheet: Size = (1, 1),
    ) -> None:
        """With a `sheet`, it steps that many worlds across and down, for sheets.py to read."""
        self.seat, self.device, self.team, self.path = seat, seat.device, seat.team, path
        self.dynamics, self._sheet, grid = dynamics, sheet, dynamics.grid
        if self.team.size > 1 and (grid.unbounded or grid.needs_frame):
            edges = "shifted torus" if grid.name == "torus" else grid.name
            raise ValueError(
                f"{edges} edges are not supported on several ranks: "
                "give a size, with dead edges or a plain torus"
            )
        self._due, cells = 0, region.area * sheet[0] * sheet[1]
        self._put_off = steps_to_put_off(dynamics, cells, self.team.size)
        self._foresight = Foresight(self._put_off)
        self._storage = self._allocate(region, generation)

    def _allocate(self, region: Region, generation: int) -> Storage:
        check_generation(generation)
        planes = Planes(self.device, layout_for(self.dynamics, region[2:], self._sheet), self.team)
        planes.set_generation(generation)
        return Storage(Stepper(planes, self.dynamics, self.path), region)

    @property
    def planes(self) -> Planes:
        self._catch_up()
        return self._storage.stepper.planes

    def _catch_up(self) -> None:
        """Takes the steps that were put off."""
        if self._due:
            stepper = self._storage.stepper
            stepper.advance(self._due - stepper.planes.clock.generation)
            self._due = 0

    def _local(self, region: Region) -> Region:
        """The same cells, in the planes' coordinates."""
        return region.moved(-self.room.x, -self.room.y)

    @property
    def generation(self) -> int:
        return self._due or self._storage.stepper.planes.clock.generation

    @property
    def room(self) -> Region:
        return self._storage.region

    @property
    def extent(self) -> Region:
        return self.room

    @property
    def bytes(self) -> int:
        return self._storage.stepper.planes.bytes

    def advance(self, steps: int, watch: Watch) -> None:
        stepper, due = self._storage.stepper, self.generation + steps
        self.device.check_usable()
        stepper.planes.check_usable()
        if watch or steps > self._put_off:
            self._catch_up()
            stepper.advance(steps, watch)
            return
        self._due = due
        if due - stepper.planes.clock.generation >= self._put_off:
            self._catch_up()

    def wait(self) -> None:
        self.planes.device.wait()

    def frame(self) -> Packed:
        with self.device.active():  # once, for the steps that were put off too
            packed = transfer.read_worlds(self.planes)
        self.team.merge(packed[0], self.planes.share_of(0, self.room.height))
        return packed

    def film(self, frames: int, every: int) -> Packed:
        planes, stepper = self.planes, self._storage.stepper
        reel = stepper.film(frames, every)
        if reel is None:
            layout, shown = planes.layout, self.dynamics.shown_planes
            reel = np.empty((layout.worlds, frames, layout.height, shown, layout.runs), "<u4")
            for time in range(frames):
                self.advance(every, None)
                reel[:, time] = self.frame()[:, :, :shown]
        return reel

    def read(self, region: Region, hidden: bool) -> NDArray[np.uint8]:
        return transfer.read_cells(self.planes, self._local(region), hidden)

    def write(self, region: Region, cells: Numbers, mask: NDArray[np.bool_] | None = None) -> None:
        self.reserve(region)
        transfer.write_cells(self.planes, self._local(region), cells, self.dynamics, mask)

    def reserve(self, region: Region) -> None:
        """It always has room."""

    def read_packed(self, top: int, end: int, for_all: bool) -> Packed:
        packed = transfer.read_rows(self.planes, top, end)
        self.team.merge(packed, self.planes.share_of(top, end), for_all)
        return packed

    def write_packed(self, top: int, packed: Packed) -> None:
        transfer.write_rows(self.planes, top, packed)

    def clear(self) -> None:
        transfer.fill_soup(self.planes, 0, 0)

    @uninterrupted()
    def fill_soup(self, density: float, seed: int, region: Region) -> None:
        transfer.fill_soup(self.planes, density, seed)
        self._adopt(replace(self.dynamics, seed=seed))

    def population(self) -> int:
        stepper = self._storage.stepper
        if (known := self._foresight.look(stepper.planes.clock, self.generation)) is not None:
            return known
        with self.device.active():  # once, for the steps that were put off too
            found = measuring.population(self.planes)
            self._foresight.renew(stepper)
        return found

    def counts(self, states: Sequence[int]) -> list[int]:
        return list(map(int, measuring.census(self.planes, states)[:, 0]))

    def bounding_box(self) -> Region | None:
        box = measuring.bounding_box(self.planes)
        return box and box.moved(self.room.x, self.room.y)

    def checksum(self) -> str:
        return seal(measuring.checksum_sums(self.planes), *self.extent[2:])[0]

    def loose_cells(self) -> int:
        return int(measuring.loose_cells(self.planes, self.dynamics)[0])

    def render(self, view: View, colours: NDArray[np.uint8], marks: str) -> NDArray[np.uint8]:
        view = replace(view, region=self._local(view.region))
        return drawing.render(self.planes, view, self.dynamics.rule.states, colours, marks)

    def draw(
        self,
        view: View,
        colours: NDArray[np.uint8],
        marks: str,
        target: moderngl.Framebuffer,
        corner: tuple[int, int],
    ) -> None:
        view = replace(view, region=self._local(view.region))
        drawing.draw(self.planes, view, self.dynamics.rule.states, colours, marks, target, corner)

    def copy(self, seat: Seat, path: str) -> Self:
        twin = type(self)(seat, path, self.dynamics, self.room, 0, self._sheet)
        twin.restore(self)
        return twin

    def restore(self, other: Self) -> None:
        source = other.planes
        storage = self._storage if self.room == other.room else self._allocate(other.room, 0)
        with uninterrupted():
            transfer.copy_planes(source, storage.stepper.planes)
            self._storage, self._due = storage, 0
            self._adopt(other.dynamics)

    def _adopt(self, dynamics: Dynamics) -> None:
        """A random rule's stepper has the seed and the sources built in."""
        if dynamics.rule.random and dynamics != self.dynamics:
            self._storage = Storage(Stepper(self.planes, dynamics, self.path), self.room)
        self.dynamics = dynamics
