"""Runs the cases, and says where a driver first parts from the reference."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuca import reference
from gpuca.base.geometry import Region
from gpuca.gl.device import Device
from gpuca.verification.cases import CASES, SEED, SHALLOW, hashlife_cases, scattered_sand, soup
from gpuca.worlds.batch import Batch
from gpuca.worlds.life import Life
from gpuca.worlds.sand import Sand
from gpuca.worlds.world import World

AS_THEY_ARE: dict[str, Any] = {
    "work_per_stage": 0,
    "held_lanes": 1,
    "resides": False,
    "proves": False,
}
"""The kernels of a large world's long run. None gives way to a plainer one, which hides a fault."""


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
            with device.tuned(**{**AS_THEY_ARE, **case.tuning}):
                world = case.build(device=device, path=path)
                fault = first_fault(world, case.calls) or case.more(world)
            yield Verdict(case.name, path, fault)


def verify_hashlife(device: Device, path: str) -> Iterator[Verdict]:
    """Its code is compiled for the processor at hand, as a shader is for the card."""
    for case in hashlife_cases():
        world = case.build(device=device, path=path, boundary="infinite", engine="hashlife")
        yield Verdict(case.name, "hashlife", first_fault(world, case.calls))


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
    kinds: list[Callable[..., Batch[World]]] = [partial(Life.batch, boundary="torus"), Sand.batch]
    for kind, tall in zip(kinds, (life, sand), strict=True):
        with device.tuned(**SHALLOW, **AS_THEY_ARE):
            cells = tall.to_numpy().reshape(11, 40, 64)
            batch = kind(cells, device=device, path=path)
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
    wrong = difference(end.to_numpy(box, hidden=True), cells, "cell") if box.area else None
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
    for name, got, wanted in numbers:
        yield None if got == wanted else f"the {name} is {got}, and should be {wanted}"

    if not cells.size:  # an unbounded world has died out
        return
    colours = world.colours("dusk")
    corner = cells[:50, :70]
    close_up = world.render(3, region=Region(*world.origin, *corner.shape[::-1]), palette=colours)
    for drawn, shown in (close_up, corner), (world.render(fit=(29, 23), palette=colours), cells):
        height, width, _ = drawn.shape
        yield difference(drawn, reference.picture(shown, colours, width, height), "pixel")
