"""Holds a driver to the numpy reference: every rule family, every kernel, and the pictures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuca import reference
from gpuca.automata import Sand
from gpuca.gpu.device import Device
from gpuca.loading import load
from gpuca.palettes import colour_table
from gpuca.rules.sand import Source
from gpuca.world import World

CALLS = (1, 1, 4, 16, 37, 100)
"""Steps for each call: every depth of pass alone, then mixed, from odd and even generations."""
SEED = 0xFEDCBA9876543210


def scattered_sand(width: int, height: int, **settings: Any) -> Sand:
    states = np.array([0] * 12 + [6, 14, 14, 15, 7], np.uint8)
    return Sand(np.random.default_rng(0).choice(states, (height, width)), SEED, **settings)


def soup(width: int, height: int, **settings: Any) -> World:
    return load("life", (width, height), SEED, density=0.4, **settings)


@dataclass(frozen=True)
class Case:
    name: str
    build: Callable[..., World]
    band_rows: int = 1 << 14


CASES = (
    Case("life", partial(soup, 417, 301)),
    Case("life, torus", partial(soup, 256, 129, boundary="torus")),
    Case("life, odd torus in bands", partial(soup, 133, 211, boundary="torus"), band_rows=80),
    Case("B36/S125", partial(soup, 321, 97, rule="B36/S125")),
    Case("B3678/S34678, torus", partial(soup, 31, 33, rule="B3678/S34678", boundary="torus")),
    Case("sand", partial(scattered_sand, 417, 301)),
    Case(
        "sand with a source, in bands",
        partial(scattered_sand, 161, 211, sources=[Source(41, 80, 50, spread=70, rate=2.5)]),
        band_rows=80,
    ),
)


@dataclass(frozen=True)
class Verdict:
    case: str
    path: str
    fault: str | None


def verify(device: Device, paths: tuple[str, ...]) -> Iterator[Verdict]:
    for path in paths:
        yield Verdict("random soup", path, soup_fault(device, path))
        for case in CASES:
            with device.tuned(band_rows=case.band_rows, work_per_stage=0):
                fault = first_fault(case.build(device=device, path=path))
            yield Verdict(case.name, path, fault)


def difference(got: NDArray[np.uint8], wanted: NDArray[np.uint8], item: str) -> str | None:
    if np.array_equal(got, wanted):
        return None
    y, x = np.argwhere(got != wanted)[0][:2]
    return f"{item} (x={x}, y={y}) is {got[y, x]}, and should be {wanted[y, x]}"


def soup_fault(device: Device, path: str) -> str | None:
    cells = soup(417, 301, device=device, path=path).to_numpy()
    wrong = difference(cells, reference.soup(417, 301, 0.4, SEED), "cell")
    return wrong and f"generation 0: {wrong}"


def first_fault(world: World) -> str | None:
    cells = world.to_numpy()
    for steps in CALLS:
        start = world.copy()
        world.step(steps)
        wanted = reference.run(cells, world.dynamics, steps, start.generation)
        if wrong := difference(world.to_numpy(), wanted, "cell"):
            return earlier_fault(start, cells, steps) or f"generation {world.generation}: {wrong}"
        cells = wanted
    wrong = next(filter(None, summary_faults(world, cells)), None)
    return wrong and f"generation {world.generation}: {wrong}"


def earlier_fault(start: World, cells: NDArray[np.uint8], steps: int) -> str | None:
    """Tries each shorter call from the last generation that was right."""
    for fewer in range(1, steps):
        cells = reference.run(cells, start.dynamics, 1, start.generation + fewer - 1)
        trial = start.copy()
        trial.step(fewer)
        if wrong := difference(trial.to_numpy(), cells, "cell"):
            return f"generation {trial.generation}: {wrong}"
    return None


def summary_faults(world: World, cells: NDArray[np.uint8]) -> Iterator[str | None]:
    ys, xs = np.nonzero(cells)
    box = (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1) if len(xs) else None
    numbers: list[tuple[str, object, object]] = [
        ("population", world.population, len(xs)),
        ("checksum", world.checksum(), reference.checksum(cells)),
        ("census", world.counts(), {s: int(np.sum(cells == s)) for s in world.states}),
        ("bounding box", world.bounding_box(), box and tuple(map(int, box))),
    ]
    if isinstance(world, Sand):
        numbers.append(
            ("count of loose grains", world.loose_grains(), reference.loose_grains(cells))
        )
    for name, got, wanted in numbers:
        yield None if got == wanted else f"the {name} is {got}, and should be {wanted}"

    colours = colour_table("dusk", world.states)
    for drawn in world.render(3, palette=colours), world.render(fit=(29, 23), palette=colours):
        height, width, _ = drawn.shape
        yield difference(drawn, reference.picture(cells, colours, width, height), "pixel")
