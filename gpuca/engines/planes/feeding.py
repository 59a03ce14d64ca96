"""The tables that the host gives a kernel: keys, sources' grains, and each world's own rule."""

from collections.abc import Callable
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpuca.base.packing import pack
from gpuca.engines.planes.layout import Layout
from gpuca.engines.planes.storage import Planes
from gpuca.gl.device import Device
from gpuca.gl.disposal import Surface
from gpuca.gl.programs import Program
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.kernel import TABLE_WIDTH
from gpuca.rules.randomness import Purpose, hash64, keys
from gpuca.rules.sources import RATE_UNIT, Source

FIRST_STEPS = 64
"""A world that is stepped only a little prepares no more. A batch always prepares fewer."""
SINE_ERROR = 2.0**-40
"""Thousands of times more than any platform's."""


def emissions(
    dynamics: Dynamics, width: int, first: int, count: int, worlds: int = 1
) -> NDArray[np.uint8]:
    """(worlds, count, source rows, width): the grains that try to appear before each step.

    No source pours wall, so that marks the drains.
    """
    rows, wall = dynamics.source_rows, dynamics.rule.wall
    cells = np.zeros((worlds, count, len(rows), width), np.uint8)
    # The first grain to want a cell gets it, so they are written from the last.
    for index, source in reversed([*enumerate(dynamics.sources)]):
        step, x, grains = grains_of(source, index, dynamics, first, count, worlds)
        lines = (np.arange(worlds)[:, None] * count + step) * len(rows) + rows.index(source.row)
        inside = (x >= 0) & (x < width)
        np.put(cells, (lines * width + x)[inside][::-1], grains[inside][::-1])
    for drain in dynamics.drains:
        cells[..., rows.index(drain.row), drain.left : drain.left + drain.width] = wall
    return cells


def grains_of(
    source: Source, index: int, dynamics: Dynamics, first: int, count: int, worlds: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint8]]:
    """Each grain's step (counted from `first`), and in each world its column and its cell."""
    due = (first % RATE_UNIT + np.arange(count + 1)) * source.rate_units // RATE_UNIT
    step = np.repeat(np.arange(count), np.diff(due))
    number = np.arange(due[0], due[-1]) - due[step]

    times = np.uint64(first) + np.arange(count, dtype=np.uint64)
    each_step = hash64(dynamics.seeds_of(worlds)[:, None], Purpose.SOURCE, times, index)
    draws = hash64(each_step[:, step] ^ number.astype(np.uint64))  # which goes on with the chain
    where, which = (draws >> 32).astype(np.int64), (draws & 0xFFFFFFFF).astype(np.int64)
    x = middles_of(source, times)[step] - source.spread // 2 + (where * source.spread >> 32)
    bounds = np.cumsum([*source.weights.values()])
    kind = np.searchsorted(bounds, which * bounds[-1] >> 32, side="right")
    grains = np.array([dynamics.rule.grains(name) for name in source.weights], np.uint8)
    return step, x, grains[kind, which & 1]


def middles_of(source: Source, times: NDArray[np.uint64]) -> NDArray[np.int64]:
    """`Source.middle` of each. That is slow, so it settles only what numpy's sine leaves open."""
    sines = np.sin(times / source.sweep_steps)
    middles, others = (
        (source.centre + source.sweep * (sines + error)).astype(np.int64)
        for error in (-SINE_ERROR, SINE_ERROR)
    )
    for index in np.flatnonzero(middles != others):
        middles[index] = source.middle(int(times[index]))
    return middles


class Feeder:
    """Prepares many generations at once, so that short passes and calls stay cheap."""

    def __init__(self, planes: Planes, dynamics: Dynamics, steps: int) -> None:
        self._device, self._layout, self._dynamics = planes.device, planes.layout, dynamics
        self._prepared, self._steps = range(0), steps
        self._rows = np.array(dynamics.source_rows, np.int32)
        self._tables: dict[str, Surface] = {}
        self._surfaces: list[Surface] = []
        self._device.disposal.release_with(self, self._surfaces)

    def feed(self, program: Program, generation: int, depth: int) -> None:
        if not self._prepared.start <= generation <= self._prepared.stop - depth:
            growing = max(depth, FIRST_STEPS, 4 * len(self._prepared))
            self._prepare(generation, min(self._steps, growing))
        program.set(first_step=generation - self._prepared.start)
        program.set(steps_ready=self._steps, source_rows=self._rows.tobytes())
        for unit, (name, surface) in enumerate(self._tables.items(), 1):
            surface.texture.use(unit)
            program.set(**{name: unit})

    def _prepare(self, first: int, count: int) -> None:
        self._prepared, layout = range(0), self._layout
        each = keys(self._dynamics.seeds_of(layout.worlds)[:, None], Purpose.STEP, first, count)
        self._upload("keys", each[:, :, None], count)
        if len(self._rows):
            cells = emissions(self._dynamics, layout.width, first, count, layout.worlds)
            texels = layout.to_texels(pack(cells.reshape(-1, layout.width), layout.planes))
            self._upload("emitted", texels.reshape(layout.worlds, -1, *texels.shape[1:]), count)
        self._prepared = range(first, first + count)

    def _upload(self, name: str, each: NDArray[np.uint32], count: int) -> None:
        sheet = self._layout.to_sheet(each)
        rows, texels, components = sheet.shape
        if name not in self._tables:
            size = texels, rows // count * self._steps
            self._surfaces.append(self._device.surface(size, components))
            self._tables[name] = self._surfaces[-1]
        self._tables[name].texture.write(sheet, (0, 0, texels, rows))


class LazyTexture:
    """Of texels (height, width, components) that are worked out when it is first wanted."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._surfaces: list[Surface] = []
        device.disposal.release_with(self, self._surfaces)

    def of(self, texels: Callable[[], NDArray[Any]]) -> moderngl.Texture:
        if not self._surfaces:
            height, width, components = (made := texels()).shape
            surface = self._device.surface((width, height), components, f"u{made.itemsize}")
            self._surfaces.append(surface)
            self._device.write(surface, (0, 0, width, height), made)
        return self._surfaces[0].texture


def rule_texels(dynamics: Dynamics, layout: Layout) -> NDArray[np.uint32]:
    """One for each world of a sheet, with the uniforms of its rule's `family_kernel`."""
    rules = map(dynamics.rule_of, range(layout.worlds))
    table = [[*(rule.family_kernel or rule.kernel).uniforms.values()] for rule in rules]
    return np.array(table, np.uint32).reshape(*layout.sheet[::-1], -1)


def table_texels(table: NDArray[Any]) -> NDArray[Any]:
    """For a kernel's `table`."""
    return np.resize(table, (-(-len(table) // TABLE_WIDTH), TABLE_WIDTH, 1))
