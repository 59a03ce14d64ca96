"""Races gpuca against whichever of its peers are installed. Arguments pick by name."""

import os
import shutil
import sys
from collections import defaultdict
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from tqdm import tqdm

import gpuca
from benchmarks import census, far, peers, rule_tables
from benchmarks.commands import first_picture
from gpuca.bench.features import feature_contenders
from gpuca.bench.harness import Contender, race
from gpuca.bench.report import report_of, table
from gpuca.bench.search import shaped
from gpuca.bench.workloads import RANGE_60, TRACED, UPDATES, WORKLOADS

SIDE = 4096
SIZE = SIDE, SIDE


def in_updates(steps: Contender, cells: int) -> Contender:
    return replace(steps, amount=steps.amount * cells, unit=UPDATES)


def matches(device: gpuca.Device, folder: Path) -> list[tuple[Contender, Contender]]:
    """Each of our contenders with a peer."""
    path = device.paths[0]
    workloads = {workload.name: workload for workload in WORKLOADS}
    ours = {name: workload.contender(device, path) for name, workload in workloads.items()}
    ours |= {contender.name: contender for contender in feature_contenders(device, path, folder)}
    fragment = workloads["torus-4096x4096"].contender(device, "fragment")
    torus, numpy = ours["torus-4096x4096"], peers.on_torus("numpy", SIZE, 16, peers.numpy_life)
    life, small_numpy = (
        ours["life-4096x4096"],
        peers.on_torus("numpy", (320, 200), 1000, peers.numpy_life),
    )
    awake = replace(shaped(life, device, {"sleep_cells": 1 << 60}), name=f"{life.name}, no sleep")
    numpy_sum = peers.numpy_sum(SIDE)

    pairs = [
        (ours["intricate-2048x2048"], ours["life-2048x2048"]),
        *((ours[name], life) for name in ("life-4001x3999", "torus-4001x3999", "tori-64x64")),
        (ours["gun-16384x16384"], ours["life-16384x16384"]),
        (awake, life),
        (torus, numpy),
        (ours["life-320x200"], small_numpy),
        (ours["torus-320x200"], small_numpy),
        (ours["sand-320x200"], ours["sand-4096x4096"]),
        (in_updates(ours["counted-steps-320x200"], 320 * 200), small_numpy),
        (in_updates(ours["single-steps-320x200"], 320 * 200), small_numpy),
        (replace(fragment, name="torus-4096x4096, fragment"), numpy),
        (ours["history-32x32"], peers.numpy_history(1024, 32, 50)),
        (ours["spacetime-2048x2048"], peers.numpy_spacetime(2048)),
        (ours["population-4096x4096"], numpy_sum),
        (ours["checksum-4096x4096"], numpy_sum),
        (ours["numpy-life-2048x2048"], ours["torus-2048x2048"]),
        *(
            (ours[f"{name}-2048x2048"], peers.own_function(name, rule, (2048, 2048), steps // 32))
            for name, (rule, steps) in TRACED.items()
        ),
    ]
    rule30 = ours["rule30-2048x2048"]
    if shutil.which("lifealgo"):
        pairs += [
            (ours[f"life-{side}x{side}"], peers.lifealg(side, steps, threads))
            for side, steps in ((4096, 1024), (16384, 64))
            for threads in {1, os.cpu_count() or 1}
        ]
    if shutil.which("bgolly"):
        read, write = peers.golly_files(SIDE, folder)
        pairs += [
            (life, peers.golly("life", "Life", SIDE, 1024, folder)),
            (ours["isotropic-2048x2048"], peers.golly("isotropic", "B2-a3/S23", 2048, 256, folder)),
            (
                ours["generations-2048x2048"],
                peers.golly("generations", "345/2/4", 2048, 16, folder),
            ),
            (ours["larger-2048x2048"], peers.golly("larger", "Bosco", 2048, 32, folder)),
            (ours["range60-2048x2048"], peers.golly("range60", RANGE_60, 2048, 64, folder)),
            (ours["rle-read-4096x4096"], read),
            (ours["rle-write-4096x4096"], write),
        ]
        pairs += [pair for name in rule_tables.WORLDS for pair in rule_tables.matches(name, folder)]
        pairs += far.matches(folder, find_spec("lifelib") is not None)
    if shutil.which("cc"):
        c_sand = peers.c_sand(SIDE, 256, folder)
        pairs += [(ours["sand-4096x4096"], c_sand), (ours["elements-4096x4096"], c_sand)]
    if find_spec("lifelib"):
        pairs.append(census.match())
    if find_spec("scipy"):
        pairs.append((torus, peers.on_torus("scipy", SIZE, 4, peers.scipy_life)))
    if find_spec("cax"):
        pairs.append(
            (ours["torus-1024x1024"], peers.on_torus("cax", (1024, 1024), 32, peers.cax_life))
        )
        pairs.append(
            (rule30, peers.on_torus("cax-rule30", (2048, 128), 32, peers.cax_rule30, "rule30"))
        )
    if find_spec("cellpylib"):
        row = peers.on_torus("cellpylib-rule30", (2048, 1), 256, peers.cellpylib_rule30, "rule30")
        square = peers.on_torus("cellpylib", (64, 64), 16, peers.cellpylib_life)
        pairs += [(rule30, row), (ours["numpy-life-2048x2048"], square)]
    if device.hardware and find_spec("torch") and import_module("torch").cuda.is_available():
        pairs.append((torus, peers.on_torus("torch", SIZE, 1024, peers.torch_life)))
    return pairs


def main() -> None:
    device = gpuca.find_device()
    with TemporaryDirectory() as name:
        pairs = matches(device, Path(name))
        pairs = [
            pair
            for pair in pairs
            if any(word in pair[0].name + pair[1].name for word in sys.argv[1:] or [""])
        ]
        contenders = list({one.name: one for pair in pairs for one in pair}.values())
        contenders += [first_picture(Path(name), warm) for warm in (True, False)]
        results = race(contenders, 5, partial(tqdm, disable=None, leave=False))
    print(*table(report_of(results, device, device.paths[0], "either")), "", sep="\n")
    rates = {result.contender.name: result.record() for result in results}
    kinds = defaultdict[tuple[str, str], list[tuple[float, float]]](list)
    for ours, peer in pairs:
        best, median = (rates[ours.name][key] / rates[peer.name][key] for key in ("best", "median"))
        print(f"{ours.name:30}{best:8.2f} x {peer.name} (medians: {median:.2f})")
        kinds[ours.name.rpartition(": ")[0], peer.name.rpartition(": ")[0]].append((best, median))
    for (name, peer_name), ratios in kinds.items():
        if name:
            best, median = map(geometric_mean, zip(*ratios, strict=True))
            print(f"{name:30}{best:8.2f} x {peer_name} (medians: {median:.2f}), as geometric means")


if __name__ == "__main__":
    main()
