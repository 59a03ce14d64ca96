"""Passes that keep the generations that they go through, on a reel: shaders/pass_reel.glsl.

A row's pass takes less time than starting one, so pass_row.comp takes thousands of generations.
On a CPU, any copy between two passes costs more than a pass, as it takes the texture's lines out of
the workers' caches: pass_film.comp is for that. Other worlds' frames are copied: see gathering.py.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gpuca.base.errors import DeviceError
from gpuca.base.packing import Packed, unpack
from gpuca.engines.planes import proving, transfer
from gpuca.engines.planes.partition import Column, Partition, Shape, Strips
from gpuca.engines.planes.passes import PassRunner
from gpuca.engines.planes.planning import Passes, gates_for, passes_of, steps_ahead, updates_in
from gpuca.engines.planes.recipes import Recipe, defines_for
from gpuca.engines.planes.shaping import RESIDENT_STEPS, halo_depth, shapes_for
from gpuca.engines.planes.storage import Planes
from gpuca.gl.device import Device

FILM_DEPTH = 5
FILMED_COST = 32
"""A cell update that is read back costs about as much as this many that are not."""
ROW_GROUP = 256
"""The most invocations in a group, each with a column of a row."""
FEWEST_ROW_STEPS, TRIAL_FRAMES, TRIAL_EVERY = 8, 13, 3


class Film(NamedTuple):
    recipe: Recipe
    each: Passes
    """A single dispatch. A row's last may take fewer generations."""
    frames: int
    every: int = 1
    in_place: bool = False


def plan_film(partition: Partition, frames: int, every: int) -> Film | None:
    """For up to that many frames, if passes can keep them."""
    layout, dynamics, limits = partition.layout, partition.dynamics, partition.limits
    frame_bytes = 4 * layout.worlds * layout.height * dynamics.shown_planes * layout.runs
    frames = min(frames, limits.buffer_bytes // frame_bytes)
    if not partition.in_strips or partition.halo_rows:
        return None
    if layout.height == 1 and not dynamics.rule.in_blocks:
        return plan_row(partition, frames, every)
    return None if every > 1 or partition.profile.proves else plan_strips(partition, frames)


def plan_strips(partition: Partition, frames: int) -> Film | None:
    """If that repays the compiling."""
    deepest = shapes_for(partition, False)[0]
    depth = min(FILM_DEPTH, deepest.depth)
    work = FILMED_COST * frames * updates_in(partition, partition.layout.height)
    if deepest.held or frames < depth or work < partition.profile.work_per_stage:
        return None
    shape = deepest._replace(depth=depth, pairs=1)
    recipe = "pass_film.comp", defines_for(partition, shape)
    return Film(recipe, passes_of(partition, shape, depth), frames - frames % depth)


def plan_row(partition: Partition, frames: int, every: int) -> Film | None:
    """All of it is no more than one submission may be, so Ctrl-C need not cut it."""
    layout, profile, limits = partition.layout, partition.profile, partition.limits
    kernel = partition.kernel(own=False)
    frames = min(frames, limits.gates // gates_for(partition, kernel, 1, every))
    if frames * every < FEWEST_ROW_STEPS:
        return None
    column = Column(max(layout.texel_runs, profile.word_runs), profile.word_runs)
    group = max(8, profile.group_size, 1 << (column.across(layout) - 1).bit_length())
    whole_rows = group <= ROW_GROUP
    shape = Shape(False, column, group if whole_rows else profile.group_size)
    shape = shape._replace(depth=halo_depth(partition, column))

    fed = range(-kernel.lag, kernel.lag + 1, 2)
    own = ("WHOLE_ROWS", whole_rows), ("EACH_FEED", " ".join(f"FEED({y})" for y in fed))
    depth = min(
        RESIDENT_STEPS if whole_rows else shape.depth,
        steps_ahead(partition) if partition.dynamics.rule.random else RESIDENT_STEPS,
        limits.loop_turns // (2 + 2 * len(fed) * kernel.loop_turns),
    )
    recipe = "pass_row.comp", (*defines_for(partition, shape), *own)
    each = row_passes(partition, shape, depth, whole_rows)
    return Film(recipe, each, frames, every, whole_rows) if depth else None


def row_passes(partition: Partition, shape: Shape, depth: int, whole_rows: bool) -> Passes:
    across = shape.column.across(partition.layout)
    together = shape.group_size // across * across if whole_rows else shape.group_size
    gates = gates_for(partition, partition.kernel(own=False), 1, depth)
    return Passes(shape, depth, 1, [Strips(1, 1, across, together)], [gates], [1])


def film(runner: PassRunner, plan: Film) -> Packed:
    """(worlds, frames, height, shown planes, runs). Bits past the width may be set."""
    planes, device, layout = runner.planes, runner.planes.device, runner.planes.layout
    recipe, each, frames, every, in_place = plan
    shown = layout.planes - layout.hidden_planes
    packed = np.empty((layout.worlds, frames, layout.height, shown, layout.runs), "<u4")
    with planes.changing():
        program, reel = device.program(*recipe), device.scratch_buffer(packed.nbytes)
        reel.bind_to_storage_buffer(2)
        for done in range(0, frames * every, each.depth):
            if in_place:
                planes.copy_sheet(planes.back(planes.bands[0]))
            program.set(frames=frames, first_frame=done // every)
            program.set(every=every, first_wait=every - done % every)
            list(runner.run(each._replace(depth=min(each.depth, frames * every - done)), recipe))
        reel.read_into(packed, packed.nbytes)
        device.wait()  # which shows that it can be trusted
    return packed


def is_trusted(device: Device, partition: Partition, plan: Film) -> bool:
    """Where kernels are proved, a row's is held to the reference, on a short row."""
    if not partition.profile.proves:
        return True
    if plan.recipe not in device.verdicts:
        try:
            device.verdicts[plan.recipe] = row_trial(device, partition, plan)
        except DeviceError as error:
            device.check_usable()
            device.verdicts[plan.recipe] = str(error)
    return not device.verdicts[plan.recipe]


def row_trial(device: Device, partition: Partition, like: Film) -> str:
    small = proving.miniature(partition, like.each)
    small = replace(small, layout=replace(small.layout, height=1), band_rows=(1,))
    planes, cells = Planes(device, small.layout), proving.seeded_cells(small, False)
    transfer.write_worlds(planes, small.dynamics.packed(cells))
    each = row_passes(small, like.each.shape, like.each.depth, like.in_place)
    plan = like._replace(each=each, frames=TRIAL_FRAMES, every=TRIAL_EVERY)
    last = unpack(film(PassRunner(planes, small), plan)[:, -1])[..., : small.layout.width]
    for world, got in enumerate(last):
        wanted = proving.expected(small, cells[world], world, 0, TRIAL_FRAMES * TRIAL_EVERY)
        if not np.array_equal(got, wanted):
            return f"{partition.dynamics.rule.name} in {like.recipe[0]}: its cells are wrong"
    return ""
