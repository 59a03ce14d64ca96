"""Ctrl-C at seeded points of each long call.

Python looks for signals as a function starts and as a built-in returns. A profiler is called at
just those points, so one that raises the signal stands in for a key pressed at any moment.
"""

import inspect
import math
import os
import signal
import sys
from functools import partial

import av
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageSequence

import gpuca
from gpuca.gl import binding
from gpuca.gl.programs import Programs
from tests.support import python, sandpit, soup

POINTS = int(os.environ.get("GPUCA_INTERRUPTS", 12))


def interrupting(call, point):
    """Returns how many points the call passed, or None if it was interrupted."""
    passed = 0

    def profile(frame, event, _):
        nonlocal passed
        resumed = frame.f_code.co_flags & inspect.CO_GENERATOR  # or only being closed
        if event == "c_return" or (event == "call" and not resumed):
            passed += 1
            if passed == point:
                signal.raise_signal(signal.SIGINT)

    try:
        sys.setprofile(profile)
        try:
            call()
        finally:
            sys.setprofile(None)
    except KeyboardInterrupt:
        return None
    assert passed < point or not point, f"Ctrl-C at point {point} was lost"
    return passed


def after_each_interrupt(start, call, points=POINTS, before=lambda: None):
    """Yields copies of a world, each interrupted somewhere in `call(copy)`."""
    total, cut_short = 0, 0
    for share in 0, 0, *np.random.default_rng(0).random(points):
        before()
        world = start.copy()
        # Those that reach the end tell how long the call is, once it has less to compile.
        passed = interrupting(partial(call, world), math.ceil(share * total))
        total, cut_short = passed or total, cut_short + (passed is None)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        assert binding.current() is None
        yield world
    assert cut_short > points // 2


def assert_on_its_way(world, start):
    """It is what the start becomes, by the generation that it claims, and goes on rightly."""
    for _ in range(2):
        later = start.copy()
        later.step(world.generation - start.generation)
        assert_array_equal(world.to_numpy(), later.to_numpy())
        world.step(7)


def pour():
    return gpuca.Sand(sandpit(70, 60), sources=[gpuca.Source(1, 30, 9, 20)])


WORLDS = {
    "life": ({}, lambda: gpuca.load("life", (70, 60))),
    "bands": ({"band_rows": 24}, lambda: gpuca.load("life", (70, 60), boundary="torus")),
    "resident": ({"resides": True}, lambda: gpuca.load("life", (70, 60))),
    "proved": ({"proves": True}, lambda: gpuca.load("life", (70, 60), rule="B34/S2")),
    "asleep": ({"sleep_cells": 0}, lambda: gpuca.load("gosper-gun", (700, 300))),
    "klein": ({}, lambda: gpuca.load("life", (70, 60), boundary="klein")),
    "unbounded": ({}, lambda: gpuca.load("r-pentomino")),
    "fragment": ({}, lambda: gpuca.load("life", (70, 60), path="fragment")),
    "row": ({}, lambda: gpuca.load("rule30", (300, 1))),
    "sand": ({}, pour),
    "batch": ({"band_bytes": 2000}, lambda: gpuca.Life(soup(40, 180).reshape(6, 30, 40))),
}


def stepping(world):
    world.step(3)
    world.step(150, lambda: None)
    world.history(9, 4, populations=True)
    if not world.dynamics.grid.unbounded:
        world.history(9)
    if world.device.profile.resides:
        world.history(99, 4, populations=True)


@pytest.mark.parametrize("name", WORLDS)
def test_stepping(device, name):
    tuning, make = WORLDS[name]
    with device.tuned(work_per_stage=0, **tuning):
        start = make()
        for world in after_each_interrupt(start, stepping):
            assert_on_its_way(world, start)


@pytest.mark.parametrize("kind", ["life", "unbounded", "sand"])
def test_running_until_stable(kind):
    start = {
        "life": lambda: gpuca.load("life", (20, 20)),
        "unbounded": lambda: gpuca.load("pi-heptomino"),
        "sand": lambda: gpuca.Sand(sandpit(20, 40)),
    }[kind]()
    for world in after_each_interrupt(start, lambda world: world.run_until_stable(200)):
        assert_on_its_way(world, start)


def state_of(world):
    return world.generation, world.dynamics, world.origin, world.to_numpy(hidden=True).tobytes()


@pytest.mark.parametrize("boundary", ["dead", "infinite"])
@pytest.mark.parametrize("change", ["write", "place", "soup", "clear", "restore", "move"])
def test_a_change_is_made_whole_or_not_at_all(device, boundary, change):
    with device.tuned(band_rows=64):
        start, other = (gpuca.load("life", (70, 99), seed, boundary=boundary) for seed in (0, 1))
        other.step(5)
        call = {
            "write": lambda world: world.write(soup(30, 90), 5 if boundary == "dead" else 200, 5),
            "place": lambda world: world.place("pulsar", 40, 45),
            "soup": lambda world: world.fill_soup(0.3, 9),
            "clear": lambda world: world.clear(),
            "restore": lambda world: world.restore(other),
            "move": lambda world: world.move_to(device, "fragment"),
        }[change]
        call(changed := start.copy())
        for world in after_each_interrupt(start, call, POINTS // 2):
            assert state_of(world) in (state_of(start), state_of(changed))


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # between any `open` and its `with`
@pytest.mark.parametrize("name", ["a.npz", "a.npy", "a.png", "a.rle"])
def test_saving_and_loading(name):
    def call(world):
        world.save(name)
        gpuca.load(name)

    start = gpuca.load("life", (70, 60))
    for _ in after_each_interrupt(start, call):
        assert os.listdir() == [name]
        assert_array_equal(gpuca.load(name), start)


@pytest.mark.parametrize("name", ["a.gif", "a.webm", "a.mp4", "a%d.png"])
def test_recording(name):
    def tidy():
        for old in os.listdir():
            os.remove(old)

    start = gpuca.load("life", (64, 48))
    wanted = start.copy().history(5)
    for world in after_each_interrupt(start, lambda world: world.record(name, 5), before=tidy):
        assert_on_its_way(world.copy(), start)
        frames = []
        for file in sorted(os.listdir()):
            if file.endswith((".gif", ".png")):
                with Image.open(file) as image:
                    frames += [np.array(f.convert("L")) for f in ImageSequence.Iterator(image)]
            else:
                with av.open(file) as video:
                    frames += [frame.to_ndarray(format="gray") for frame in video.decode()]
        assert world.generation <= len(frames) <= world.generation + 1
        for frame, cells in zip(frames, wanted, strict=False):
            assert_array_equal(frame > 127, cells)


def test_compiling(device, monkeypatch):
    def call(world):
        monkeypatch.setattr(device, "program", Programs(device.context, device.disposal))
        world.step(1, lambda: None)

    start = gpuca.load("life", (70, 60))
    for world in after_each_interrupt(start, call):
        assert_on_its_way(world, start)


def test_a_real_signal_while_the_driver_compiles_with_no_cache():
    script = """
        import os, random, signal, threading, gpuca
        random.seed(0)
        for rule in "B3/S23", "B2-a3/S23", "345/2/4", "Critters", "Bosco", "WireWorld":
            with gpuca.find_device().tuned(work_per_stage=0, depths=(4, 1), pairs=1):
                world = gpuca.load("life", (70, 60), rule=rule)
            cells = world.to_numpy()
            try:
                threading.Timer(random.random() / 20, os.kill, (os.getpid(), signal.SIGINT)).start()
                world.step(10**12)
            except KeyboardInterrupt:
                wanted = gpuca.reference.run(cells, world.dynamics, world.generation)
                print((world.to_numpy() == wanted).all())
    """
    done = python(script, MESA_SHADER_CACHE_DISABLE="true")
    assert (done.returncode, done.stdout, done.stderr) == (0, "True\n" * 6, "")
