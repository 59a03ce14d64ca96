"""Whatever ends a run, it keeps all that it can."""

import errno
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gpuca
from tests.support import eventually, python

ENDLESS = f"sand --size 96x64 --steps {10**9} --every 700 --checkpoint-every 1000 -o s.npz"


def assert_is_part_of_the_run(name, *source, **settings):
    saved, world = gpuca.load(name), gpuca.load(*source, **settings)
    world.step(saved.generation)
    assert saved.generation > 0
    assert_array_equal(saved, world)
    return saved.generation


def last_row(name):
    return int(Path(name).read_text().splitlines()[-1].split(",")[0])


def test_an_output_that_fails_midway_stops_the_run_and_takes_no_other_with_it(run):
    line = "life --steps 300 -o s.npz --stats s.csv -o end.rle"
    script = f"""
        import resource, sys, gpuca.cli
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
        sys.exit(gpuca.cli.main("run {line} -o m.gif".split()))
    """
    done = python(script, PYTHONDONTWRITEBYTECODE="1")
    reached = assert_is_part_of_the_run("s.npz", "life")
    told = f"m.gif: File too large; wrote s.csv, end.rle, s.npz at generation {reached}"
    assert (done.returncode, done.stderr) == (2, f"gpuca: error: {told}\n")
    assert sorted(os.listdir()) == ["end.rle", "s.csv", "s.npz"]
    assert last_row("s.csv") == gpuca.load("end.rle").generation == reached < 300
    run(f"{line} --resume")
    assert len(Path("s.csv").read_text().splitlines()) == 302


def test_a_plane_that_passes_its_limit_is_kept_as_far_as_it_got(command, monkeypatch):
    line = "run gosper-gun --engine gpu --steps 9999 --every 50 -o s.npz -o s.rle --stats s.csv"
    with monkeypatch.context() as patch:
        patch.setattr("gpuca.engines.planes.unbounded.MAX_SIDE", 300)
        status, _, errors = command(line)
    assert status == 2
    assert "too spread out" in errors
    assert "wrote s.csv, s.rle, s.npz at generation" in errors
    reached = assert_is_part_of_the_run("s.npz", "gosper-gun")
    assert last_row("s.csv") == reached


def test_an_error_of_any_kind_leaves_the_outputs(command, monkeypatch):
    def step(world, steps, watch):
        original(world, steps // (world.generation < 20), watch)

    original = gpuca.World.step
    monkeypatch.setattr(gpuca.World, "step", step)
    status, _, errors = command("run life --steps 99 -o a.gif -o s.npz")
    monkeypatch.setattr(gpuca.World, "step", original)
    assert status == 2
    assert "internal error: ZeroDivisionError" in errors
    assert assert_is_part_of_the_run("s.npz", "life") == 20
    with Image.open("a.gif") as image:
        assert image.n_frames == 21


def test_a_run_that_fails_at_once_replaces_nothing(command, monkeypatch):
    monkeypatch.setattr("gpuca.engines.planes.unbounded.MAX_SIDE", 9)
    Path("a.rle").write_text("earlier")
    line = "run life --boundary infinite --engine gpu --steps 9 -o a.rle --stats a.csv"
    assert command(line)[0] == 2
    assert (os.listdir(), Path("a.rle").read_text()) == (["a.rle"], "earlier")


def test_an_output_that_the_end_outgrows_leaves_a_snapshot(command, monkeypatch):
    monkeypatch.setattr("gpuca.base.geometry.MAX_PIXELS", 99_999)
    os.mkdir("out")
    Path("out/a-at-400.npz").write_text("another")
    status, _, errors = command("run gosper-gun --steps 400 --scale 8 -o out/a.png")
    assert status == 2
    assert "out/a.png: a picture of" in errors
    assert f"wrote {Path('out/a-at-400-2.npz')} at generation 400" in errors
    assert assert_is_part_of_the_run("out/a-at-400-2.npz", "gosper-gun") == 400


def test_an_output_that_the_start_outgrows_is_refused_before_the_run(command):
    status, _, errors = command(f"run life --size 16384x16384 --steps {10**15} -o out.cells")
    assert (status, os.listdir()) == (2, [])
    assert "out.cells" in errors


@pytest.fixture
def held(monkeypatch):
    """Names that another program has open, and that Windows therefore lets nothing replace."""

    def replace(self, target):
        if target.name in names:
            raise PermissionError(errno.EACCES, "Access is denied")
        return original(self, target)

    names, original = set(), Path.replace
    monkeypatch.setattr(Path, "replace", replace)
    return names


@pytest.mark.parametrize("name", ["s.csv", "m.gif", "s.npz", "a.png"])
def test_a_file_that_is_open_elsewhere_is_kept_under_another_name(run, command, held, name):
    line = "life --steps 40 --every 5 --stats s.csv -o m.gif -o a.png -o s.npz"
    line += " --checkpoint-every 10" * (name != "s.npz")
    run(line)
    wanted = {path.name: path.read_bytes() for path in Path().iterdir()}
    Path(name).write_text("open")
    held.add(name)
    status, _, errors = command(f"run {line}")
    (spare,) = set(os.listdir()) - set(wanted)
    assert status == 2
    assert f"error: {name}: Access is denied, so it is kept as {spare}" in errors
    assert Path(name).read_text() == "open"
    Path(spare).rename(name)
    assert assert_is_part_of_the_run("s.npz", "life") == 40
    assert all(Path(file).read_bytes() == wanted[file] for file in wanted.keys() - {"s.npz"})


def test_a_terminal_that_hangs_up_leaves_every_output():
    ours, theirs = pty.openpty()
    words = [sys.executable, "-m", "gpuca", "run", *ENDLESS.split(), "--stats", "s.csv"]
    with subprocess.Popen([*words, "-o", "s.png"], stdout=theirs, stderr=theirs) as process:
        try:
            eventually(Path("s.npz").exists)
            os.close(ours)
            os.close(theirs)
            process.send_signal(signal.SIGHUP)
            assert process.wait(60) == 129
        finally:
            process.kill()
    reached = assert_is_part_of_the_run("s.npz", "sand", (96, 64))
    assert last_row("s.csv") == gpuca.load("s.png").generation == reached


def test_nohup_keeps_a_run_going(run, monkeypatch):
    def step(world, steps, watch):
        signal.raise_signal(signal.SIGHUP)
        original(world, steps, watch)

    original, before = gpuca.World.step, signal.signal(signal.SIGHUP, signal.SIG_IGN)
    monkeypatch.setattr(gpuca.World, "step", step)
    try:
        assert run("life --steps 9 --stats a.csv")["generation"] == 9
    finally:
        signal.signal(signal.SIGHUP, before)


@pytest.mark.parametrize(
    "shorter", ["--steps 8", "--steps 9 --every 2", "--steps 99 --until-stable"]
)
def test_a_shorter_run_over_numbered_frames_is_refused(run, command, shorter):
    run("block --steps 9 -o f-%04d.png")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, errors = command(f"run blinker {shorter} -o f-%04d.png")
    assert status == 2
    assert "would follow them" in errors
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    run("blinker --steps 9 -o f-%04d.png")
    run(f"blinker {shorter} -o f-%d.png")
    run(f"blinker {shorter} -o f-%d.png")


@pytest.mark.parametrize(
    "option",
    ["--scale 2", "--fit 9x9", "--palette dusk", "--every 2", "--fps 9", "--longest-period 9"],
)
def test_an_option_that_has_no_effect_is_pointed_out(command, option):
    status, _, errors = command(f"run blinker --steps 3 -o a.rle {option}")
    assert status == 0
    assert errors.startswith(f"gpuca: {option.split()[0]} has no effect without")
    assert command(f"run blinker --steps 3 -o a.gif --until-stable {option}")[::2] == (0, "")
