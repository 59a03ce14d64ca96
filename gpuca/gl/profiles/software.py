"""For Mesa's llvmpipe, which runs shaders on the CPU. Other software drivers get it too."""

import os
import sys
from contextlib import suppress

import numpy as np

from gpuca.gl.profiles.profile import Profile

LANES = 8
"""It runs a group of this size on the lanes of one thread, so 64-bit words fill 512 bits."""
BUSY = LANES * (os.cpu_count() or 1)
POOLS = 2
"""Of threads: one draws and one computes. Each starts its threads one after another."""


def pin(threads: set[int]) -> None:
    """Gives each worker a CPU of its own, on Linux, if there is a worker for each CPU.

    llvmpipe wakes all its workers while the caller still holds a CPU. With no CPU to spare, Linux
    then often queues two of them on one CPU, and keeps doing so for seconds: half the speed on two.
    """
    if sys.platform != "linux":
        return
    cpus = sorted(os.sched_getaffinity(0))
    if len(threads) >= POOLS * len(cpus) and "LP_NUM_THREADS" not in os.environ:
        for turn, thread in enumerate(sorted(threads)):
            with suppress(OSError):  # it has ended, or a sandbox forbids this
                os.sched_setaffinity(thread, {cpus[turn % len(cpus)]})


def has_512_bits() -> bool:
    found = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    return bool({"AVX512F", "X86_V4"} & set(found))


SOFTWARE = Profile(
    "software",
    word_runs=2 if has_512_bits() else 1,
    depths=(32, 16, 4, 1),
    pairs=5,
    column_words=16,
    group_size=LANES,
    invocations=BUSY,
    strip_rows=(16, 2048),
    hooks="driver_llvmpipe.glsl",
    prefetch=True,
    fragment_depth=4,
    held_words=800,
    held_group=LANES,
    sleep_cells=1 << 22,
    gate_rate=1e12,
    least_cells=1 << 18,
    proves=False,
    rivals=({"word_runs": 1}, {"prefetch": False}, {"pairs": 2}),
    race_after=120,  # each takes seconds to compile
    choices={
        "word_runs": [1, 2],
        "depths": [(8, 4, 1), (16, 4, 1), (32, 16, 4, 1)],
        "prefetch": [False, True],
        "pairs": [2, 3, 5],
        "column_words": [4, 8, 16],
        "group_size": [4, 8, 16],
        "invocations": [BUSY // 4, BUSY, 4 * BUSY],
        "strip_rows": [(16, 128), (16, 512), (16, 2048)],
    },
    place_threads=pin,
)
