"""Decides which passes take a world how far. It is all pure, and stepping.py does what it says.

Short calls are put off, a long one is cut into rounds, and `plan_passes` fills each round.
"""

from functools import lru_cache
from typing import NamedTuple

from gpuca.base.arguments import MAX_GENERATION
from gpuca.engines.planes.partition import (
    DEEP,
    TILE_ROWS,
    WAKING_TILES,
    Partition,
    Shape,
    Strips,
    strips_of,
)
from gpuca.engines.planes.shaping import RESIDENT_STEPS, resident_shape, shapes_for
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.kernel import Kernel

PUT_OFF_STEPS, PUT_OFF_UPDATES = (1024, 64, 16), 1 << 28
OWN_KERNEL_STAGES = 64
"""The stages' worth of work that repays a rule's own circuit, in place of its family's kernel."""
FEWEST_RESIDENT_STEPS = 32
CROWDED, PAUSE_STEPS = {False: 0.95, True: 0.7}, 1024
"""If more than that share of the strips is awake, surveys pause for that many generations.

It is less for held strips, which are shorter while tiles sleep, and so have more halo.
"""
CELLS_AHEAD, GRAINS_AHEAD, STEPS_AHEAD = 1 << 20, 1 << 15, 1024


class Known(NamedTuple):
    """What stepping has found out so far."""

    generation: int = 0
    rule_work: float = 0
    family_work: float = 0
    """The cell updates asked of this rule in this process, and of all that share its kernel."""
    size_work: float = 0
    """Those of them that were asked at this very size."""
    proven_gates: int = 0
    """What the device has been seen to do in the time that a submission may take."""
    edited_cells: int = 0
    surveyed_at: int | None = None
    counted_at: int | None = None
    share_awake: float = 0
    """As it was counted then."""


class Passes(NamedTuple):
    """Some dispatches in a row, all alike."""

    shape: Shape
    depth: int
    """The generations that each takes."""
    repeats: int
    strips: list[Strips]
    gates: list[int]
    parts: list[int]
    """For each band: its strips, about what each takes, and the submissions that it is cut into."""
    sleeps: bool = False
    """Whether they take only the tiles that are awake."""
    survey: bool = False
    """Whether a survey comes first. If no pass follows, the tiles that are awake are counted."""


def steps_to_put_off(dynamics: Dynamics, cells: int, ranks: int) -> int:
    """Shorter calls wait until they add up to this, or the cells are wanted."""
    if dynamics.grid.unbounded or ranks > 1:
        return 0
    return next((steps for steps in PUT_OFF_STEPS if steps * cells <= PUT_OFF_UPDATES), 0)


def frame_margin(dynamics: Dynamics) -> int:
    """A mirrored or turned copy of a world has the right future only if the rule cannot tell."""
    return DEEP if dynamics.grid.kind == "T" or dynamics.rule.isotropic else 1


def round_steps(partition: Partition) -> int:
    """How many generations the halos or the frame last. It is the same on every rank."""
    if partition.dynamics.grid.needs_frame:
        return frame_margin(partition.dynamics)
    return partition.halo_rows // partition.layout.reach or MAX_GENERATION


def survey_steps(kernel: Kernel) -> int:
    """How many generations a survey is good for."""
    rows = WAKING_TILES * TILE_ROWS - DEEP
    return min(rows // kernel.lag, max(DEEP, rows // kernel.spread))


def steps_ahead(partition: Partition) -> int:
    """For how many generations at once the host prepares a random rule's keys and grains."""
    layout, dynamics = partition.layout, partition.dynamics
    rows = max(1, len(dynamics.source_rows))
    affordable = min(
        CELLS_AHEAD // max(1, len(dynamics.source_rows) * layout.width),
        int(GRAINS_AHEAD / max(1, sum(source.rate for source in dynamics.sources))),
        partition.limits.texture_side // rows,
    )
    return DEEP if layout.worlds > 1 else max(DEEP, min(affordable, STEPS_AHEAD))


def plan_passes(partition: Partition, known: Known, steps: int) -> Passes:
    """The next passes, which take up to `steps` generations."""
    rule, profile, limits = partition.dynamics.rule, partition.profile, partition.limits
    own = not rule.family_kernel or known.rule_work >= OWN_KERNEL_STAGES * profile.work_per_stage
    kernel, shapes = partition.kernel(own), shapes_for(partition, own)
    if steps == 1 and not can_sleep(partition):  # the commonest call, and there is little to decide
        plan = passes_of(partition, shapes[-1], 1)
        if max(plan.gates) <= limits.gates:
            return plan
    work = (known.rule_work if own else known.family_work) * max(1, kernel.gates // 32)

    def is_repaid(shape: Shape) -> bool:
        """A long kernel is slow to compile. Past DEEP, twice the compiling gains only a tenth."""
        stages = shape.depth * (16 if shape.depth > DEEP else 1)
        if shape.resident:  # it serves few other sizes, and its compiling grows steeply
            stages = 4 + (shape.pairs * shape.column.ring * partition.layout.planes) ** 2 // 500
            return stages * profile.work_per_stage <= min(work, known.size_work)
        return shape == shapes[-1] or stages * profile.work_per_stage <= work

    def deepest_within(most: int) -> Passes:
        shape = next(one for one in repaid if one.depth <= most or one.held)
        return passes_of(partition, shape, min(shape.depth, most))

    resident = resident_shape(partition, own) if steps >= FEWEST_RESIDENT_STEPS else None
    if resident and is_repaid(resident):
        safe = limits.gates // gates_for(partition, kernel, partition.layout.height, 1)
        most = min(safe, steps_ahead(partition) if rule.random else RESIDENT_STEPS)
        if most >= FEWEST_RESIDENT_STEPS:
            return passes_of(partition, resident, min(steps, most))

    repaid = list(filter(is_repaid, shapes))
    since_count = PAUSE_STEPS if known.counted_at is None else known.generation - known.counted_at
    counted = 0 <= since_count < PAUSE_STEPS
    paused = counted and known.share_awake > CROWDED[shapes[0].held]

    # Compiling the surveys is not worth it before a deeper pass is.
    if not paused and (len(repaid) > 1 or len(shapes) == 1) and can_sleep(partition):
        plan = deepest_within(min(steps, DEEP))
        survey = (
            known.surveyed_at is None
            or known.generation + plan.depth > known.surveyed_at + survey_steps(kernel)
            or 4 * known.edited_cells > partition.layout.width * partition.layout.height
        )
        plan = passes_of(partition, plan.shape, plan.depth, sleeps=True)
        if survey and not counted:  # the count decides the next pass
            return plan._replace(repeats=0, survey=True)
        return plan._replace(survey=survey)

    plan, at_once = deepest_within(steps), max(limits.gates, known.proven_gates)
    repeats = min(steps // plan.depth, max(1, at_once // sum(plan.gates)))  # its speed may change
    if paused:
        repeats = min(repeats, -(-(PAUSE_STEPS - since_count) // plan.depth))
    return plan._replace(repeats=repeats, parts=[-(-gates // at_once) for gates in plan.gates])


@lru_cache(maxsize=256)
def passes_of(partition: Partition, shape: Shape, depth: int, sleeps: bool = False) -> Passes:
    """One dispatch. Only the device knows how many tiles are awake, so its parts allow for all."""
    strips, kernel = strips_of(partition, shape, sleeps), partition.kernel(shape.own_kernel)
    gates = [gates_for(partition, kernel, rows, depth) for rows in partition.band_rows]
    parts = [1] * len(strips)
    if sleeps:  # they are in the list, so they are the same for every depth and both kernels
        kernel, most = partition.kernel(False), min(DEEP, shapes_for(partition, False)[0].depth)
        parts = [
            # Each of the two kinds of entry may end in a group that is not full.
            partition.limits.parts(
                gates_for(partition, kernel, rows, most),
                2 * (some.most_entries // some.together + 1),
            )
            for rows, some in zip(partition.band_rows, strips, strict=True)
        ]
    return Passes(shape, depth, 1, strips, gates, parts, sleeps)


def updates_in(partition: Partition, rows: int) -> int:
    """What a generation of those rows costs, in cell updates, over all the worlds of a sheet."""
    layout = partition.layout
    return max(32 * layout.runs * rows * layout.worlds, partition.profile.pass_cells)


def gates_for(partition: Partition, kernel: Kernel, rows: int, generations: int) -> int:
    return updates_in(partition, rows) // 32 * generations * kernel.gates


@lru_cache(maxsize=256)
def can_sleep(partition: Partition) -> bool:
    layout, rule, limits = partition.layout, partition.dynamics.rule, partition.limits
    if not partition.in_strips or layout.worlds > 1 or layout.one_band or limits.groups < 2:
        return False
    tiled = strips_of(partition, shapes_for(partition, False)[0], tiled=True)
    return (
        layout.width * layout.height >= partition.profile.sleep_cells
        and (rule.period in (1, 2) or bool(rule.kernel.survey))  # or a lull would prove nothing
        and all(some.together > 0 and some.list_bytes <= limits.buffer_bytes for some in tiled)
    )
