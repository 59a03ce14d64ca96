"""Other programs, as contenders. Each starts from gpuca's cells, and is checked."""

import ctypes
import math
import subprocess
import timeit
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

import gpuca
from benchmarks.golly import algorithm_for, bgolly, read_rle, write_rle
from gpuca.base.geometry import Size
from gpuca.bench import workloads
from gpuca.bench.features import returning
from gpuca.bench.harness import Contender, Trial
from gpuca.bench.workloads import GRAINS, UPDATES, scattered_grains
from gpuca.rules.families import parse_rule
from gpuca.worlds.settings import RuleChoice, read_rule

Cells = NDArray[np.uint8]


def golly(name: str, rule: str, side: int, steps: int, folder: Path) -> Contender:
    """On the grid where Golly is fastest, less the time that it takes to load."""
    pattern, output = folder / f"{name}.rle", folder / "later.rle"

    @cache
    def set_up() -> tuple[Callable[[int], int], int, bool, float]:
        boundary = "dead" if parse_rule(rule).rule.wide else "infinite"
        world = gpuca.load("life", (side, side), rule=rule, boundary=boundary)
        write_rle(pattern, world.to_numpy(), world.rule + world.dynamics.grid.suffix(side, side))
        run = partial(bgolly, pattern, algorithm=algorithm_for(world.dynamics.rule))
        world.step(steps)
        run(steps, output)
        same_cells = np.array_equal(read_rle(output), world.to_numpy(world.bounding_box()))
        return (
            run,
            world.population,
            same_cells,
            min(timeit.repeat(lambda: run(0), number=1, repeat=5)),
        )

    def prepare() -> Trial:
        run, population, same_cells, loading = set_up()
        trial = returning(lambda: run(steps), population)
        return Trial(
            trial.run, lambda: same_cells and trial.is_right(), lambda total: total - loading
        )

    return Contender(f"bgolly-{name}-{side}x{side}", side * side * steps, UPDATES, prepare)


def golly_files(side: int, folder: Path) -> tuple[Contender, Contender]:
    """Reading an RLE, and writing one, which is timed as the difference that it makes."""
    world, pattern, output = gpuca.load("life", (side, side)), folder / "in.rle", folder / "out.rle"
    gpuca.Life(world.to_numpy(), boundary="infinite").save(pattern)

    def read() -> Trial:
        return returning(lambda: bgolly(pattern, 0), world.population)

    def write() -> Trial:
        reading = min(timeit.repeat(lambda: bgolly(pattern, 0), number=1, repeat=3))
        return Trial(
            lambda: bgolly(pattern, 0, output),
            lambda: gpuca.load(output).checksum() == world.checksum(),
            lambda total: total - reading,
        )

    return (
        Contender(f"bgolly-read-{side}x{side}", side * side, "cells", read),
        Contender(f"bgolly-write-{side}x{side}", side * side, "cells", write),
    )


def lifealg(side: int, steps: int, threads: int) -> Contender:
    """Tomas Rokicki's avx23, by its own clock. It makes its own soup, so only densities compare."""

    @cache
    def population() -> int:
        world = gpuca.load("life", (side, side), density=0.37)
        world.step(steps)
        return world.population

    def prepare() -> Trial:
        options = f"-t {threads}" if threads > 1 else f"-i {steps}"
        command = f"lifealgo -r -w {side} -h {side} -m {steps} {options} avx23".split()
        words: list[str] = []
        return Trial(
            lambda: words.extend(subprocess.check_output(command, text=True).split()),
            lambda: abs(int(words[-7]) / population() - 1) < 0.02,
            lambda _: float(words[-5]),
        )

    return Contender(f"avx23-{side}x{side}-on-{threads}", side * side * steps, UPDATES, prepare)


def start_and_end(rule: RuleChoice, size: Size, steps: int) -> tuple[Cells, Cells]:
    world = gpuca.load("life" if rule == "Life" else "noise", size, rule=rule, boundary="torus")
    start = world.to_numpy()
    world.step(steps)
    return start, world.to_numpy()


def on_torus(
    name: str, size: Size, steps: int, run: Callable[[Cells, int], Any], rule: str = "Life"
) -> Contender:
    set_up = cache(partial(start_and_end, rule, size, steps))

    def prepare() -> Trial:
        start, end = set_up()
        return returning(lambda: run(start, steps), end)

    return Contender(f"{name}-{size[0]}x{size[1]}", math.prod(size) * steps, UPDATES, prepare)


def numpy_life(cells: Cells, steps: int) -> Cells:
    for _ in range(steps):
        cells = workloads.numpy_life(cells).view(np.uint8)
    return cells


def own_function(name: str, rule: RuleChoice, size: Size, steps: int) -> Contender:
    """A traced rule's function, on real arrays. It has other luck, so only shares compare."""
    function = cast(gpuca.NumpyRule, read_rule(rule))
    set_up = cache(partial(start_and_end, rule, size, steps))

    def prepare() -> Trial:
        cells, end = set_up()
        rng, results = np.random.default_rng(0), [cells.copy()]

        def run() -> None:
            for generation in range(steps):
                given = function.source.arguments({"rng": rng, "generation": generation})
                results[0] = function(results[0], **given).astype(np.uint8, copy=False)

        def is_right() -> bool:
            if not function.traced().random:
                return np.array_equal(results[0], end)
            ours, its = (
                np.bincount(one.flat, minlength=function.states) for one in (end, *results)
            )
            return np.allclose(ours, its, rtol=0, atol=8 * math.sqrt(end.size))

        return Trial(run, is_right)

    return Contender(f"numpy-{name}-{size[0]}x{size[1]}", math.prod(size) * steps, UPDATES, prepare)


def numpy_history(worlds: int, side: int, steps: int) -> Contender:
    cells = gpuca.load("life", (side, side * worlds)).to_numpy().reshape(worlds, side, side)

    def run() -> Any:
        frames = [cells]
        for _ in range(steps):
            frames.append(numpy_life(frames[-1], 1))
        return np.stack(frames, axis=1)[-1]

    def prepare() -> Trial:
        return returning(run, gpuca.Life(cells[-1], boundary="torus").history(steps))

    return Contender(f"numpy-history-{side}x{side}", cells.size * (steps + 1), "cells", prepare)


def numpy_spacetime(side: int) -> Contender:
    """Rule 30, by the very function that gpuca traces."""
    start = gpuca.load("life", (side, 1), rule="rule30", boundary="torus")
    row, rule = start[0], cast(gpuca.NumpyRule, read_rule("rule30"))

    def run() -> Any:
        diagram = np.empty((side + 1, side), np.uint8)
        diagram[0] = row
        for time in range(side):
            diagram[time + 1] = rule(diagram[time])
        return diagram

    def prepare() -> Trial:
        return returning(run, start.copy().spacetime(side))

    return Contender(f"numpy-spacetime-{side}x{side}", (side + 1) * side, "cells", prepare)


def scipy_life(cells: Cells, steps: int) -> Cells:
    from scipy.ndimage import convolve

    for _ in range(steps):
        block = convolve(cells, np.ones((3, 3), np.uint8), mode="wrap")
        cells = ((block == 3) | ((block == 4) & (cells == 1))).view(np.uint8)
    return cells


def cax_life(cells: Cells, steps: int) -> Any:
    from cax.cs.life import Life
    from flax import nnx

    birth, survival = Life.birth_survival_from_string("B3/S23")
    life = Life(birth=birth, survival=survival, rngs=nnx.Rngs(0))
    return np.asarray(life(cells[..., None].astype(np.float32), num_steps=steps))[..., 0]


def cax_rule30(cells: Cells, steps: int) -> Any:
    from cax.cs.elementary import Elementary
    from flax import nnx

    rule = Elementary(wolfram_code=Elementary.wolfram_code_from_rule_number(30), rngs=nnx.Rngs(0))
    return np.asarray(rule(cells[..., None].astype(np.float32), num_steps=steps))[..., 0]


def cellpylib_life(cells: Cells, steps: int) -> Any:
    import cellpylib

    start = cells[None].astype(int)
    return cellpylib.evolve2d(start, steps + 1, cellpylib.game_of_life_rule, memoize=True)[-1]


def cellpylib_rule30(cells: Cells, steps: int) -> Any:
    import cellpylib

    def rule(three: Any, cell: int, step: int) -> Any:
        return cellpylib.nks_rule(three, 30)

    return [cellpylib.evolve(row[None], steps + 1, rule, memoize=True)[-1] for row in cells]


def torch_life(cells: Cells, steps: int, device: str = "cuda") -> Any:
    import torch

    state = torch.from_numpy(cells).to(device)
    for _ in range(steps):
        across = state + state.roll(1, 1) + state.roll(-1, 1)
        block = across + across.roll(1, 0) + across.roll(-1, 0)
        state = ((block == 3) | ((block == 4) & (state == 1))).view(torch.uint8)
    return state.cpu().numpy()


def numpy_sum(side: int) -> Contender:
    world = gpuca.load("life", (side, side))
    cells, population = world.to_numpy(), world.population
    return Contender(
        f"numpy-sum-{side}x{side}", cells.size, "cells", lambda: returning(cells.sum, population)
    )


@cache
def classic_sand(folder: Path) -> Callable[[Cells, int], Cells]:
    source, library = Path(__file__).with_name("classic_sand.c"), folder / "classic_sand.so"
    subprocess.run(["cc", "-O3", "-shared", "-fPIC", source, "-o", library], check=True)
    function = ctypes.CDLL(str(library)).classic_sand
    function.argtypes = [ctypes.c_void_p] * 2 + [ctypes.c_long] * 3

    def run(cells: Cells, steps: int) -> Cells:
        buffers = cells.copy(), np.empty_like(cells)
        function(*(buffer.ctypes.data for buffer in buffers), *cells.shape[::-1], steps)
        return buffers[steps % 2]

    return run


def c_sand(side: int, steps: int, folder: Path) -> Contender:
    """It is random and loses grains, so the check is that the sand fell and none was made."""
    start = scattered_grains((side, side)).to_numpy()

    def prepare() -> Trial:
        run = classic_sand(folder)
        results: list[Cells] = []

        def is_right() -> bool:
            kept = [np.sum(results[0] == grain) / np.sum(start == grain) for grain in GRAINS]
            fell = not results[0][: steps // 2].any() and results[0][-1].all()
            return bool(fell and min(kept) > 0.5 and max(kept) <= 1)

        return Trial(lambda: results.append(run(start, steps)), is_right)

    return Contender(f"c-sand-{side}x{side}", start.size * steps, UPDATES, prepare)
