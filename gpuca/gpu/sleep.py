"""Lets tiles where nothing can happen sleep. Which they are is decided on the device.

A tile is 32 rows of a column. Every so often shaders/survey.comp marks the tiles that are restless,
and shaders/plan.comp lists those that a restless one could reach before the next survey. Passes
take only the listed ones. The others are the same in both textures of the band, but for blinkers:
those are listed as well whenever the texture to be written has them in the wrong phase.
"""

from collections.abc import Callable
from dataclasses import dataclass

import moderngl
import numpy as np

from gpuca.geometry import Region
from gpuca.gpu.device import Resource
from gpuca.gpu.ladder import Ladder
from gpuca.gpu.planes import Band, Planes
from gpuca.gpu.programs import Program
from gpuca.rules.dynamics import Dynamics

TILE_ROWS, PIECE_TILES = 32, 4
GENERATIONS = 48
"""Between surveys. The plan wakes two tiles above and below, which leaves some rows to spare."""
HOLIDAY = 1024
"""Generations with no surveys, when one has found next to nothing asleep."""
NO_WORK = np.array([0, 1, 1, 0, 0], np.uint32).tobytes()


@dataclass(frozen=True)
class Tiles:
    """A band's buffers: see shaders/tiles.glsl."""

    strip_rows: int
    strips: int
    marks: moderngl.Buffer
    work: moderngl.Buffer


class Sleep:
    def __init__(
        self,
        planes: Planes,
        dynamics: Dynamics,
        ladder: Ladder,
        strip_rows: dict[Band, int],
        aim: Callable[[Program, Band], None],
    ) -> None:
        self._planes, self._dynamics, self._ladder, self._aim = planes, dynamics, ladder, aim
        self._strip_rows, self._group_size = strip_rows, planes.device.tuning.group_size
        self._threads = planes.device.tuning.invocations // self._group_size
        self._columns, self._width = ladder.column.count(planes.layout), 32 * ladder.column.runs
        spread = dynamics.rule.kernel.spread if dynamics.rule.random else 1
        self._generations = max(16, GENERATIONS // spread)
        # A torus's last column may be too narrow to count.
        self._reach = -(-(self._generations * spread + 16) // self._width) + planes.layout.torus
        self._tiles: dict[Band, Tiles] = {}
        self._buffers: list[Resource] = []
        planes.device.release_with(self, self._buffers)
        self._survey_by = 0
        self._crowded, self._judged = False, range(0)
        self._back_parity: int | None = None
        self._blinkers_listed = False

    @property
    def on_holiday(self) -> bool:
        return self._crowded and self._planes.clock.generation in self._judged

    def prepare(self, depth: int, edited: Region | None) -> None:
        """Has the lists ready for a pass. `edited` holds all changes but those of such passes."""
        planes, generation = self._planes, self._planes.clock.generation
        stale = edited is not None
        surveying = generation + depth > self._survey_by or (
            edited is not None and 4 * edited.area > planes.everything.area
        )
        if edited:
            self._plan(edited)
        if surveying:
            for band in planes.bands:
                watch = "restless.glsl" if self._dynamics.rule.random else "periodic.glsl"
                program = self._ladder.program("survey.comp", 2, ("WATCH", watch))
                self._aim(program, band)
                self.dispatch(program, band)
            self._survey_by, stale = generation + self._generations, True
            if self._back_parity != generation % 2:
                self._back_parity = None
        out_of_phase = self._back_parity != (generation + depth) % 2
        if stale or out_of_phase != self._blinkers_listed:
            self._blinkers_listed = out_of_phase
            self._plan(Region(0, 0, 0, 0))
        self._back_parity = generation % 2
        if surveying and generation not in self._judged:
            self._crowded = self._share_awake() > 0.95
            self._judged = range(generation, generation + HOLIDAY)

    def _share_awake(self) -> float:
        """Waits for the device, so it is seldom asked."""
        whole = sum(
            np.frombuffer(t.work.read(4, 12), np.uint32).item() for t in self._tiles.values()
        )
        return float(whole / sum(t.strips * self._columns for t in self._tiles.values()))

    def dispatch(self, program: Program, band: Band) -> None:
        program.set(listed=True)
        program.dispatch(self._bind(program, band).work)

    def _plan(self, woken: Region) -> None:
        defines = ("GROUP_SIZE", self._group_size), ("TORUS", self._planes.layout.torus)
        program = self._planes.device.program("plan.comp", defines)
        for band in self._planes.bands:
            tiles = self._bind(program, band)
            tiles.work.write(NO_WORK)
            program.set(
                woken=self._tiles_of(woken, band),
                reach=self._reach,
                with_blinkers=self._blinkers_listed,
                band_rows=band.rows,
            )
            program.dispatch(-(-self._columns * tiles.strips // self._group_size))

    def _tiles_of(self, region: Region, band: Band) -> tuple[int, int, int, int]:
        """Its first column and tile, and those past its last."""
        top, end = region.y - band.held.start, region.bottom - band.held.start
        right = -(-region.right // self._width)
        return region.x // self._width, top // TILE_ROWS, right, -(-end // TILE_ROWS)

    def _bind(self, program: Program, band: Band) -> Tiles:
        if band not in self._tiles:
            self._tiles[band] = self._allocate(band)
        tiles = self._tiles[band]
        tiles.marks.bind_to_storage_buffer(0)
        tiles.work.bind_to_storage_buffer(1)
        program.set(columns=self._columns, strips=tiles.strips, strip_rows=tiles.strip_rows)
        program.set(threads=self._threads)
        return tiles

    def _allocate(self, band: Band) -> Tiles:
        each = min(32, max(2, -(-self._strip_rows[band] // TILE_ROWS)))
        strips = -(-band.rows // (each * TILE_ROWS))
        pinned = np.zeros((strips * each, self._columns), np.uint32)
        for region in self._never_asleep(band):
            left, top, right, end = np.maximum(self._tiles_of(region, band), 0)
            pinned[top:end, left:right] = 1
        marks = np.zeros((strips, self._columns, 4), np.uint32)
        bits = np.arange(each, dtype=np.uint32)[:, None]
        marks[..., 2] = (pinned.reshape(strips, each, -1) << bits).sum(axis=1)

        context, entries = self._planes.device.context, strips * self._columns
        room = 32 + 8 * entries * (1 + -(-each // PIECE_TILES))
        buffers = context.buffer(marks), context.buffer(reserve=room)
        self._buffers += buffers
        return Tiles(each * TILE_ROWS, strips, *buffers)

    def _never_asleep(self, band: Band) -> list[Region]:
        """Where cells come from elsewhere: halos, a torus's top and bottom, sources and drains."""
        layout, dynamics, (held, owned) = (
            self._planes.layout,
            self._dynamics,
            (band.held, band.owned),
        )
        rows = [
            range(held.start, owned.start + layout.torus),
            range(owned.stop - layout.torus, held.stop),
        ]
        regions = [Region(0, some.start, layout.width, len(some)) for some in rows if some]
        for source in dynamics.sources:
            reach = int(abs(source.sweep)) + source.spread // 2 + 3
            regions.append(Region(int(source.centre) - reach, source.row, 2 * reach, 1))
        return regions + [
            Region(drain.left, drain.row, drain.width, 1) for drain in dynamics.drains
        ]
