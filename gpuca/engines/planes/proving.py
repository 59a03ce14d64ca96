"""Has each new stepping kernel show, on a small seeded world, that the driver runs it rightly.

The verdict is remembered for the driver's version. A kernel that fails gives way to a plainer one.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpuca import reference
from gpuca.base.errors import DeviceError
from gpuca.base.packing import unpack_into
from gpuca.engines.planes import transfer
from gpuca.engines.planes.partition import Partition
from gpuca.engines.planes.passes import PassRunner
from gpuca.engines.planes.planning import Passes, passes_of
from gpuca.engines.planes.recipes import Recipe, step_recipe
from gpuca.engines.planes.shaping import LOOP_MARGIN
from gpuca.engines.planes.storage import Planes
from gpuca.gl.assembly import assemble
from gpuca.gl.device import Device
from gpuca.gl.profiles.hardware import PLAIN
from gpuca.rules.grids import PLANE, Grid
from gpuca.rules.sources import Drain

ROWS, SLEEPING_ROWS = 70, 300
WORLDS = 2, 2


def plainer(partition: Partition, fault: str) -> Partition:
    """The next to try: the plainest compute shader, and then the plainest fragment shader."""
    if partition.profile is not PLAIN:
        return replace(partition, profile=PLAIN)
    if partition.path == "compute":
        return replace(partition, path="fragment")
    raise DeviceError(f"no kernel for this rule is right on this driver; the plainest: {fault}")


def fault_in(device: Device, partition: Partition, plan: Passes) -> str:
    """Why those passes cannot be trusted, or nothing."""
    if not partition.profile.proves:
        return ""
    key = step_recipe(partition, plan.shape), plan.sleeps
    if (fault := device.verdicts.get(key)) is None:
        fault = device.verdicts[key] = recorded_fault(device, partition, plan, key[0])
    return fault


def recorded_fault(device: Device, partition: Partition, plan: Passes, recipe: Recipe) -> str:
    text = assemble(recipe[0], dict(recipe[1]))[0] + "sleeping" * plan.sleeps
    if (fault := device.records.get("fault", text)) is None:
        try:
            fault = trial(device, miniature(partition, plan), plan)
        except DeviceError as error:
            device.check_usable()  # a reset is not known to be this kernel's doing
            fault = str(error)
        name = f"{recipe[0]} at depth {plan.shape.depth}{' with sleeping tiles' * plan.sleeps}"
        fault = fault and f"{partition.dynamics.rule.name} in {name}: {fault}"
        device.records.put("fault", text, fault)
    return fault


def miniature(partition: Partition, plan: Passes) -> Partition:
    """A small world that takes the very same program."""
    layout, dynamics, shape = partition.layout, partition.dynamics, plan.shape
    width, height = layout.width, SLEEPING_ROWS if plan.sleeps else ROWS
    if shape.resident:
        holders = shape.group_size // shape.column.across(layout)
        height = (
            (holders - 1) * 2 * shape.pairs + shape.last_rows - 2 * LOOP_MARGIN * (not layout.torus)
        )
    elif shape.column.halo:  # three columns, and as much of a texel as decides if there is a seam
        width = 128 * -(-3 * shape.column.runs // 4) + width % 128
    sheet = WORLDS if layout.worlds > 1 else layout.sheet
    layout = replace(layout, width=width, height=height, sheet=sheet, one_band=True)

    row_of = {row: number for number, row in enumerate(dynamics.source_rows)}
    sources = tuple(
        replace(one, row=row_of[one.row], centre=width / 2, spread=width, rate=1)
        for one in dynamics.sources
    )
    drains = tuple(Drain(row_of[one.row], 0, (width + 1) // 2) for one in dynamics.drains)
    dynamics = replace(
        dynamics, rule=dynamics.rule.detached, seed=1, sources=sources, drains=drains
    )
    return replace(partition, layout=layout, dynamics=dynamics, band_rows=(height,), halo_rows=0)


def trial(device: Device, partition: Partition, like: Passes) -> str:
    layout, dynamics, shape = partition.layout, partition.dynamics, like.shape
    planes, cells = Planes(device, layout), seeded_cells(partition, like.sleeps)
    runner, got = PassRunner(planes, partition), np.empty_like(cells)
    depths = [37] if shape.resident else [shape.depth, 3 if shape.held else shape.depth]
    for first in 0, 1:
        transfer.write_worlds(planes, dynamics.packed(cells))
        planes.set_generation(first)
        with planes.changing():
            if shape.counts:
                counted = runner.populations_ahead(passes_of(partition, shape, depths[0]))
                ends = (expected(partition, cells[0], 0, first, steps) for steps in (1, depths[0]))
                if [counted[0], counted[-1]] != [*map(np.count_nonzero, ends)]:
                    return "its populations are wrong"
                continue
            for number, depth in enumerate(depths):
                plan = passes_of(partition, shape, depth, like.sleeps)
                list(runner.run(plan._replace(survey=like.sleeps and number == 0)))
        unpack_into(got, transfer.read_worlds(planes)[:, :, : dynamics.shown_planes])
        for world in range(len(cells)):
            wanted = expected(partition, cells[world], world, first, sum(depths))
            if wrong := np.count_nonzero(got[world] != wanted):
                return f"{wrong} of {wanted.size} cells are wrong after {sum(depths)} generations"
    return ""


def seeded_cells(partition: Partition, mostly_empty: bool) -> NDArray[np.uint8]:
    layout, states = partition.layout, partition.dynamics.rule.states
    choices = np.array([*states, *states[:2] * len(states), 0, 0], np.uint8)
    cells = np.random.default_rng(0).choice(choices, (layout.worlds, layout.height, layout.width))
    if mostly_empty:
        cells[:, ROWS:] = 0
    return cells


def expected(
    partition: Partition, cells: NDArray[np.uint8], world: int, first: int, steps: int
) -> NDArray[np.uint8]:
    """Planes have dead edges or are a torus, and an unbounded world's hide its background."""
    dynamics = partition.dynamics.of_world(world)
    before, after = (
        np.uint8(dynamics.grid.unbounded and dynamics.background(generation))
        for generation in (first, first + steps)
    )
    dynamics = replace(dynamics, grid=Grid("T") if partition.layout.torus else PLANE)
    cells = dynamics.rule.with_hidden(cells, dynamics.seed, 0, 0) ^ before
    return reference.shown(reference.run(cells, dynamics, steps, first), dynamics) ^ after
