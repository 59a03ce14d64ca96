import os
import re
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from PIL import ImageGrab

import gpuca
from tests.support import eventually, python


@pytest.fixture(scope="module")
def display():
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1400x900x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Viewer:
    def __init__(self, display, process):
        self.display, self.process = display, process
        found = eventually(lambda: self.xdotool("search", "--onlyvisible", "--name", "generation"))
        self.window = found.split()[0]
        self.xdotool("windowmove", "--sync", self.window, 0, 0)
        self.xdotool("windowfocus", "--sync", self.window)

    def xdotool(self, *words):
        assert self.process.poll() is None
        command, environment = (
            ["xdotool", *map(str, words)],
            {**os.environ, "DISPLAY": self.display},
        )
        return subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=60
        ).stdout

    def title(self):
        return self.xdotool("getwindowname", self.window)

    def number(self, name):
        return int(re.search(rf"{name} (\d+)", self.title())[1])

    def press(self, key, title=""):
        self.xdotool("key", key)
        eventually(lambda: title in self.title())

    def shows(self, world, scale, x=0, y=0):
        wanted = world.render(scale)
        box = x, y, x + wanted.shape[1], y + wanted.shape[0]
        eventually(lambda: np.array_equal(ImageGrab.grab(box, xdisplay=self.display), wanted))


@pytest.fixture
def view(display):
    def view(line, **environment):
        command = [sys.executable, "-m", "gpuca", "view", *line.split()]
        process = subprocess.Popen(command, env={**os.environ, "DISPLAY": display, **environment})
        cleanup.enter_context(process)
        cleanup.callback(process.kill)
        return Viewer(display, process)

    with ExitStack() as cleanup:
        yield view


def test_life(view, path):
    viewer, world = view(f"--path {path}"), gpuca.load("life")
    eventually(lambda: viewer.number("generation") > 2)
    viewer.press("space", "paused")
    world.step(viewer.number("generation"))
    viewer.shows(world, 4)

    viewer.press("n", f"generation {world.generation + 1} ")
    world.step()
    viewer.shows(world, 4)

    viewer.press("r")
    viewer.shows(gpuca.load("life", seed=1), 4)
    viewer.press("s")
    viewer.shows(gpuca.load("square"), 4)
    viewer.press("c", "population 0 ")

    world.clear()
    for state in 1, 0, 1:
        viewer.xdotool("mousemove", 4 * 100 + 3, 4 * 7, "click", 1)
        world.write([[state]], 100, 7)
        viewer.shows(world, 4)
    viewer.xdotool("windowsize", viewer.window, 700, 500)
    viewer.shows(world, 2, 30, 50)

    viewer.press("space", "50 ms")
    viewer.press("1", " 800 ms")
    viewer.press("9", " 0 ms")
    viewer.press("0", "single step")
    viewer.press("n", f"generation {viewer.number('generation') + 1} ")
    viewer.xdotool("key", "Escape")
    assert viewer.process.wait(60) == 0


@pytest.mark.parametrize(
    "driver", [{}, {"MESA_GL_VERSION_OVERRIDE": "4.1", "MESA_GLSL_VERSION_OVERRIDE": "410"}]
)
def test_sand(view, driver):
    viewer, world = view("sand", **driver), gpuca.load("sand")
    eventually(lambda: viewer.number("generation") > 20)
    viewer.press("space", "paused")
    world.step(viewer.number("generation"))
    viewer.shows(world, 4)

    viewer.press("c", "population 0 ")
    viewer.xdotool("mousemove", 100, 100, "mousedown", 1, "mousemove", 900, 300, "mouseup", 1)
    eventually(lambda: viewer.number("population") > 200)


@pytest.mark.parametrize(
    ("line", "message"), [("--rule B9", "B9"), ("--device voodoo", "voodoo"), ("--device 9", "'9'")]
)
def test_mistakes_get_one_line(display, line, message):
    done = python(f"import gpuca.cli; exit(gpuca.cli.main('view {line}'.split()))", DISPLAY=display)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_with_no_display_it_points_to_run():
    done = python(
        "import gpuca.cli; exit(gpuca.cli.main(['view']))", DISPLAY="", WAYLAND_DISPLAY=""
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "gpuca run" in done.stderr


def test_worlds_live_beside_the_users_own_window(display):
    script = """
        import glfw, moderngl, gpuca
        world = gpuca.load("square", (9, 9))
        glfw.init()
        glfw.make_context_current(glfw.create_window(64, 64, "mine", None, None))
        texture = moderngl.create_context().texture((2, 1), 1, b"ab")
        print(world.population, texture.read())
    """
    assert python(script, DISPLAY=display).stdout == "32 b'ab'\n"
