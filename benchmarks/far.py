"""Golly's own patterns, run far: gpuca's HashLife beside bgolly's, and beside python-lifelib."""

import timeit
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path

import gpuca
from benchmarks.golly import RULES_FOLDER, bgolly
from gpuca.bench.features import returning
from gpuca.bench.harness import Contender, Trial

PATTERNS = RULES_FOLDER.parent / "Patterns"
LIFE = {
    "Life/Methuselahs/lidka-predecessor.rle": 2**15,
    "Life/Methuselahs/ark1.rle": 2**22,
    "Life/Breeders/breeder.lif": 2**30,
    "Life/Puffers/line-puffer-unstable.rle": 2**14,
    "Life/Signal-Circuitry/Turing-Machine-3-state.rle": 2**22,
    "Life/Miscellaneous/twinprimes.rle": 2**18,
    "Life/Guns/Cordership-gun-p784.rle": 2**20,
    "Life/Spaceships/c4-diagonal.rle": 2**20,
    "HashLife/metapixel-galaxy.mc.gz": 2**18,
    "HashLife/gotts-dots.mc": 2**30,
    "HashLife/unlimited-novelty.mc": 2**17,
    "Life-Like/Morley/breeder2.rle": 2**16,
}
TABLES = {
    "Loops/Langtons-Loops.rle": 2**16,
    "Loops/Evoloop.rle": 2**13,
    "Loops/SDSR-Loop.rle": 2**13,
    "Loops/Tempesti-Loop.rle": 2**14,
    "Self-Rep/Codd/golly-constructor.rle.gz": 2**20,
    "Self-Rep/Devore/Devore-rep.rle": 2**20,
    "Self-Rep/Banks/Banks-IV-constructor.rle.gz": 2**20,
    "WireWorld/primes.mc": 2**18,
    "Other-Rules/HPP-demo.rle": 2**8,
    "Turmites/LangtonsAnt_LLRR.rle": 2**18,
    "Patersons-Worms/worm-1042015.rle": 2**19,
}
ACORN = "Life/Methuselahs/acorn.lif", 5206


def label(file: str) -> str:
    return Path(file).name.partition(".")[0].lower()


@cache
def expected(file: str, steps: int) -> int:
    """The population, by Golly. The tests compare whole grids."""
    return golly_run(file, "HashLife" if file in LIFE or file in ACORN else "RuleLoader")(steps)


def golly_run(file: str, algorithm: str) -> Callable[[int], int]:
    start = gpuca.load(PATTERNS / file).generation
    return partial(bgolly, PATTERNS / file, algorithm=algorithm, start=start)


def ours(prefix: str, file: str, steps: int, engine: str = "hashlife") -> Contender:
    """Each run starts with nothing worked out."""

    def prepare() -> Trial:
        world = gpuca.load(PATTERNS / file, engine=engine)

        def run() -> int:
            world.step(steps)
            return world.population

        return returning(run, expected(file, steps))

    return Contender(f"{prefix}: {label(file)}", steps, "generations", prepare)


def gollys(file: str, steps: int, algorithm: str) -> Contender:
    """Less the time that it takes to load."""

    @cache
    def set_up() -> tuple[Callable[[int], int], float]:
        run = golly_run(file, algorithm)
        return run, min(timeit.repeat(lambda: run(0), number=1, repeat=5))

    def prepare() -> Trial:
        run, loading = set_up()
        trial = returning(lambda: run(steps), expected(file, steps))
        return Trial(trial.run, trial.is_right, lambda total: total - loading)

    return Contender(f"{algorithm.lower()}: {label(file)}", steps, "generations", prepare)


def lifelibs(file: str, steps: int, folder: Path) -> Contender:
    """From our own copy of the file, as it reads few of Golly's forms."""

    def prepare() -> Trial:
        gpuca.load(PATTERNS / file).save(copy := folder / "lifelib.mc")
        tree = import_module("lifelib").load_rules("b3s23").lifetree(memory=4000, n_layers=1)
        pattern = tree.load(str(copy))
        return returning(lambda: pattern[steps].population, expected(file, steps))

    return Contender(f"lifelib: {label(file)}", steps, "generations", prepare)


def matches(folder: Path, has_lifelib: bool) -> list[tuple[Contender, Contender]]:
    conways = [run for run in LIFE.items() if has_lifelib and run[0].find("Life-Like") < 0]
    return [
        *((ours("far-life", *run), gollys(*run, "HashLife")) for run in LIFE.items()),
        *((ours("far-life", *run), lifelibs(*run, folder)) for run in conways),
        *((ours("far-rule", *run), gollys(*run, "RuleLoader")) for run in TABLES.items()),
        (ours("auto", *ACORN, "auto"), gollys(*ACORN, "QuickLife")),
    ]
