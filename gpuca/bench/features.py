"""Workloads for all that is not plain stepping."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuca import Device, Life, World, load, reference
from gpuca.base.geometry import Size
from gpuca.bench.harness import Contender, Trial
from gpuca.rules.dynamics import Dynamics

SMALL, LARGE, HUGE = (320, 200), (4096, 4096), (16384, 16384)
SINGLE_STEPS, GIF_FRAMES, GIF_EVERY, GIF_SCALE = 1000, 301, 20, 3
FITTED, RULES = (1024, 1024), 200


def returning(function: Callable[[], object], wanted: Any) -> Trial:
    got: list[Any] = []
    return Trial(lambda: got.append(function()), lambda: np.array_equal(got[0], wanted))


def feature_contenders(device: Device, path: str, folder: Path) -> list[Contender]:
    """`folder` takes the files that they write."""

    @cache
    def soup(size: Size) -> NDArray[np.uint8]:
        return reference.soup(*size, 0.5, 0)

    @cache
    def scene(name: str, size: Size) -> World:
        return load(name, size, device=device, path=path)

    @cache
    def answer(function: Callable[..., object]) -> object:
        return function(soup(LARGE))

    @cache
    def later(name: str, steps: int) -> NDArray[np.uint8]:
        start = scene(name, SMALL)
        return reference.run(start.to_numpy(), start.dynamics, steps)

    def population() -> Trial:
        world = scene("life", LARGE)
        return returning(lambda: world.population, answer(np.count_nonzero))

    def checksum() -> Trial:
        return returning(scene("life", LARGE).checksum, answer(reference.checksum))

    def single_steps() -> Trial:
        world = scene("life", SMALL).copy()

        def run() -> object:
            for _ in range(SINGLE_STEPS):
                world.step()
            return world.to_numpy()

        return returning(run, later("life", SINGLE_STEPS))

    def counted_steps() -> Trial:
        with device.tuned(work_per_stage=0):
            world = scene("life", SMALL).copy()

        def run() -> object:
            return world.history(SINGLE_STEPS, populations=True)[-1]

        return returning(run, np.count_nonzero(later("life", SINGLE_STEPS)))

    def gif() -> Trial:
        from PIL import Image

        world, steps = scene("sand", SMALL).copy(), (GIF_FRAMES - 1) * GIF_EVERY
        file = folder / "pour.gif"

        def is_right() -> bool:
            wanted = world.colours()[later("sand", steps)]
            with Image.open(file) as image:
                image.seek(GIF_FRAMES - 1)
                last = np.asarray(image.convert("RGB"))
            return np.array_equal(last[::GIF_SCALE, ::GIF_SCALE], wanted)

        return Trial(lambda: world.record(file, steps, GIF_EVERY, scale=GIF_SCALE), is_right)

    def upload() -> Trial:
        world = scene("life", LARGE)
        cells = world.to_numpy()
        return returning(lambda: Life(cells, device=device, path=path).population, world.population)

    def read_back() -> Trial:
        return returning(scene("life", LARGE).to_numpy, soup(LARGE))

    def fitted(cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return reference.picture(cells, scene("life", LARGE).colours(), *FITTED)

    def picture() -> Trial:
        world = scene("life", LARGE)
        return returning(lambda: world.render(fit=FITTED), answer(fitted))

    random, small = np.random.default_rng(0), soup((64, 64 * 16)).reshape(16, 64, 64)

    def rule_sweep() -> Trial:
        """Every run has rules that the driver has not seen."""
        halves = [
            "".join(map(str, np.flatnonzero(random.random(8) < 0.5) + 1)) for _ in range(2 * RULES)
        ]
        rules = [f"B{born}/S{kept}" for born, kept in zip(halves[::2], halves[1::2], strict=True)]
        ends: list[tuple[Dynamics, NDArray[np.uint8]]] = []

        def run() -> None:
            for rule in rules:
                batch = Life.batch(small, rule, "torus", device=device, path=path)
                batch.step(100)
                ends.append((batch.dynamics, batch.to_numpy()[-1].copy()))

        def is_right() -> bool:
            return all(np.array_equal(end, reference.run(small[-1], on, 100)) for on, end in ends)

        return Trial(run, is_right)

    def history(worlds: int, side: int, steps: int) -> Contender:
        def trial() -> Trial:
            cells = soup((side, side * worlds)).reshape(worlds, side, side)
            batch = Life.batch(cells, boundary="torus", device=device, path=path)
            frames = [cells[-1]]
            for _ in range(steps):
                frames.append(reference.run(frames[-1], batch.dynamics, 1))
            return returning(lambda: batch.history(steps)[-1], frames)

        return Contender(f"history-{side}x{side}", worlds * (steps + 1) * side**2, "cells", trial)

    def spacetime(side: int) -> Contender:
        def trial() -> Trial:
            world = World(soup((side, 1)), "rule30", "torus", device=device, path=path)
            last = reference.run(soup((side, 1)), world.dynamics, side)
            return returning(lambda: world.spacetime(side)[-1:], last)

        return Contender(f"spacetime-{side}x{side}", (side + 1) * side, "cells", trial)

    snapshot = folder / "soup.npz"

    def reloaded(file: Path = snapshot) -> str:
        return load(file, device=device, path=path).checksum()

    def save() -> Trial:
        world = scene("life", HUGE)
        return Trial(lambda: world.save(snapshot), lambda: reloaded() == world.checksum())

    def load_again() -> Trial:
        world = scene("life", HUGE)
        world.save(snapshot)
        return returning(reloaded, world.checksum())

    rle = folder / "soup.rle"

    def write_rle() -> Trial:
        world = scene("life", LARGE)
        return Trial(lambda: world.save(rle), lambda: reloaded(rle) == world.checksum())

    def read_rle() -> Trial:
        world = scene("life", LARGE)
        world.save(rle)
        return returning(lambda: reloaded(rle), world.checksum())

    return [
        Contender("single-steps-320x200", SINGLE_STEPS, "steps", single_steps),
        Contender("counted-steps-320x200", SINGLE_STEPS, "steps", counted_steps),
        Contender("gif-320x200", GIF_FRAMES, "frames", gif),
        Contender("population-4096x4096", 4096**2, "cells", population),
        Contender("checksum-4096x4096", 4096**2, "cells", checksum),
        Contender("upload-4096x4096", 4096**2, "cells", upload),
        Contender("read-back-4096x4096", 4096**2, "cells", read_back),
        Contender("picture-4096x4096", 4096**2, "cells", picture),
        Contender("rule-sweep-64x64", RULES, "rules", rule_sweep),
        history(1024, 32, 50),
        history(256, 64, 100),
        spacetime(2048),
        Contender("save-16384x16384", 16384**2, "cells", save),
        Contender("load-16384x16384", 16384**2, "cells", load_again),
        Contender("rle-write-4096x4096", 4096**2, "cells", write_rle),
        Contender("rle-read-4096x4096", 4096**2, "cells", read_rle),
    ]
