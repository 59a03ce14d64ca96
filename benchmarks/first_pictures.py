"""Times each .rule file in a folder to its first picture, in a new process with nothing cached.

The argument is the folder, which is that of Debian's Golly by default.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import gpuca
from benchmarks.golly import RULES_FOLDER
from gpuca import reference

STEPS, LIMIT_SECONDS = 4, 5


def seconds_for(rule: Path) -> tuple[float, float]:
    """By the wall clock, and of the processor. The command fails if its cells are wrong."""
    start = gpuca.load("noise", rule=rule)
    later = reference.run(start.to_numpy(), start.dynamics, STEPS)
    command = [sys.executable, "-m", "gpuca", "run", "noise", "--rule", str(rule)]
    command += ["--steps", str(STEPS), "--expect", reference.checksum(later)]
    with TemporaryDirectory() as folder:
        cold = {**os.environ, "MESA_SHADER_CACHE_DISABLE": "true", "GPUCA_CACHE": folder}
        started, used = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(
            [*command, "-o", f"{folder}/a.png"], env=cold, check=True, stdout=subprocess.DEVNULL
        )
        return time.perf_counter() - started, sum(os.times()[2:4]) - used


def main() -> None:
    folder, times = Path(sys.argv[1]) if sys.argv[1:] else RULES_FOLDER, []
    print("  wall    CPU  rule")
    for rule in sorted(folder.glob("*.rule")):
        if not rule.stem.endswith("-shared"):  # those hold only colours and icons
            times.append(seconds_for(rule))
            print(*(f"{seconds:6.2f}" for seconds in times[-1]), f" {rule.stem:.60}", flush=True)
    if not times:
        sys.exit(f"{folder} has no .rule files")
    walls, processors = zip(*times, strict=True)
    late = sum(wall > LIMIT_SECONDS for wall in walls)
    print(f"{max(walls):6.2f} {max(processors):6.2f}  the most")
    print(f"{late} of {len(times)} took over {LIMIT_SECONDS} s")


if __name__ == "__main__":
    main()
