"""What each rank runs. Rank 0 prints what it finds."""

import json
import sys
from hashlib import sha256

import numpy as np

import gpuca
from gpuca.rules.families import FAMILIES

RULES = ["Life", *(family.samples[0] for family in FAMILIES)]


@gpuca.rule
def far(cells):
    return np.roll(cells, (8, -3), (0, 1)) ^ np.roll(cells, -8, 0) & cells


def digest(array):
    return sha256(array.tobytes()).hexdigest()[:16]


def findings(world):
    pictures = (
        world.render(fit=(29, 23)),
        world.render(fit=(2, 1)),
        world.render(2, region=(3, 5, 20, 30)),
        world.render(fit=(9, 9), region=(1, 30, 50, 17)),
    )
    return [
        world.checksum(),
        world.statistics(),
        digest(world.to_numpy(hidden=True)),
        *map(digest, pictures),
    ]


def worlds(**where):
    for rule in RULES:
        for boundary in "dead", "torus":
            yield gpuca.load("life", (70, 94), 3, rule=rule, boundary=boundary, **where)
    for rule in "forest-fire", "ising", far:
        yield gpuca.load("noise", (70, 94), 3, rule=rule, boundary="torus", **where)
    for scene in "sand", "volcano":
        yield gpuca.load(scene, (70, 47), **where)
    yield gpuca.load("gosper-gun", (70, 47), path="fragment", **where)
    with gpuca.find_device().tuned(band_rows=12, sleep_cells=0, work_per_stage=0):
        yield gpuca.load("life", (70, 94), boundary="torus", **where)


def survey(**where):
    found = []
    for world in worlds(**where):
        world.step(37)
        world.fill(world.states[1], (5, 7, 9, 35))
        world = world.copy()
        world.step(70)
        found.append(findings(world))
    return json.loads(json.dumps(found))


if __name__ == "__main__":
    from mpi4py import MPI

    comm = MPI.COMM_WORLD
    found = comm.gather(survey(comm=comm))
    planes = gpuca.load("life", (4096, 3001), comm=comm).device_bytes
    if comm.rank == 0:
        json.dump({"found": found, "bytes": planes}, sys.stdout)
