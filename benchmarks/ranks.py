"""Two ranks of one llvmpipe thread beside one process with two: `python -m benchmarks.ranks`."""

import json
import os
import subprocess
import sys
from pathlib import Path

SIDE, STEPS, REPEATS = 16384, 2048, 5
COMMAND = f"-m gpuca run life --size {SIDE}x{SIDE} --boundary torus --steps {STEPS} --json".split()
MPIEXEC = Path(sys.executable).with_name("mpiexec")


def run(ranks: int) -> tuple[float, str]:
    """The rate of stepping, and the checksum. llvmpipe's default is a thread a CPU."""
    command, environment = [sys.executable, *COMMAND], dict(os.environ)
    if ranks > 1:
        command = [str(MPIEXEC), "-n", "2", *command, "--mpi"]
        environment["LP_NUM_THREADS"] = "1"
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    result = json.loads(done.stdout)
    return SIDE * SIDE * STEPS / result["seconds"], result["checksum"]


if __name__ == "__main__":
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    runs = [(run(1), run(2)) for _ in range(REPEATS)]
    if len({checksum for pair in runs for _, checksum in pair}) > 1:
        sys.exit(f"the checksums differ: {runs}")
    alone, shared = (max(rate for rate, _ in side) for side in zip(*runs, strict=True))
    print(f"one process {alone:.3g}, two ranks {shared:.3g} updates a second: {shared / alone:.0%}")
