"""The engine of a batch: its worlds lie side by side in sheets, and a pass takes a whole sheet."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gpuca.base.geometry import Region
from gpuca.base.interrupts import uninterrupted
from gpuca.base.packing import Packed, Worlds, runs_in
from gpuca.engines.planes import measuring, transfer
from gpuca.engines.planes.bounded import BoundedPlanes
from gpuca.engines.planes.kin import sheet_dynamics, sort_by_kin
from gpuca.engines.planes.layout import cut_into_sheets, layout_for
from gpuca.engines.planes.partition import DEEP
from gpuca.engines.planes.storage import Planes
from gpuca.engines.protocol import Watch
from gpuca.gl.device import Device
from gpuca.gl.discovery import Seat
from gpuca.rules.dynamics import Dynamics

TURN_STEPS = 64
"""Sheets take turns of this many, so that one that is interrupted is never far ahead."""


class Sheet(NamedTuple):
    worlds: Worlds
    """Rising. It may have room for more."""
    engine: BoundedPlanes
    """An ordinary one, if it has a single world."""

    def find(self, worlds: Worlds) -> tuple[Worlds, range, Worlds]:
        """Which of those it has, the lines of worlds round them, and their places in the lines."""
        places = np.searchsorted(self.worlds, worlds).clip(max=len(self.worlds) - 1)
        found = np.flatnonzero(self.worlds[places] == worlds)
        if not len(found):
            return found, range(0), found
        places, across = places[found], self.engine.planes.layout.sheet[0]
        lines = range(places.min() // across, places.max() // across + 1)
        return found, lines, places - lines.start * across


class Sheets:
    def __init__(self, sheets: list[Sheet], dynamics: Dynamics) -> None:
        self._sheets, self._count = sheets, sum(len(sheet.worlds) for sheet in sheets)
        self._first = first = sheets[0].engine
        self.dynamics, self.device, self.path = dynamics, first.device, first.path
        self.extent = self.room = first.room

    @classmethod
    def holding(
        cls,
        packed: Packed,
        dynamics: Dynamics,
        region: Region,
        generation: int,
        device: Device,
        path: str,
    ) -> Self:
        layout, sheets = layout_for(dynamics, region[2:]), []
        limits = device.profile, device.limits.texture_side, DEEP * (len(dynamics.source_rows) or 1)
        for kin in sort_by_kin(dynamics, len(packed)):
            for some, shape in cut_into_sheets(layout, len(kin), *limits):
                worlds = kin[some.start : some.stop]
                own = sheet_dynamics(dynamics, worlds)
                engine = BoundedPlanes(Seat(device), path, own, region, generation, shape)
                sheets.append(Sheet(worlds, engine))
        for worlds, engine in sheets:  # the spare room takes the first worlds again
            planes = engine.planes
            transfer.write_worlds(planes, packed[np.resize(worlds, planes.layout.worlds)])
        return cls(sheets, dynamics)

    @property
    def generation(self) -> int:
        return self._first.generation

    def _in_step(self) -> Iterator[Sheet]:
        for sheet in self._sheets:
            if behind := self.generation - sheet.engine.generation:
                sheet.engine.advance(behind, None)
            yield sheet

    def advance(self, steps: int, watch: Watch) -> None:
        if len(self._sheets) == 1:
            self._first.advance(steps, watch)
            return
        for done in range(0, steps, TURN_STEPS):
            if watch:
                watch()
            goal = self.generation + min(TURN_STEPS, steps - done)
            for _, engine in self._sheets:
                engine.advance(goal - engine.generation, None)

    def wait(self) -> None:
        for _, engine in self._in_step():
            engine.wait()

    def _room_for(self, worlds: int) -> Packed:
        _, _, width, height = self.room
        return np.empty((worlds, height, self.dynamics.planes, runs_in(width)), "<u4")

    def frame(self) -> Packed:
        if len(self._sheets) == 1:
            return self._first.frame()[: self._count]
        packed = self._room_for(self._count)
        for worlds, engine in self._in_step():
            packed[worlds] = engine.frame()[: len(worlds)]
        return packed

    def film(self, frames: int, every: int) -> Packed:
        if len(self._sheets) == 1:
            return self._first.film(frames, every)[: self._count]
        frames, shown = min(frames, TURN_STEPS // every), self.dynamics.shown_planes
        if frames < 2:
            self.advance(every, None)
            return self.frame()[:, None, :, :shown]
        _, _, width, height = self.room
        reel = np.empty((self._count, frames, height, shown, runs_in(width)), "<u4")
        for worlds, engine in list(self._in_step()):
            done = 0
            while done < frames:
                part = engine.film(frames - done, every)[: len(worlds)]
                reel[worlds, done : done + part.shape[1]] = part
                done += part.shape[1]
        return reel

    def read_packed(self, worlds: Worlds) -> Packed:
        packed = self._room_for(len(worlds))
        for sheet in self._in_step():
            found, lines, places = sheet.find(worlds)
            if lines:
                packed[found] = transfer.read_worlds(sheet.engine.planes, lines)[places]
        return packed

    @uninterrupted()
    def write_packed(self, worlds: Worlds, packed: Packed) -> None:
        for sheet in self._in_step():
            found, lines, places = sheet.find(worlds)
            if (
                np.array_equal(worlds, sheet.worlds)
                and len(worlds) == sheet.engine.planes.layout.worlds
            ):
                transfer.write_worlds(sheet.engine.planes, packed)
            elif lines:
                around = transfer.read_worlds(sheet.engine.planes, lines)
                around[places] = packed[found]
                transfer.write_worlds(sheet.engine.planes, around, lines)

    def pick(self, worlds: Worlds) -> Self:
        state = self.read_packed(worlds), self.dynamics.of_worlds(worlds), self.room
        return self.holding(*state, self.generation, self.device, self.path)

    def _measured(self, measure: Callable[[Planes], NDArray[np.int64]]) -> NDArray[np.int64]:
        parts = [measure(engine.planes)[..., : len(worlds)] for worlds, engine in self._in_step()]
        results = np.empty((*parts[0].shape[:-1], self._count), np.int64)
        for (worlds, _), part in zip(self._sheets, parts, strict=True):
            results[..., worlds] = part
        return results

    def populations(self) -> NDArray[np.int64]:
        return self._measured(measuring.populations)

    def counts(self, states: Sequence[int]) -> NDArray[np.int64]:
        return self._measured(partial(measuring.census, states=states))

    def checksum_sums(self) -> NDArray[np.int64]:
        return self._measured(measuring.checksum_sums)

    def loose_cells(self) -> NDArray[np.int64]:
        return self._measured(partial(measuring.loose_cells, dynamics=self.dynamics))

    def copy(self) -> Self:
        sheets = [
            Sheet(worlds, engine.copy(engine.seat, engine.path))
            for worlds, engine in self._in_step()
        ]
        return type(self)(sheets, self.dynamics)
