"""Works out the workloads' checksums with the numpy reference: `python -m benchmarks.answers`.

It fills in those that gpuca/bench/answers.json lacks. All of them take some minutes and 12 GiB.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gpuca import Batch, World, reference
from gpuca.bench.workloads import WORKLOADS, Workload, fingerprint
from gpuca.rules.grids import INFINITE

ANSWERS = Path(__file__).parents[1] / "gpuca" / "bench" / "answers.json"


def answer(workload: Workload) -> str:
    world = workload.build(size=workload.size)
    dynamics, steps = world.dynamics, workload.steps
    if isinstance(world, Batch):
        ends = (reference.run(cells, dynamics, steps) for cells in world.to_numpy())
        return fingerprint([reference.checksum(cells) for cells in ends])
    cells = world.to_numpy(hidden=True)
    if dynamics.grid.unbounded:
        return reference.checksum(reference.run_unbounded(cells, (0, 0), dynamics, steps)[0])
    if workload.family == "gun":
        return reference.checksum(far_from_the_edges(cells, world, steps))
    return reference.checksum(reference.shown(reference.run(cells, dynamics, steps), dynamics))


def far_from_the_edges(cells: NDArray[np.uint8], world: World, steps: int) -> NDArray[np.uint8]:
    """Runs only round the live cells."""
    box = world.bounding_box() or world.extent
    plane = replace(world.dynamics, grid=INFINITE)
    later, (x, y) = reference.run_unbounded(world.to_numpy(box), box[:2], plane, steps)
    cells[:] = 0
    cells[y : y + len(later), x : x + later.shape[1]] = later
    return cells


if __name__ == "__main__":
    known = json.loads(ANSWERS.read_bytes())
    answers = {w.name: known.get(w.name) or answer(w) for w in WORKLOADS}
    ANSWERS.write_text(json.dumps(answers, indent=1) + "\n")
