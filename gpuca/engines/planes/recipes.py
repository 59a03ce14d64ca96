"""Fills in a rule's kernel for a world and a shape. No OpenGL calls."""

from functools import lru_cache

from gpuca.engines.planes.layout import Layout
from gpuca.engines.planes.partition import (
    PIECE_TILES,
    TILE_ROWS,
    WAKING_TILES,
    Column,
    Partition,
    Shape,
)
from gpuca.engines.planes.shaping import LOOP_MARGIN
from gpuca.gl.assembly import Defines
from gpuca.rules.dynamics import Dynamics

Recipe = tuple[str, Defines]

TILE_DEFINES = (
    ("TILE_ROWS", TILE_ROWS),
    ("PIECE_TILES", PIECE_TILES),
    ("WAKING_TILES", WAKING_TILES),
)


def world_defines(layout: Layout, dynamics: Dynamics, column: Column) -> Defines:
    """All that a rule's GLSL needs beside its kernel's own."""
    background = dynamics.rule.background.value
    defines = {
        "RUNS": column.runs,
        "WORD_RUNS": column.word_runs,
        "HALO": column.halo,
        "TORUS": layout.torus,
        "SEAM": layout.seam and column.halo,
        "WALL": dynamics.rule.wall,
        "BACKGROUND": background,
        "UNBOUNDED": dynamics.grid.unbounded and background != 0,
        "SOURCE_ROWS": len(dynamics.source_rows),
        "DRAINS": bool(dynamics.drains),
    }
    return tuple((dict(layout.defines) | defines).items())


@lru_cache(maxsize=256)
def step_recipe(partition: Partition, shape: Shape) -> Recipe:
    name = "resident" if shape.resident else "held" if shape.held else "step"
    name = "wide" if partition.dynamics.rule.wide else name
    ending = "comp" if partition.path == "compute" else "frag"
    return f"pass_{name}.{ending}", defines_for(partition, shape)


@lru_cache(maxsize=256)
def survey_recipe(partition: Partition, shape: Shape, strips: int) -> Recipe:
    """For the survey before a pass of that shape, which has that many strips in a group."""
    survey = partition.kernel(shape.own_kernel).survey or "sleep_periodic.glsl"
    defines = defines_for(partition, Shape(shape.own_kernel, shape.column, strips, depth=2))
    return "sleep_survey.comp", (*defines, ("SURVEY", survey))


def list_recipe(partition: Partition, strips: int) -> Recipe:
    torus = partition.layout.torus
    return "sleep_list.comp", (("GROUP_SIZE", strips), ("TORUS", torus), *TILE_DEFINES)


def defines_for(partition: Partition, shape: Shape) -> Defines:
    profile = partition.profile
    own = {
        "DEPTH": shape.depth,
        "PAIRS": shape.pairs,
        "GROUP_SIZE": shape.group_size,
        "LAST_ROWS": shape.last_rows,
        "COUNTS": shape.counts,
        "LOOP_MARGIN": LOOP_MARGIN,
        "HOOKS": profile.hooks,
        "PREFETCH": profile.prefetch,
        "TERNARY": profile.ternary,
    }
    kernel = partition.kernel(shape.own_kernel)
    if kernel.loop_turns:
        own["EACH_PAIR"] = " ".join(f"ADVANCE({pair})" for pair in range(shape.pairs))
    world = world_defines(partition.layout, partition.dynamics, shape.column)
    return *world, *kernel.all_defines, *TILE_DEFINES, *own.items()
