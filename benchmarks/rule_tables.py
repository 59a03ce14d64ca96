"""Busy worlds under Golly's own rule files, for gpuca and for bgolly's RuleLoader."""

import timeit
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import gpuca
from benchmarks.golly import RULES_FOLDER, bgolly
from gpuca.bench.features import returning
from gpuca.bench.harness import Contender, Trial
from gpuca.bench.workloads import UPDATES
from gpuca.formats.patterns.lookup import find_pattern
from gpuca.worlds.saving import pattern_of

SIDE, STEPS = 1024, 64
Cells = NDArray[np.uint8]


def colonies(rule: Path) -> Cells:
    """Loops at random places, grown until they fill the world."""
    loop = gpuca.load(RULES_FOLDER.parent / "Patterns/Loops/Evoloop.rle").to_numpy()
    world, random = gpuca.Life(gpuca.Blank(SIDE, SIDE), rule, "torus"), np.random.default_rng(0)
    for y, x in np.ndindex(8, 8):
        corner = SIDE // 8 * np.array([x, y]) + random.integers(64, size=2)
        world.write(np.rot90(loop, (x + y) % 4), *corner.tolist())
    world.step(4000)
    return world.to_numpy()


def noise(rule: Path) -> Cells:
    return gpuca.load("noise", (SIDE, SIDE), rule=rule).to_numpy()


def boxed_gas(rule: Path) -> Cells:
    gas = np.random.default_rng(0).integers(16, size=(SIDE - 2, SIDE - 2), dtype=np.uint8)
    return np.pad(gas, 1, constant_values=16)


WORLDS: dict[str, Callable[[Path], Cells]] = {
    "Evoloop": colonies,
    "Codd": noise,
    "WireWorld": noise,
    "HPP": boxed_gas,
}


def matches(name: str, folder: Path) -> list[tuple[Contender, Contender]]:
    """All are on the unbounded plane, where Golly is fastest. Its loading is taken off."""
    rule, file, output = RULES_FOLDER / f"{name}.rule", folder / f"{name}.rle", folder / "later.rle"

    @cache
    def set_up() -> tuple[gpuca.World, NDArray[np.int32], int, float]:
        start = gpuca.Life(WORLDS[name](rule), rule, "infinite")
        start.save(file)
        population = bgolly(file, STEPS, output, "RuleLoader")
        loading = timeit.repeat(lambda: bgolly(file, 0, None, "RuleLoader"), number=1, repeat=5)
        return start, find_pattern(output).runs, population, min(loading)

    def ours(engine: str) -> Trial:
        start, runs, _, _ = set_up()
        with start.device.tuned(work_per_stage=0):
            world = start.copy(engine=engine)
        world.wait()

        def run() -> None:
            with world.device.tuned(work_per_stage=0):  # planes that move take the profile anew
                world.step(STEPS)
                world.wait()

        return Trial(run, lambda: np.array_equal(pattern_of(world).runs, runs))

    def gollys() -> Trial:
        _, _, population, loading = set_up()
        trial = returning(lambda: bgolly(file, STEPS, None, "RuleLoader"), population)
        return Trial(trial.run, trial.is_right, lambda total: total - loading)

    label, amount = f"table-{name.lower()}-{SIDE}x{SIDE}", SIDE * SIDE * STEPS
    peer = Contender(f"bgolly-{label}", amount, UPDATES, gollys)
    return [
        (Contender(f"{label}, {engine}", amount, UPDATES, partial(ours, engine)), peer)
        for engine in ("gpu", "auto")
    ]
