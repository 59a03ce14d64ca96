import os
import signal
import subprocess
import sys
import textwrap
from contextlib import ExitStack
from pathlib import Path

import pytest

import gpuca
from benchmarks.display import virtual_display
from gpuca.viewer.model import recovery
from gpuca.viewer.model.tools import swatches_of
from tests.support import eventually, python
from tests.viewer.desktop import Desktop, set_resources

TIMELINE_START, NEXT_BUTTON, PATTERNS_TAB, FIRST_PATTERN = "13 129", "206 72", "150 478", "150 509"
"""Places on a Life world's panel."""
SMALLEST_BRUSH, FIFTH_SWATCH = "14 319", "44 374"
"""On a sand world's."""
OLD_DRIVER = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}


@pytest.fixture
def launch(display):
    def launch(*words, **environment):
        environment = {**os.environ, "DISPLAY": display, **environment}
        process = subprocess.Popen(
            [sys.executable, *words], env=environment, stdout=subprocess.PIPE
        )
        cleanup.enter_context(process)
        cleanup.callback(process.kill)
        return Desktop(display, process)

    with ExitStack() as cleanup:
        yield launch


@pytest.fixture
def view(launch):
    return lambda line, **environment: launch("-m", "gpuca", "view", *line.split(), **environment)


def pixel(x, y):
    """Of a cell of a fitted 320x200 world."""
    return f"{311 + 3 * x} {101 + 3 * y}"


def life_at(generation):
    world = gpuca.load("life")
    world.step(generation)
    return world


def test_playing_and_rewinding(view, path):
    viewer = view(f"--path {path}")
    eventually(lambda: viewer.number("generation") > 2)
    for key, title in (
        ("plus", "30 steps a s"),
        ("1", "1.25 steps"),
        ("9", "1 step a f"),
        ("m", "max"),
    ):
        viewer.do(f"key {key}", title)
    eventually(lambda: viewer.number("generation") > 2000)
    viewer.do("key space", "paused")
    last = viewer.number("generation")
    viewer.shows(life_at(last).render(3))
    viewer.do("key b b n", f"generation {last - 1} ")
    viewer.shows(life_at(last - 1).render(3))
    viewer.do(
        f"mousemove 200 129 mousedown 1 mousemove {TIMELINE_START} mouseup 1", "generation 0 "
    )
    viewer.do(f"mousemove {NEXT_BUTTON} click 1", "generation 1 ")
    viewer.shows(life_at(1).render(3))
    viewer.do("key End", f"generation {last} ")
    viewer.do("key Home r", "generation 0 ")
    viewer.shows(gpuca.load("life", seed=1).render(3))
    viewer.do("key s")
    viewer.shows(gpuca.load("square").render(3))
    viewer.do("key space 0", "single step")
    viewer.quit()
    assert not recovery.recovered()


def test_drawing_the_clipboard_and_recovery(view, path):
    gpuca.Life(gpuca.Blank(320, 200)).save("blank.npz")
    viewer, world = view(f"blank.npz --path {path}"), gpuca.load("blank.npz")
    viewer.do(f"mousemove {pixel(10, 7)} mousedown 1 mousemove {pixel(300, 7)} mouseup 1")
    viewer.do(f"mousemove {pixel(20, 7)} click 1", "population 290 | paused")
    viewer.do("key ctrl+z", "population 291 ")
    viewer.do("key ctrl+z ctrl+y ctrl+shift+z", "population 290 ")
    world.fill(1, (10, 7, 291, 1))
    world.write([[0]], 20, 7)

    viewer.do(f"key v mousemove {pixel(18, 5)} mousedown 1 mousemove {pixel(23, 9)} mouseup 1")
    viewer.do("key ctrl+c Escape")
    eventually(lambda: viewer.run("xclip", "-o", "-selection", "clipboard").endswith("2ob3o!\n"))
    viewer.run("xclip", "-selection", "clipboard", input="bo$2bo$3o!", stdout=subprocess.DEVNULL)
    eventually(lambda: viewer.run("xclip", "-o", "-selection", "clipboard") == "bo$2bo$3o!")
    viewer.do(f"key ctrl+v period mousemove {pixel(100, 100)}")
    eventually(lambda: viewer.grab(608, 398, 7, 7)[..., 0].max() > 150)  # the preview
    viewer.do("click 1", "population 295 ")
    world.place("glider", 99, 99, rotate=90)
    viewer.do(f"mousemove {PATTERNS_TAB} click 1 mousemove {FIRST_PATTERN} click 1")
    viewer.do(f"mousemove {pixel(51, 51)} click 1 click 3", "population 299 ")
    world.place("block", 50, 50)
    viewer.shows(world.render(3))
    viewer.quit()
    assert [gpuca.load(path).checksum() for path in recovery.recovered()] == [world.checksum()]


def test_zooming_panning_resizing_and_full_screen(view, path):
    gpuca.load("life", (1920, 1200)).save("large.npz")
    viewer, world = view(f"large.npz --path {path}"), gpuca.load("large.npz")
    viewer.shows(world.render(fit=(960, 600)))
    viewer.do("mousemove 400 200 click 4")
    viewer.shows(world.render(region=(90, 100, 500, 400)), 310, 100)
    viewer.do("key f")
    viewer.do("key i i i i i i")
    middle = 960 - 20, 600 - 20, 40, 40
    viewer.shows(world.render(8, region=middle, grid=True), 790 - 160, 400 - 160)
    viewer.do("mousemove 600 400 mousedown 2 mousemove 640 370 mouseup 2 key t t t t t")
    viewer.shows(world.render(8, region=middle, palette="classic"), 790 - 120, 400 - 190)
    viewer.do("key t t f Tab")
    viewer.do(f"windowsize {viewer.window} 700 500")
    viewer.shows(world.render(fit=(640, 400)), 30, 50)
    viewer.do("key F11")
    viewer.shows(world.render(fit=(960, 600)), 220, 150)
    viewer.do("key F11")
    viewer.shows(world.render(fit=(640, 400)), 30, 50)


def test_files_and_rules(view, tmp_path):
    Path("50%s ## \N{LATIN SMALL LETTER E WITH ACUTE}.rle").write_text("x = 3, y = 1\n3o!")
    Path("bad.rle").write_text("x = 3, y = 1\n3o?!")
    Path("mine.rle").write_text("precious")
    viewer = view("glider")
    viewer.drop(next(tmp_path.glob("50*")))
    eventually(lambda: "population 3 | paused" in viewer.title())
    viewer.drop(tmp_path / "bad.rle")
    viewer.shows_an_error(300, 0, 980, 60)

    viewer.enter("ctrl+l", "B9/Scrs%n")
    viewer.shows_an_error(0, 410, 300, 50)
    viewer.enter("ctrl+l", "highlife")
    eventually(lambda: "B36/S23 | generation 0 | population 3 " in viewer.title())

    viewer.enter("ctrl+s", "mine.rle")
    viewer.do("key n Escape n", "generation 1 ")
    assert Path("mine.rle").read_text() == "precious"
    viewer.enter("ctrl+s", "mine.rle")
    viewer.do("key y", "mine.rle")
    assert gpuca.load("mine.rle").to_numpy().tolist() == [[1]] * 3
    viewer.enter("ctrl+r", "film")
    viewer.do("key n F12 ctrl+r F1 Escape")
    viewer.enter("ctrl+o", "bad.rle")
    viewer.shows_an_error(500, 400, 600, 300)
    viewer.do("key Escape n", "generation 3 ")
    viewer.quit()
    assert Path("film.gif").exists() and Path("mine-2.png").exists()


def test_a_name_and_enter_that_come_in_one_frame_both_count(view):
    Path("mine.rle").write_text("x = 3, y = 1\n3o!")
    viewer = view("glider")
    viewer.process.send_signal(signal.SIGSTOP)
    try:
        viewer.enter("ctrl+o", "mine.rle")
    finally:
        viewer.process.send_signal(signal.SIGCONT)
    assert eventually(lambda: "mine.rle | B3/S23 | generation 0 | population 3 " in viewer.title())


@pytest.mark.parametrize("driver", [{}, OLD_DRIVER], ids=["compute", "fragment"])
def test_sand(view, driver):
    viewer, world = view("sand", **driver), gpuca.load("sand")
    eventually(lambda: viewer.number("generation") > 20)
    viewer.do("key space", "paused")
    world.step(viewer.number("generation"))
    viewer.shows(world.render(3))
    viewer.do("key c", "population 0 ")
    viewer.do("mousemove 400 200 mousedown 1 mousemove 900 300 mouseup 1")
    eventually(lambda: viewer.number("population") > 800)
    viewer.do("key ctrl+z ctrl+z")
    viewer.shows(world.render(3))


def test_a_swatch_and_the_brush_slider_set_what_is_drawn(view):
    world = gpuca.Sand(gpuca.Blank(320, 200), materials="elements")
    world.save("empty.npz")
    viewer = view("empty.npz")
    viewer.do(f"mousemove {SMALLEST_BRUSH} click 1 mousemove {FIFTH_SWATCH} click 1")
    viewer.do(f"mousemove {pixel(40, 30)} click 1", "population 1 ")
    world.write([[swatches_of(world)[4].state]], 40, 30)
    viewer.shows(world.render(3))


def test_strokes_in_a_running_scene_replay_after_home_and_a_lossy_save_leaves_the_star(view):
    viewer = view("volcano")
    eventually(lambda: viewer.number("generation") > 20)
    viewer.do("mousemove 400 200 mousedown 1 mousemove 900 250 mouseup 1", "volcano*")
    viewer.do("key space", "paused")
    last = viewer.number("generation")
    viewer.enter("ctrl+s", "lossy.npy")
    viewer.shows_an_error(300, 0, 980, 60)
    viewer.do("key Home", "volcano* | elements | generation 0 ")
    viewer.do("key End", f"generation {last} ")
    viewer.do("key Home", "generation 0 ")
    viewer.xdotool("key space")
    eventually(lambda: viewer.number("generation") > last)
    viewer.quit()
    left, drawn = map(gpuca.load, sorted(recovery.recovered(), key=recovery.described)[::-1])
    untouched = gpuca.load("volcano")
    for world in untouched, drawn:
        world.step(left.generation - world.generation)
    assert left.checksum() == drawn.checksum() != untouched.checksum()


@pytest.mark.parametrize("signals", ["SIGTERM", "SIGHUP SIGTERM SIGINT SIGHUP"])
def test_with_no_arguments_it_opens_and_a_kill_loses_no_drawing(launch, signals):
    viewer = launch("-m", "gpuca")
    viewer.do(f"key space c mousemove {pixel(9, 9)} click 1", "population 1 ")
    for name in signals.split():
        viewer.process.send_signal(getattr(signal, name))
    viewer.process.wait(60)
    assert [gpuca.load(path).population for path in recovery.recovered()] == [1]


def test_a_display_that_goes_away_loses_no_drawing():
    with ExitStack() as cleanup:
        with virtual_display() as display:
            command = sys.executable, "-m", "gpuca", "view", "square"
            process = subprocess.Popen(command, env={**os.environ, "DISPLAY": display})
            cleanup.enter_context(process)
            cleanup.callback(process.kill)
            line = f"key space c mousemove {pixel(9, 9)} click 1"
            Desktop(display, process).do(line, "population 1 ")
        assert process.wait(60) > 0
    assert [gpuca.load(path).population for path in recovery.recovered()] == [1]


def test_no_frame_reads_the_grid_and_a_paused_window_draws_none(display):
    script = """
        import gpuca
        from gpuca.engines.planes import transfer
        from gpuca.viewer.model.session import Settings
        from gpuca.viewer.window import opened

        del transfer.download
        with opened(lambda on: gpuca.load("life", device=on), "", False, Settings()) as viewer:
            frames = []
            viewer.window.swap = lambda: frames.append(None)
            viewer.session.pacing.toggle_max()
            while viewer.session.world.generation < 3000:
                viewer.turn()
            viewer.session.pacing.pause()
            for _ in range(2):
                before = len(frames)
                for _ in range(50):
                    viewer.turn()
            print(before > 5, len(frames) - before)
    """
    assert python(script, DISPLAY=display).stdout == "True 0\n"


def test_show_from_python_after_headless_work(launch):
    script = """
        import gpuca
        world = gpuca.load("square")
        world.step(2)
        for _ in range(2):
            world.show()
            world.step()
            print(world.generation, world.rule, world.checksum(), flush=True)
    """
    viewer, world = launch("-c", textwrap.dedent(script)), gpuca.load("square")
    world.step(2)
    viewer.shows(world.render(3))
    viewer.do(f"mousemove {pixel(50, 50)} mousedown 1 mousemove {pixel(52, 50)} mouseup 1")
    viewer.do("key n", "generation 3 ")
    viewer.xdotool("key Escape")
    world.fill(1, (50, 50, 3, 1))
    world.step(2)
    assert viewer.process.stdout.readline().decode() == f"4 B3/S23 {world.checksum()}\n"
    viewer.find_window()
    viewer.enter("ctrl+l", "Seeds")
    viewer.quit()
    world = gpuca.Life(world.to_numpy(), "Seeds")
    world.step()
    assert viewer.process.stdout.readline().decode() == f"5 B2/S {world.checksum()}\n"


def test_show_takes_a_gun_to_a_vast_generation_and_hands_it_back(launch):
    script = """
        import gpuca
        world = gpuca.load("gosper-gun")
        world.show()
        print(world.generation, world.population, world.seat.engine, flush=True)
    """
    world = gpuca.load("gosper-gun")
    world.step(2**70)
    viewer = launch("-c", textwrap.dedent(script))
    viewer.do("key --delay 1 9" + " equal" * 70 + " j", f"generation {2**70} ")
    eventually(lambda: viewer.grab(320, 100, 900, 600).any(axis=(1, 2)).sum() > 400)
    viewer.quit()
    assert viewer.process.stdout.readline().decode() == f"{2**70} {world.population} auto\n"


def test_a_dense_screen_doubles_the_interface_and_the_pointer_still_hits(view, display):
    set_resources(display, "Xft.dpi: 192\n")
    try:
        viewer = view("square")
    finally:
        set_resources(display, "")
    viewer.do(f"windowsize {viewer.window} 1300 800 key space s", "paused")
    world = gpuca.load("square")
    viewer.shows(world.render(2), 630, 200)
    viewer.do("mousemove 700 300 click 1")
    world.write([[1]], 35, 50)
    viewer.shows(world.render(2), 630, 200)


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
