"""The shape of the kernels and of the bands. It decides speed, and never a bit of the result."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    depths: tuple[int, ...]
    """Generations a pass, falling to 1. The halo word of shaders/row.glsl allows 16."""
    pairs: int
    """Pairs of rows in each turn of the kernel's loop."""
    column_words: int
    """How many words of a row an invocation takes, over all planes."""
    group_size: int
    invocations: int
    """How many keep the device busy. Strips are shortened to get them."""
    strip_rows: tuple[int, int]
    """The shortest strip and the longest."""
    work_per_stage: float = 1e9
    """Cell updates that must be asked of a rule before a stage is worth compiling."""
    band_rows: int = 1 << 14
    band_bytes: int = 1 << 28
    halo_rows: int = 64


def default_tuning(hardware: bool) -> Tuning:
    if hardware:
        # Registers bound the depth, and tens of thousands of invocations hide the memory's latency.
        return Tuning(
            depths=(4, 1), pairs=1, column_words=4, group_size=64, invocations=1 << 17,
            strip_rows=(16, 256),
        )  # fmt: skip
    # llvmpipe runs a group of eight on the lanes of one thread.
    return Tuning(
        depths=(16, 4, 1), pairs=2, column_words=16, group_size=8,
        invocations=8 * (os.cpu_count() or 1), strip_rows=(16, 1024),
    )  # fmt: skip
