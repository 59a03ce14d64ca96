"""Holds a driver to the numpy reference: every rule family, every kernel, and the pictures."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpuca import reference
from gpuca.automata import Life, Sand
from gpuca.batches import Batch
from gpuca.formats.tables import built_in
from gpuca.geometry import Region
from gpuca.gpu.device import PATHS, Device
from gpuca.loading import load
from gpuca.rules.families import FAMILIES, parse_rule
from gpuca.rules.sources import Drain, Source
from gpuca.world import World

CALLS = (1, 1, 4, 16, 37, 100)
"""Steps for each call: every depth of pass alone, then mixed, from odd and even generations."""
SEED = 0xFEDCBA9876543210


def scattered_sand(width: int, height: int, **settings: Any) -> Sand:
    states = np.array([0] * 12 + [6, 14, 14, 15, 7], np.uint8)
    return Sand(np.random.default_rng(0).choice(states, (height, width)), SEED, **settings)


def scattered_elements(width: int, height: int, **settings: Any) -> Sand:
    states = np.array([0] * 15 + [*built_in("elements").values()], np.uint8)
    cells = np.random.default_rng(0).choice(states, (height, width))
    return Sand(cells, SEED, materials="elements", **settings)


def soup(width: int, height: int, **settings: Any) -> World:
    return load("life", (width, height), SEED, density=0.4, **settings)


def all_states(rule: str, size: tuple[int, int], **settings: Any) -> World:
    """Mostly 0 and 1, with every other state here and there."""
    random, shape = np.random.default_rng(0), size[::-1]
    rare = random.choice(parse_rule(rule).rule.states, shape) * (random.random(shape) < 0.2)
    return Life(np.maximum(rare, random.random(shape) < 0.4), rule, **settings)


def island(make: Callable[..., World], **settings: Any) -> World:
    """A small lively patch, on a corner of four tiles of an empty world."""
    patch, world = make(40, 40, **settings).to_numpy(), make(800, 200, **settings)
    world.clear()
    world.write(patch, 236, 12)
    return world


@dataclass(frozen=True)
class Case:
    name: str
    build: Callable[..., World]
    tuning: Mapping[str, Any] = field(default_factory=dict)
    calls: tuple[int, ...] = CALLS
    paths: tuple[str, ...] = PATHS


COMPUTE = ("compute",)
# Long kernels take seconds to compile, and every rule shares the code that makes them long.
SHORT = {"pairs": 1}
SHALLOW = {**SHORT, "depths": (3, 1)}
BANDS, SLEEP = {**SHORT, "band_rows": 80}, {"sleep_cells": 0}
CASES = (
    Case("life", partial(soup, 417, 301)),
    Case(
        "life, in long strips", partial(soup, 300, 600), {**SHORT, "invocations": 1}, (32,), COMPUTE
    ),
    Case("life, torus", partial(soup, 256, 129, boundary="torus"), SHALLOW),
    Case("life, odd torus in bands", partial(soup, 133, 211, boundary="torus"), BANDS),
    Case("life, sleeping tiles", partial(island, soup), SLEEP, (16, 64, 37), COMPUTE),
    Case("life, small and long", partial(soup, 97, 61), {}, (1, 600), COMPUTE),
    Case("life, a new rule", partial(soup, 97, 61, rule="B35/S236"), {"work_per_stage": 1e30}),
    Case("life, infinite", partial(soup, 97, 61, boundary="infinite")),
    *(
        Case(f"life on {grid}", partial(all_states, f"Life{grid}", (61, 61)))
        for grid in (":T61+7,61", ":K61*,61", ":C61", ":S61")
    ),
    *(
        Case(rule, partial(all_states, rule, (161, 97)), SHALLOW)
        for family in FAMILIES
        for rule in family.samples
    ),
    Case("sand", partial(scattered_sand, 417, 151)),
    Case("sand, sleeping tiles", partial(island, scattered_sand), SLEEP, (16, 64, 37), COMPUTE),
    Case(
        "sand with a source, in bands",
        partial(scattered_sand, 161, 211, sources=[Source(41, 80, 50, spread=70, rate=2.5)]),
        BANDS | SHALLOW,
    ),
    Case(
        "elements, a source, a drain",
        partial(
            scattered_elements,
            161,
            97,
            sources=[Source(3, 80, 50, 70, 2.5, "water")],
            drains=[Drain(96, 20, 99)],
        ),
        SHALLOW,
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
        yield Verdict("batches", path, batch_fault(device, path))
        for case in (case for case in CASES if path in case.paths):
            with device.tuned(**{"work_per_stage": 0, **case.tuning}):
                fault = first_fault(case.build(device=device, path=path), case.calls)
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


def batch_fault(device: Device, path: str) -> str | None:
    life, sand = soup(64, 11 * 40, device=device), scattered_sand(64, 11 * 40, device=device)
    kinds: list[Callable[..., object]] = [partial(Life, boundary="torus"), Sand]
    for kind, tall in zip(kinds, (life, sand), strict=True):
        with device.tuned(**SHALLOW, work_per_stage=0):
            cells = tall.to_numpy().reshape(11, 40, 64)
            batch = cast(Batch, kind(cells, device=device, path=path))
        starts = [batch[index] for index in range(len(batch))]
        batch.step(21)
        for index, start in enumerate(starts):
            wrong = step_fault(start, batch[index])
            if batch.checksum()[index] != reference.checksum(batch.to_numpy()[index]):
                wrong = wrong or "the checksum is wrong"
            if wrong:
                return f"world {index}, {wrong}"
    return None


def first_fault(world: World, calls: tuple[int, ...]) -> str | None:
    for steps in calls:
        start = world.copy()
        world.step(steps)
        if fault := step_fault(start, world):
            # Each shorter call, from the last generation that was right, may show it sooner.
            for fewer in range(1, steps):
                trial = start.copy()
                trial.step(fewer)
                if sooner := step_fault(start, trial):
                    return sooner
            return fault
    wrong = next(filter(None, summary_faults(world, world.to_numpy())), None)
    return wrong and f"generation {world.generation}: {wrong}"


def step_fault(start: World, end: World) -> str | None:
    steps = end.generation - start.generation
    cells, origin = (
        reference.run_unbounded(
            start.to_numpy(), start.origin, start.dynamics, steps, start.generation
        )
        if start.dynamics.grid.unbounded
        else (
            reference.run(start.to_numpy(hidden=True), start.dynamics, steps, start.generation),
            (0, 0),
        )
    )
    box = Region(*origin, cells.shape[1], cells.shape[0])
    wrong = difference(end.to_numpy(box, hidden=True), cells, "cell")
    if end.extent != box:
        wrong = wrong or f"the live cells span {end.extent}, and should span {box}"
    return wrong and f"generation {end.generation}: {wrong}"


def summary_faults(world: World, cells: NDArray[np.uint8]) -> Iterator[str | None]:
    ys, xs = np.nonzero(cells)
    box = (
        (xs.min() + world.origin[0], ys.min() + world.origin[1], np.ptp(xs) + 1, np.ptp(ys) + 1)
        if len(xs)
        else None
    )
    numbers: list[tuple[str, object, object]] = [
        ("population", world.population, len(xs)),
        ("checksum", world.checksum(), reference.checksum(cells)),
        ("census", world.counts(), {s: int(np.sum(cells == s)) for s in world.states}),
        ("bounding box", world.bounding_box(), box and tuple(map(int, box))),
    ]
    if isinstance(world, Sand):
        numbers.append(
            (
                "count of loose grains",
                world.loose_grains(),
                reference.loose_grains(cells, world.dynamics),
            )
        )
    for name, got, wanted in numbers:
        yield None if got == wanted else f"the {name} is {got}, and should be {wanted}"

    colours = world.colours("dusk")
    corner = cells[:50, :70]
    close_up = world.render(3, region=Region(*world.origin, *corner.shape[::-1]), palette=colours)
    for drawn, shown in (close_up, corner), (world.render(fit=(29, 23), palette=colours), cells):
        height, width, _ = drawn.shape
        yield difference(drawn, reference.picture(shown, colours, width, height), "pixel")
