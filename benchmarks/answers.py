"""Works out the workloads' checksums with the numpy reference: `python -m benchmarks.answers`.

It fills in those that gpuca/bench/answers.json lacks. All of them take some minutes and 12 GiB.
"""

import json
from pathlib import Path

from gpuca import Life, reference
from gpuca.bench.workloads import WORKLOADS, Workload

ANSWERS = Path(__file__).parents[1] / "gpuca" / "bench" / "answers.json"


def answer(workload: Workload) -> str:
    world = workload.build(size=workload.size)
    cells = (
        reference.soup(*workload.size, 0.5, 0)
        if isinstance(world, Life)
        else world.to_numpy(hidden=True)
    )
    if world.dynamics.grid.unbounded:
        return reference.checksum(
            reference.run_unbounded(cells, (0, 0), world.dynamics, workload.steps)[0]
        )
    return reference.checksum(
        reference.shown(reference.run(cells, world.dynamics, workload.steps), world.dynamics)
    )


if __name__ == "__main__":
    known = json.loads(ANSWERS.read_bytes())
    answers = {w.name: known.get(w.name) or answer(w) for w in WORKLOADS}
    ANSWERS.write_text(json.dumps(answers, indent=1) + "\n")
