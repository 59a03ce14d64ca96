"""What the host works out for a block rule's coming generations: keys, and sources' grains."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpuca.formats.packing import pack
from gpuca.gpu.device import Surface
from gpuca.gpu.planes import Planes
from gpuca.gpu.programs import Program
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.randomness import Purpose, hash64, keys
from gpuca.rules.sand import SandRule
from gpuca.rules.sources import RATE_UNIT, Source

CELLS_AHEAD, GRAINS_AHEAD = 1 << 20, 1 << 15
STEPS_AHEAD = (16, 256)


def emissions(dynamics: Dynamics, width: int, first: int, count: int) -> NDArray[np.uint8]:
    """(count, source rows, width): the grains that try to appear before each step."""
    rows, table = dynamics.source_rows, cast(SandRule, dynamics.rule).materials
    cells = np.zeros((count, len(rows), width), np.uint8)
    for index, source in enumerate(dynamics.sources):
        step, x, colour = grains_of(source, index, dynamics, first, count)
        inside = np.flatnonzero((x >= 0) & (x < width))
        places = (step[inside] * len(rows) + rows.index(source.row)) * width + x[inside]
        places, earliest = np.unique(places, return_index=True)
        free = cells.flat[places] == 0
        cells.flat[places[free]] = colour[inside[earliest[free]]]
    for drain in dynamics.drains:
        cells[:, rows.index(drain.row), drain.left : drain.left + drain.width] = table["wall"]
    return cells


def grains_of(
    source: Source, index: int, dynamics: Dynamics, first: int, count: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint8]]:
    """The step (counted from `first`), the column and the colour of each grain, in order."""
    due = (first % RATE_UNIT + np.arange(count + 1)) * source.rate_units // RATE_UNIT
    step = np.repeat(np.arange(count), np.diff(due))
    number = np.arange(due[0], due[-1]) - due[step]

    times = np.uint64(first) + np.arange(count, dtype=np.uint64)
    middles = (source.centre + source.sweep * np.sin(times / source.sweep_steps)).astype(np.int64)
    draws = hash64(dynamics.seed, Purpose.SOURCE, times[step], index, number)
    where, which = (draws >> 32).astype(np.int64), (draws & 0xFFFFFFFF).astype(np.int64)
    x = middles[step] - source.spread // 2 + (where * source.spread >> 32)
    table, bounds = cast(SandRule, dynamics.rule).materials, np.cumsum([*source.weights.values()])
    kind = np.searchsorted(bounds, which * bounds[-1] >> 32, side="right")
    indices = [table[name] for name in source.weights]
    eastward = [i | (i in table.of_kind("liquid")) << dynamics.shown_planes for i in indices]
    return step, x, np.array([indices, eastward], np.uint8)[which & 1, kind]


class Schedule:
    """Prepares many generations at once, so that short passes and calls stay cheap."""

    def __init__(self, planes: Planes, dynamics: Dynamics) -> None:
        self._device, self._layout, self._dynamics = planes.device, planes.layout, dynamics
        self._prepared = range(0)
        self._keys = b""
        self._rows = np.array(dynamics.source_rows, np.int32)
        grains = sum(source.rate for source in dynamics.sources)
        affordable = min(
            CELLS_AHEAD // max(1, len(self._rows) * planes.layout.width),
            int(GRAINS_AHEAD / max(1, grains)),
        )
        self._steps = max(STEPS_AHEAD[0], min(affordable, STEPS_AHEAD[1]))
        self._emitted: list[Surface] = []
        self._device.release_with(self, self._emitted)

    def feed(self, program: Program, generation: int, depth: int) -> None:
        if not self._prepared.start <= generation <= self._prepared.stop - depth:
            self._prepare(generation)
        offset = generation - self._prepared.start
        program.set(keys=self._keys[8 * offset : 8 * (offset + depth)])
        if self._emitted:
            self._emitted[0].texture.use(1)
            program.set(emitted=1, emitted_step=offset, source_rows=self._rows.tobytes())

    def _prepare(self, first: int) -> None:
        self._prepared = range(0)
        self._keys = keys(self._dynamics.seed, Purpose.BLOCKS, first, self._steps).tobytes()
        if len(self._rows):
            layout = self._layout
            cells = emissions(self._dynamics, layout.width, first, self._steps)
            packed = pack(cells.reshape(-1, layout.width), layout.planes)
            if not self._emitted:
                self._emitted.append(self._device.surface((layout.texels, len(packed))))
            self._emitted[0].texture.write(layout.to_texels(packed))
        self._prepared = range(first, first + self._steps)
