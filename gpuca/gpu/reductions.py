"""Numbers about a whole world, worked out on the device."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gpuca.geometry import Region
from gpuca.gpu.planes import Planes
from gpuca.gpu.programs import Defines, Uniform
from gpuca.gpu.stepping import kernel_defines
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.randomness import Purpose, keys

TILES_DOWN = 128
"""Two of llvmpipe's 64-pixel bins, so that even a narrow world is shared between threads."""
CHECKSUM_KEYS = keys(0, Purpose.CHECKSUM, 0, 2).tobytes()


def tiles(
    planes: Planes, measure: str, defines: Defines = (), **uniforms: Uniform
) -> Iterator[NDArray[np.uint32]]:
    """(tiles, 4) for each band: see shaders/reduce.frag."""
    layout, device = planes.layout, planes.device
    across = -(-layout.runs // layout.texel_runs)
    for band in planes.bands:
        tile_rows = max(16, -(-len(band.owned) // TILES_DOWN))
        box = 0, 0, across, -(-len(band.owned) // tile_rows)
        results = np.empty((box[2] * box[3], 4), np.uint32)
        with device.active():
            program = device.program(
                "reduce.frag", (*(defines or layout.defines), ("MEASURE", measure))
            )
            target = device.scratch("tiles", (across, TILES_DOWN)).framebuffer
            planes.sample(program, band)
            program.set(rows=(band.owned.start, band.owned.stop), tile_rows=tile_rows, **uniforms)
            program.draw(target, box)
            target.read_into(results, box, components=4, dtype="u4")
        yield results


def totals(planes: Planes, measure: str, lanes: int, **uniforms: Uniform) -> list[int]:
    sums = [0] * lanes
    for results in tiles(planes, measure, (), **uniforms):
        for lane in range(lanes):
            sums[lane] += int(results[:, lane].sum(dtype=np.uint64))
    return sums


def population(planes: Planes) -> int:
    return totals(planes, "population.glsl", 1)[0]


def census(planes: Planes, states: Sequence[int]) -> list[int]:
    """How many cells are in each of `states`, none of which may be 0."""
    counts = []
    for first in range(0, len(states), 4):
        some = states[first : first + 4]
        counts += totals(planes, "census.glsl", len(some), states=(*some, 1, 1, 1)[:4])
    return counts


def bounding_box(planes: Planes) -> Region | None:
    extremes = np.concatenate(list(tiles(planes, "bounds.glsl")))
    from_right, from_bottom, right, bottom = (int(lane.max()) for lane in extremes.T)
    left, top = planes.layout.width - from_right, planes.layout.height - from_bottom
    return Region(left, top, right - left, bottom - top) if right else None


def checksum_sums(planes: Planes, first_row: int = 0) -> tuple[int, int]:
    """The planes' share, if they are the rows of a world from `first_row` on."""
    low, high = totals(planes, "checksum.glsl", 2, keys=CHECKSUM_KEYS, first_row=first_row)
    return low, high


def loose_grains(planes: Planes, dynamics: Dynamics) -> int:
    defines = kernel_defines(planes.layout, dynamics, planes.layout.texel_runs)
    with planes.device.active():
        planes.refresh_halos(1)
        return sum(int(part[:, 0].sum()) for part in tiles(planes, "looseness.glsl", defines))
