"""Passes that keep every generation that they go through: see shaders/pass_film.comp.

On a CPU, reading a texture between two passes costs more than a pass: the reader takes its lines
out of the workers' caches. These passes are not proved, so hardware reads each frame instead.
"""

import numpy as np

from gpuca.base.packing import Packed
from gpuca.engines.planes.partition import Partition
from gpuca.engines.planes.passes import PassRunner
from gpuca.engines.planes.planning import Passes, passes_of, updates_in
from gpuca.engines.planes.recipes import defines_for
from gpuca.engines.planes.shaping import shapes_for

FILM_DEPTH = 5
FILMED_COST = 32
"""A cell update that is read back costs about as much as this many that are not."""


def plan_film(partition: Partition, steps: int) -> Passes | None:
    """For up to that many generations, if they can be filmed and that repays the compiling."""
    layout, profile = partition.layout, partition.profile
    if profile.proves or not partition.in_strips or partition.halo_rows:
        return None
    deepest = shapes_for(partition, False)[0]
    depth = min(FILM_DEPTH, deepest.depth)
    work = FILMED_COST * steps * updates_in(partition, layout.height)
    if deepest.held or steps < depth or work < profile.work_per_stage:
        return None
    shape = deepest._replace(depth=depth, pairs=1)
    return passes_of(partition, shape, depth)._replace(repeats=steps // depth)


def film(runner: PassRunner, plan: Passes) -> Packed:
    """(worlds, frames, height, shown planes, runs). Bits past the width may be set."""
    planes, device, layout = runner.planes, runner.planes.device, runner.planes.layout
    frames, shown = plan.repeats * plan.depth, layout.planes - layout.hidden_planes
    packed = np.empty((layout.worlds, frames, layout.height, shown, layout.runs), "<u4")
    recipe = "pass_film.comp", defines_for(runner.partition, plan.shape)
    with planes.changing():
        program, reel = device.program(*recipe), device.buffer(packed.nbytes)
        try:
            reel.bind_to_storage_buffer(2)
            for first in range(0, frames, plan.depth):
                program.set(frames=frames, first_frame=first)
                list(runner.run(plan._replace(repeats=1), recipe))
            reel.read_into(packed)
        finally:
            device.disposal.discard(reel)
    return packed
