"""Seeded grids, and the ways in which tests run gpuca."""

import os
import runpy
import subprocess
import sys
import textwrap
import time
import zlib
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import parse_rule
from gpuca.rules.grids import INFINITE

CHECKOUT = Path(__file__).parents[1]
SIDES = (1, 2, 3, 15, 16, 17, 31, 32, 33, 64, 127, 128, 129, 143, 144, 145, 256, 321)
CALLS = (1, 2, 5, 16, 21, 0, 35)


def sizes(seed):
    """Every awkward width, and every awkward height, in seeded pairs."""
    return zip(SIDES, np.random.default_rng(seed).permutation(SIDES).tolist(), strict=True)


def soup(width, height, seed=0):
    return (np.random.default_rng(seed).random((height, width)) < 0.4).astype(np.uint8)


def sandpit(width, height, seed=0):
    states = np.array([0] * 9 + [6, 14, 15, 7], np.uint8)
    return np.random.default_rng(seed).choice(states, (height, width))


def drawn(*rows):
    states = {".": 0, "o": 1, "b": 6, "#": 7, "y": 14, "w": 15}
    return np.array([[states[letter] for letter in row] for row in rows], np.uint8)


def tiling(levels, rule="Life", **options):
    """A block in every 8x8 cells of a square that is 2^levels across."""
    nodes = (f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, levels - 2))
    return gpuca.load(f"[M2]\n#R {rule}\n**$**$\n{''.join(nodes)}", **options)


def cells_of(world):
    """Equal for worlds of the unbounded plane with the same cells, however many."""
    return world.tree().compact().digest


def assert_follows_reference(world, calls=CALLS):
    cells, origin = world.to_numpy(hidden=True), world.origin
    for steps in calls:
        if world.dynamics.grid.unbounded:
            cells, origin = reference.run_unbounded(
                cells, origin, world.dynamics, steps, world.generation
            )
        else:
            cells = reference.run(cells, world.dynamics, steps, world.generation)
        world.step(steps)
        assert_array_equal(world.to_numpy(hidden=True), cells, repr(world))
        assert world.origin == origin


def mixture(rule, width, height, seed=0):
    """Mostly 0 and 1, with all of a rule's other states here and there."""
    random = np.random.default_rng(seed)
    rare = random.choice(parse_rule(rule).rule.states, (height, width))
    return np.where(random.random(rare.shape) < 0.25, rare, soup(width, height, seed + 1)).astype(
        np.uint8
    )


def python(script, **environment):
    """Runs a script in a new process."""
    return subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script)],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=200,
    )


def eventually(condition, seconds=60):
    """The condition's first true value. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def digits(numbers, count):
    """(count, ...) of bools, with the lowest digit first: what a circuit takes for a number."""
    return np.array([np.asarray(numbers) >> place & 1 for place in range(count)], bool)


def number(digits):
    return sum(digit.astype(int) << place for place, digit in enumerate(digits))


MOULD = """
import numpy as np
import gpuca

@gpuca.rule(states=["bare", "young", "old"], colours=["black", "green", "orange"])
def mould(cells, rng, spores=0.1):
    near = np.roll(cells, 1, 0) + np.roll(cells, -2, 1)
    return (near + (rng.random(cells.shape) < spores)) % 3
"""


def mould(file="mould.py"):
    """Writes a random rule of three states to a file, and returns that rule."""
    Path(file).write_text(MOULD)
    return runpy.run_path(file)["mould"]


def assert_as_in_golly_5(text, crc):
    """That is of the bounding box that bgolly 5.1 left after 5 generations of a 90x80 mixture."""
    spec, cells = parse_rule(text), mixture(text, 90, 80)
    dynamics = Dynamics(spec.rule, spec.grid or INFINITE)
    if spec.grid:
        cells = reference.run(cells ^ dynamics.background(0), dynamics, 5) ^ dynamics.background(5)
    else:
        cells, _ = reference.run_unbounded(cells, (0, 0), dynamics, 5)
    ys, xs = cells.nonzero()
    assert zlib.crc32(cells[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1].copy()) == crc
