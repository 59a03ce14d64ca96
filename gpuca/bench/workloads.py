"""The named stepping workloads. answers.json has the reference's checksum for the end of each."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpuca import Batch, Blank, Device, Life, Sand, World, load, rule
from gpuca.base.geometry import Size
from gpuca.bench.harness import Contender, Trial
from gpuca.rules.randomness import Purpose, keys, random_words

UPDATES = "cell updates"
GRAINS = 6, 14, 15
RANGE_60 = "R60,C0,M1,S4099..7320,B4099..7320,NM"
TORI = 10_000
MIXED = dict.fromkeys(("sand", "brown_sand", "oil", "lava", "acid", "smoke", "steam", "fire"), 1)
MIXED |= {"plant": 1, "stone": 1, "ice": 1, "water": 3, "empty": 26}


def scattered(world: Sand, choices: Sequence[int]) -> Sand:
    """Fills it by gpuca's own hash, so that no NumPy release can change the cells."""
    key, x = keys(0, Purpose.SOUP, 0, 1)[0], np.arange(world.width)
    for top in range(0, world.height, 64):
        y = np.arange(top, min(top + 64, world.height))[:, None]
        world.write(np.array(choices, np.uint8)[random_words(key, x, y) % len(choices)], 0, top)
    return world


def scattered_grains(size: Size, **where: Any) -> Sand:
    return scattered(Sand(Blank(*size), **where), [0] * 7 + [*GRAINS])


def mixed_elements(size: Size, **where: Any) -> Sand:
    world = Sand(Blank(*size), materials="elements", **where)
    return scattered(world, [world.materials[name] for name in Counter(MIXED).elements()])


def lone_gun(size: Size, **where: Any) -> World:
    return load("gosper-gun", size, **where)


@rule
def numpy_life(cells: NDArray[np.uint8]) -> Any:
    across = cells + np.roll(cells, 1, -1) + np.roll(cells, -1, -1)
    block = across + np.roll(across, 1, -2) + np.roll(across, -1, -2)
    return (block == 3) | ((block == 4) & (cells == 1))


def small_tori(size: Size, **where: Any) -> Batch[Life]:
    """One tall soup, cut up."""
    soup = load("life", (size[0], size[1] * TORI), **where).to_numpy()
    return Life.batch(soup.reshape(TORI, size[1], size[0]), boundary="torus", **where)


def fingerprint(checksums: str | list[str]) -> str:
    """A world's checksum, or one for all of a batch's."""
    if isinstance(checksums, str):
        return checksums
    return hashlib.sha256("".join(checksums).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Workload:
    family: str
    build: Callable[..., World | Batch[World]]
    size: Size
    steps: int
    hardware_only: bool = False
    """Left out on a software driver unless it is asked for."""
    worlds: int = 1

    @property
    def name(self) -> str:
        return f"{self.family}-{self.size[0]}x{self.size[1]}"

    def contender(self, device: Device, path: str, engine: str = "gpu") -> Contender:
        start = cache(partial(self.build, size=self.size, device=device, path=path))

        def prepare() -> Trial:
            with device.tuned(work_per_stage=0):  # so that the first run compiles all there is
                world = start().copy()
            if engine != "gpu":  # only now, as HashLife's copies share all that they work out
                world = cast(World, world).copy(engine=engine)
            world.wait()

            def run() -> None:
                world.step(self.steps)
                world.wait()

            return Trial(run, lambda: fingerprint(world.checksum()) == answers()[self.name])

        width, height = self.size
        facts = {"family": self.family, "width": width, "height": height, "steps": self.steps}
        return Contender(
            self.name, self.worlds * width * height * self.steps, UPDATES, prepare, facts
        )


@cache
def answers() -> dict[str, str]:
    return dict(json.loads(files("gpuca.bench").joinpath("answers.json").read_bytes()))


LIFE_STEPS = {(320, 200): 10000, (1024, 1024): 4096, (4096, 4096): 1024, (16384, 16384): 64}
SAND_STEPS = {(320, 200): 2048, (1024, 1024): 512, (4096, 4096): 256, (16384, 16384): 32}
TRACED: dict[str, tuple[Any, int]] = {
    "numpy-life": (numpy_life, 1024),
    "rule30": ("rule30", 1024),
    **{name: (name, 512) for name in ("cyclic", "hpp", "sandpile")},
    **{name: (name, 128) for name in ("forest-fire", "ising", "traffic")},
}
"""Rules that are written in numpy, and their steps."""

FAMILIES: dict[str, tuple[Callable[..., World], dict[Size, int]]] = {
    "life": (partial(load, "life"), {**LIFE_STEPS, (2048, 2048): 1024, (4001, 3999): 1024}),
    "torus": (
        partial(load, "life", boundary="torus"),
        {**LIFE_STEPS, (2048, 2048): 1024, (4001, 3999): 1024},
    ),
    "daynight": (partial(load, "life", rule="B3678/S34678"), LIFE_STEPS),
    "isotropic": (partial(load, "life", rule="B2-a3/S23"), {(2048, 2048): 256}),
    "generations": (partial(load, "life", rule="345/2/4"), {(2048, 2048): 256}),
    "larger": (partial(load, "life", rule="Bosco"), {(2048, 2048): 32}),
    "range60": (partial(load, "life", rule=RANGE_60), {(2048, 2048): 8}),
    "critters": (partial(load, "life", rule="Critters", boundary="torus"), {(2048, 2048): 256}),
    "klein": (partial(load, "life", boundary="klein"), {(2048, 2048): 256}),
    "unbounded": (
        partial(load, "life", boundary="infinite"),
        {(256, 256): 1024, (2048, 2048): 256},
    ),
    # Of 3,000 random Life-like rules, this one has the longest circuit.
    "intricate": (partial(load, "life", rule="B3568/S147"), {(2048, 2048): 1024}),
    **{
        name: (partial(load, "noise", rule=one, boundary="torus"), {(2048, 2048): steps})
        for name, (one, steps) in TRACED.items()
    },
    "sand": (scattered_grains, SAND_STEPS),
    "elements": (mixed_elements, {(320, 200): 512, (1024, 1024): 128, (4096, 4096): 32}),
    "gun": (lone_gun, {(16384, 16384): 2000}),
    "pour": (partial(load, "sand"), SAND_STEPS),
}

WORKLOADS = [
    *(
        Workload(family, build, size, steps)
        for family, (build, sizes) in FAMILIES.items()
        for size, steps in sorted(sizes.items())
    ),
    Workload("tori", small_tori, (64, 64), 256, worlds=TORI),
    Workload("life", partial(load, "life"), (32768, 32768), 64, hardware_only=True),
]
