import csv
import io
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gpuca
from gpuca import reference
from tests.support import drawn, python

pytestmark = pytest.mark.quick


def test_it_writes_what_python_gives(run, path):
    options = "--size 65x33 --rule b36s23 --boundary torus --seed 7 --density 0.3"
    result = run(f"life {options} --steps 21 --path {path} --scale 2 -o a.png -o a.npy -o a.npz")
    world = gpuca.load("life", (65, 33), 7, rule="B36/S23", boundary="torus", density=0.3)
    world.step(21)
    assert result.pop("seconds") > 0
    assert result == {
        "generation": 21,
        "population": world.population,
        "checksum": world.checksum(),
        "width": 65,
        "height": 33,
        "origin": [0, 0],
        "background": 0,
        "seed": 7,
        "rule": "B36/S23",
        "boundary": "torus",
        "stopped": "steps",
        "period": None,
        "engine": "gpu",
        "renderer": world.device.renderer,
        "driver": world.device.driver,
        "path": path,
        "ranks": 1,
    }
    assert_array_equal(Image.open("a.png"), world.render(2))
    assert_array_equal(np.load("a.npy"), world.to_numpy())
    assert sorted(os.listdir()) == ["a.npy", "a.npz", "a.png"]


def test_fit_region_and_palette_reach_the_picture(run):
    run("life --steps 0 --region 10,20,200,100 --fit 50x50 --palette amber -o a.png")
    wanted = gpuca.load("life").render(region=(10, 20, 200, 100), fit=(50, 50), palette="amber")
    assert_array_equal(Image.open("a.png"), wanted)


def test_a_region_reaches_all_but_the_snapshot(run):
    run("life --steps 3 --region 5,2,8,9 -o c.rle -o r.npy -o a.npz")
    whole = gpuca.load("a.npz").to_numpy()
    assert_array_equal(np.load("r.npy"), whole[2:11, 5:13])
    assert_array_equal(gpuca.load("c.rle"), np.pad(whole[2:11, 5:13], ((2, 189), (5, 307))))


def test_the_classic_palette_keeps_its_discs(run):
    run("glider --size 9x9 --steps 0 --scale 8 --palette classic -o a.png -o a.gif -o f%d.png")
    for name in "a.png", "a.gif", "f0.png":
        with Image.open(name) as image:
            wanted = gpuca.load("glider", (9, 9)).render(8, palette="classic")
            assert_array_equal(image.convert("RGB"), wanted)


def test_steps_count_on_from_a_snapshot(run):
    run("sand --steps 101 -o a.npz")
    later, whole = run("a.npz --steps 99 -o a.npz"), run("sand --steps 200")
    assert (later["generation"], later["checksum"]) == (200, whole["checksum"])


def test_statistics_match_the_reference(run):
    run("sand --steps 50 --every 20 --stats a.csv")
    world = gpuca.load("sand")
    header, *rows = csv.reader(Path("a.csv").read_text().splitlines())
    assert header == list(world.statistics())
    for generation, row in zip((0, 20, 40, 50), rows, strict=True):
        cells = reference.run(world.to_numpy(), world.dynamics, generation)
        ys, xs = np.nonzero(cells)
        counts = [np.sum(cells == state) for state in (0, 6, 7, 14, 15)]
        box = [xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1]
        assert list(map(int, row)) == [generation, len(xs), *counts, *box]


def test_an_empty_world_has_no_box(run):
    run("life --size 3x2 --density 0 --steps 0 --stats a.csv")
    assert Path("a.csv").read_text().splitlines() == [
        "generation,population,state_0,state_1,box_x,box_y,box_width,box_height",
        "0,0,6,0,,,,",
    ]


def test_expect(run):
    checksum = run("sand --steps 9")["checksum"]
    run(f"sand --steps 9 --expect {checksum.upper()}")
    run(f"sand --steps 10 --expect {checksum} -o a.png", status=1)
    assert Path("a.png").exists()


@pytest.mark.parametrize(
    "sampling", ["", "--stats a.csv", "--every 4 -o a.gif", "--every 99 --stats a.csv"]
)
def test_until_stable_gives_the_least_period_whatever_every_is(run, sampling):
    np.save("a.npy", np.pad(drawn("..o....o..", "oo.oooo.oo", "..o....o.."), 6))
    result = run(f"a.npy --steps 1000 --until-stable {sampling}")
    assert (result["stopped"], result["period"], result["generation"]) == ("stable", 15, 15)


def test_until_stable_on_sand_and_at_the_limit(run):
    np.save("a.npy", drawn("y", ".", ".", "."))
    assert run("a.npy --steps 2 --until-stable", status=3)["stopped"] == "limit"
    result = run("a.npy --steps 50 --until-stable")
    assert (result["stopped"], result["period"], result["generation"]) == ("stable", None, 3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("snad", "did you mean sand"),
        ("gone.npz", "gone.npz: No such file"),
        ("life --rule B9", "'B9' is not supported"),
        ("life --size 10", "not a size"),
        ("life --size 0x5", "width must be"),
        ("life --size 2000000x2000000", "GiB"),
        ("life --seed -1", "whole number"),
        ("life --device voodoo", "no device matches"),
        ("life --every 0", "at least 1"),
        ("life --expect 12", "16 hex digits"),
        ("life --palette nope", "palette 'nope'"),
        ("life -o a.jpg", "must end in"),
        ("life -o a.gif -o missing/a.png", "missing/a.png: No such file"),
        ("life -o missing/f%d.png", "No such file"),
        ("life -o folder.png", "Not a regular file"),
        ("life -o a.png -o ./a.png", "named twice"),
        ("life -o a.png --scale 9999", "past the limit"),
        ("life -o a.mp4 -o a.gif --fps 99", "at most 50"),
        ("life -o a.png --region 300,0,30,30", "outside"),
        ("life -o a.rle --region 300,0,30,30", "outside"),
        ("life -o a.npz --stats a.csv --region 0,0,8,8", "--region needs"),
        ("life --stats a.csv --stats b.csv", "only once"),
        ("life --stats missing/a.csv", "No such file"),
        ("life --checkpoint-every 5", "need a snapshot"),
        ("sand --until-stable --stats a.csv", "source"),
        ("sand --boundary torus", "takes no boundary"),
    ],
)
def test_mistakes_get_one_line_before_the_run(command, line, message):
    os.mkdir("folder.png")
    status, output, errors = command(f"run {line} --steps {10**15}")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert os.listdir() == ["folder.png"]


@pytest.mark.parametrize(
    ("module", "line", "extra"),
    [
        ("av", f"run life --steps {10**15} -o a.mp4", "video"),
        ("matplotlib", "bench --plot a.png", "plot"),
    ],
)
def test_a_missing_extra_is_named_before_the_run(module, line, extra):
    script = f"""
        import sys, gpuca.cli
        sys.modules["{module}"] = None
        sys.exit(gpuca.cli.main("{line}".split()))
    """
    done = python(script)
    assert (done.returncode, os.listdir()) == (2, [])
    assert f"gpuca[{extra}]" in done.stderr


def test_a_terminal_gets_a_progress_bar():
    script = f"""
        import os, pty, signal, subprocess, sys, termios
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        line = "-m gpuca run life --steps {10**12}".split()
        process, shown = subprocess.Popen([sys.executable, *line], stderr=theirs), b""
        while b"step/s" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        sys.exit(process.wait())
    """
    assert python(script).returncode == 130


def test_info_names_the_device_the_path_and_the_limits(command, device):
    status, output, _ = command("info --path fragment")
    assert status == 0
    assert f"* {device.index}: {device.renderer}" in output
    assert "path: fragment" in output
    assert "Life: 2097152x2097152" in output


def test_a_pattern_goes_from_standard_input_to_rle_and_on(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"x = 3, y = 3\nb2o$2o$bo!")))
    run("- --steps 1000 -o half.rle")
    result = run("half.rle --steps 103")
    assert (result["generation"], result["population"]) == (1103, 116)
    assert result["boundary"] == "infinite"
