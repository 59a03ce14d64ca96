"""Numbers about a whole world, worked out on the device."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gpuca.base.geometry import Region
from gpuca.engines.planes.partition import Column
from gpuca.engines.planes.recipes import world_defines
from gpuca.engines.planes.storage import Planes
from gpuca.gl.assembly import Defines
from gpuca.gl.programs import Uniform
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.randomness import HASH_DEFINES, Purpose, keys

PATCHES_DOWN = 128
"""Enough fragments for a driver to share even a narrow world between its threads."""
READ_BYTES = 1 << 16
"""So small a world is read and counted sooner than the device can be given a task."""
MEASURE_GATES = 80
"""For a word of a plane, in the dearest measure."""
CHECKSUM_KEYS = keys(0, Purpose.CHECKSUM, 0, 2).tobytes()


def patches(
    planes: Planes, measure: str, defines: Defines = (), **uniforms: Uniform
) -> Iterator[NDArray[np.uint32]]:
    """(4, worlds, patches) for each band: see shaders/measure.frag."""
    layout, device = planes.layout, planes.device
    across = -(-layout.runs // layout.texel_runs)
    down = min(PATCHES_DOWN, device.limits.texture_side)
    for band in planes.bands:
        rows = len(band.owned)
        patch_rows = rows if layout.worlds > 1 else max(16, -(-rows // down))
        size = across * layout.sheet[0], -(-rows // patch_rows) * layout.sheet[1]
        results = np.empty((layout.worlds, size[0] * size[1] // layout.worlds, 4), np.uint32)
        with device.active():
            program = device.program(
                "measure.frag", (*(defines or layout.defines), ("MEASURE", measure))
            )
            target = device.scratch("patches", (size[0], max(size[1], down))).framebuffer
            planes.sample(program, band)
            program.set(rows=(band.owned.start, band.owned.stop), patch_rows=patch_rows, **uniforms)
            words = layout.runs * layout.planes * rows * layout.worlds
            device.draw(program, target, (0, 0, *size), MEASURE_GATES * words)
            device.read(target, (0, 0, *size), results)
        yield results.transpose(2, 0, 1)


def sums(
    planes: Planes, measure: str, lanes: int, defines: Defines = (), **uniforms: Uniform
) -> NDArray[np.int64]:
    """(lanes, worlds)."""
    total = np.zeros((lanes, planes.layout.worlds), np.int64)
    for results in patches(planes, measure, defines, **uniforms):
        for lane in range(lanes):
            total[lane] += results[lane].sum(axis=1, dtype=np.int64)
    return reduce(np.add, planes.team.gather(total))


def populations(planes: Planes) -> NDArray[np.int64]:
    """(worlds,)."""
    return sums(planes, "measure_population.glsl", 1).ravel()


def population(planes: Planes) -> int:
    """Of a single world, on a device that is active."""
    layout, band = planes.layout, planes.bands[0]
    if planes.bytes > 2 * READ_BYTES or planes.halo_rows:
        return int(populations(planes)[0])
    words = planes.read_texels(band, (0, 0, layout.texels, layout.height)).ravel()
    shown = (words[plane :: layout.stride] for plane in range(layout.planes - layout.hidden_planes))
    return int(np.add.reduce(np.bitwise_count(reduce(np.bitwise_or, shown)), dtype=np.uint32))


def census(planes: Planes, states: Sequence[int]) -> NDArray[np.int64]:
    """(states, worlds): how many cells are in each of `states`, none of which may be 0."""
    fours = (states[first : first + 4] for first in range(0, len(states), 4))
    return np.concatenate(
        [
            sums(planes, "measure_census.glsl", len(some), states=(*some, 1, 1, 1)[:4])
            for some in fours
        ]
    )


def bounding_box(planes: Planes) -> Region | None:
    extremes = [
        [int(lane.max()) for lane in results] for results in patches(planes, "measure_bounds.glsl")
    ]
    found = chain.from_iterable(planes.team.gather(extremes))
    from_right, from_bottom, right, bottom = map(max, zip(*found, strict=True))
    left, top = planes.layout.width - from_right, planes.layout.height - from_bottom
    return Region(left, top, right - left, bottom - top) if right else None


def checksum_sums(planes: Planes, first_row: int = 0) -> NDArray[np.int64]:
    """(2, worlds): the planes' share, if they are the rows of a world from `first_row` on."""
    defines = *planes.layout.defines, *HASH_DEFINES.items()
    found = sums(
        planes, "measure_checksum.glsl", 2, defines, keys=CHECKSUM_KEYS, first_row=first_row
    )
    planes.device.prove()
    return found % 2**32


def loose_cells(planes: Planes, dynamics: Dynamics) -> NDArray[np.int64]:
    """(worlds,)."""
    layout, kernel = planes.layout, dynamics.rule.kernel
    defines = *world_defines(layout, dynamics, Column(layout.texel_runs)), *kernel.all_defines
    with planes.changing():
        planes.refresh_halos(1)
    return sums(planes, kernel.loose, 1, defines).ravel()
