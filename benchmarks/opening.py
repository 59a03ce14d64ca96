"""Opens each large pattern in a process of its own: `python -m benchmarks.opening FOLDER...`."""

import sys
import time
from multiprocessing import get_context
from pathlib import Path

import gpuca
from benchmarks.collection import pattern_files
from gpuca.base.geometry import Region
from gpuca.formats.patterns.lookup import find_pattern

LARGE = 1 << 26
"""Cells in the box."""


def is_large(path: Path) -> bool:
    try:
        return find_pattern(path).box.area > LARGE
    except gpuca.FileFormatError:
        return False


def opened(path: Path) -> tuple[float, float, float, int, Region, str]:
    """Seconds by the clock and of the processor, once a device is open, and the peak in MiB."""
    gpuca.load("glider").wait()
    started, used = time.perf_counter(), time.process_time()
    world = gpuca.load(path)
    population, box = world.population, world.extent
    seconds = time.perf_counter() - started, time.process_time() - used
    if "numba" in sys.modules:
        raise RuntimeError(f"opening {path} imported numba")
    # getrusage would count the parent's peak too.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return *seconds, peak, population, box, world.engine


if __name__ == "__main__":
    with get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        for folder in sys.argv[1:]:
            for file in filter(is_large, pattern_files(Path(folder))):
                seconds, used, peak, population, box, engine = fresh.apply(opened, [file])
                print(
                    f"{seconds:5.2f} s {used:5.2f} s CPU {peak:5.0f} MiB  {file.name}: "
                    f"{population:,} cells in {box.dimensions}, {engine}",
                    flush=True,
                )
