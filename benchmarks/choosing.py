"""Times `engine="auto"` beside each engine alone. Arguments pick by name."""

import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import gpuca
from benchmarks.far import PATTERNS
from gpuca.engines.hashlife import compiling

TURNS = 3


def soup(side: int, rule: str = "Life") -> Callable[..., gpuca.World]:
    return partial(gpuca.load, "life", (side, side), rule=rule, boundary="infinite")


def pattern(file: str) -> Callable[..., gpuca.World]:
    return partial(gpuca.load, PATTERNS / file)


RUNS = {
    "a soup of 8192x8192": (soup(8192), 1000, 1000),
    "a soup of 2048x2048, until it settles": (soup(2048), 20_000, 20_000),
    "Seeds, which explodes": (soup(1024, "B2/S"), 3000, 3000),
    "Brian's Brain": (soup(2048, "/2/3"), 1500, 1500),
    "the Turing machine": (
        pattern("Life/Signal-Circuitry/Turing-Machine-3-state.rle"),
        2**26,
        2**26,
    ),
    "Evoloop": (pattern("Loops/Evoloop.rle"), 12_000, 12_000),
    "a soup of 1024x1024, counted at each step": (soup(1024), 2000, 1),
    "a breeder, counted every 100 steps": (pattern("Life/Breeders/breeder.lif"), 60_000, 100),
}
"""A start, the steps, and those between two looks at the population."""


def seconds(world: gpuca.World, steps: int, every: int, patience: float, ends: set[int]) -> float:
    """Infinite if it runs out of patience."""
    started = time.perf_counter()

    def watch() -> None:
        if time.perf_counter() - started > patience:
            raise TimeoutError

    with suppress(TimeoutError):
        for _ in range(steps // every):
            world.step(every, watch)
            population = world.population
        ends.add(population)
        return time.perf_counter() - started
    return math.inf


def main() -> None:
    for name, (start, steps, every) in RUNS.items():
        if any(word in name for word in sys.argv[1:] or [""]):
            best, ends = dict.fromkeys(("auto", "gpu", "hashlife"), math.inf), set[int]()
            compiling.prepare(start().dynamics.rule, None)
            for engine in [*best] * TURNS:
                taken = seconds(start(engine=engine), steps, every, 2 * best["auto"], ends)
                best[engine] = min(best[engine], taken)
            assert len(ends) == 1, "the engines disagree"
            share = min(best["gpu"], best["hashlife"], 2 * best["auto"]) / best["auto"]
            print(f"{name:44}", *(f"{e} {s:5.2f} s " for e, s in best.items()), f"{share:.0%}")


if __name__ == "__main__":
    main()
