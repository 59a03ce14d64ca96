import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gpuca
from gpuca.cli.run.outputs import Outputs
from tests.support import CHECKOUT, eventually, mould, soup

LONG = "sand --size 96x64 --steps 90000 --every 700 --checkpoint-every 1000 -o a.npz --stats a.csv"
SHORT = "life --size 40x30 --steps 100 --every 7 --checkpoint-every 10 -o a.npz --stats a.csv"


def stopped_by(number, line):
    """Runs a command, and signals it once it has a checkpoint."""
    words = [sys.executable, "-m", "gpuca", "run", *line.split(), "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        try:
            eventually(Path("a.npz").exists)
            process.send_signal(number)
            return process.communicate(timeout=60)[0], process.returncode
        finally:
            process.kill()


@pytest.fixture
def interrupt(run, monkeypatch):
    """Runs a command with a Ctrl-C at its first checkpoint from a generation on."""

    def interrupt(line, generation):
        def checkpoint(self):
            original(self)
            if self._world.generation >= generation:
                signal.raise_signal(signal.SIGINT)

        original = Outputs.checkpoint
        with monkeypatch.context() as patch:
            patch.setattr(Outputs, "checkpoint", checkpoint)
            return run(line, status=130)

    return interrupt


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGUSR1, 138)]
)
def test_a_signal_finishes_every_output(number, status):
    output, got = stopped_by(number, f"{LONG} -o a.gif -o a.npy")
    result = json.loads(output)
    assert (got, result["stopped"]) == (status, "interrupted")
    assert sorted(os.listdir()) == ["a.csv", "a.gif", "a.npy", "a.npz"]
    assert gpuca.load("a.npz").checksum() == gpuca.load("a.npy").checksum() == result["checksum"]
    rows = Path("a.csv").read_text().splitlines()[1:]
    assert rows[-1].startswith(f"{result['generation']},")
    with Image.open("a.gif") as image:
        assert image.n_frames == len(rows)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_resumed_run_equals_one_that_was_never_stopped(run, number):
    stopped_by(number, LONG)
    assert 0 < gpuca.load("a.npz").generation < 90000
    run(f"{LONG} --resume")
    run(LONG.replace(" a.", " b."))
    for ending in ".csv", ".npz":
        assert Path(f"a{ending}").read_bytes() == Path(f"b{ending}").read_bytes()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (SHORT, "add --resume"),
        ("sand --steps 1 -o a.npz", "add --resume"),
        ("a.npz --steps 1 -o a.npz", "add --resume"),
        (f"{SHORT} --resume --seed 4", "seed was not given"),
        (f"{SHORT} --resume --steps 4", "steps was 100"),
    ],
)
def test_an_unfinished_checkpoint_is_never_overwritten(interrupt, command, line, message):
    interrupt(SHORT, 30)
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    status, _, errors = command(f"run {line}")
    assert status == 2
    assert message in errors
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before


def test_resume_starts_a_new_run_and_leaves_a_finished_one(run):
    first = run(f"{SHORT} --resume -o a.gif")
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    assert run(f"{SHORT} --resume -o a.gif")["checksum"] == first["checksum"]
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before
    assert run(SHORT)["checksum"] == first["checksum"]


def test_a_snapshot_that_is_its_own_checkpoint_keeps_its_target(run, interrupt):
    run("life --steps 5 -o a.npz")
    line = "a.npz --steps 100 --checkpoint-every 10 -o a.npz --resume"
    interrupt(line, 30)
    assert run(line)["generation"] == 105


def test_resumed_recordings_lose_no_frame(run, interrupt):
    interrupt(f"{SHORT} -o a.gif -o a%02d.png", 30)
    earlier = Path("a.gif").read_bytes()
    run(f"{SHORT} -o a.gif -o a%02d.png --resume")
    run(f"{SHORT.replace(' a.', ' b.')} -o b%02d.png")
    assert Path("a.gif").read_bytes() == earlier
    with Image.open("a-from-30.gif") as image:
        assert image.n_frames == 11
    a, b = ([p.read_bytes() for p in sorted(Path().glob(f"{name}*.png"))] for name in "ab")
    assert (len(a), a) == (16, b)


def test_resuming_inside_the_first_cycle_does_not_move_the_stop(run, interrupt):
    np.save("glider.npy", np.pad([[0, 1, 0], [0, 0, 1], [1, 1, 1]], 4))
    line = "glider.npy --boundary torus --steps 999 --until-stable --checkpoint-every 10 -o a.npz"
    interrupt(line, 20)
    result = run(f"{line} --resume")
    assert (result["generation"], result["period"]) == (44, 44)
    assert run(f"{line} --resume")["generation"] == 44


def test_statistics_saved_again_on_windows_are_kept(run, interrupt):
    interrupt(SHORT, 30)
    Path("a.csv").write_bytes(
        b"\xef\xbb\xbf" + Path("a.csv").read_bytes().replace(b"\n", b"\r\n\r\n")
    )
    run(f"{SHORT} --resume")
    run(SHORT.replace(" a.", " b."))
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def refusal(command):
    """The message of a run that has to be refused, and to change nothing."""

    def refusal(line):
        before = files()
        status, _, errors = command(f"run {line}")
        assert (status, files()) == (2, before)
        return errors

    return refusal


SCENE = (
    'size = [40, 30]\nmaterials = "classic"\nshapes = [{material = "sand", box = [5, 5, 9, %d]}]'
)
TABLE = '[materials.sand]\ncolour = "red"\nkind = "powder"\nspeed = 0.%d'


@pytest.mark.parametrize("finished", [True, False])
@pytest.mark.parametrize(
    ("name", "line", "contents"),
    [
        ("p.rle", "p.rle", ["b2o$2o$bo!", "b2o$2o$2bo!"]),
        ("p.rle", "p.rle", ["x = 3, y = 1\n3o!", "x = 3, y = 1, rule = B36/S23\n3o!"]),
        ("p.rle", "p.rle", ["3o!", "#CXRLE Pos=1,0\nx = 3, y = 1\n3o!"]),
        ("s.toml", "s.toml", [SCENE % 9, SCENE % 8]),
        ("t.toml", "s.toml --materials t.toml", [TABLE % 5, TABLE % 6]),
        ("input", "-", ["b2o$2o$bo!", "3o!"]),
    ],
)
def test_a_source_is_known_by_its_content(
    run, interrupt, refusal, monkeypatch, finished, name, line, contents
):
    def provide(content):
        Path(name).write_text(content)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))

    Path("s.toml").write_text(SCENE % 9)
    line += " --steps 50 --checkpoint-every 10 -o a.npz --resume"
    provide(contents[0])
    run(line) if finished else interrupt(line, 20)
    provide(contents[1])
    assert "the source differs" in refusal(line)
    provide(f"{contents[0]}\n\n".replace("\n", "\r\n"))
    assert run(line)["generation"] == 50


def test_a_source_may_move_but_its_name_proves_nothing(run, refusal):
    for folder, code in ("a", "b2o$2o$bo!"), ("b", "3o!"):
        Path(folder).mkdir()
        Path(folder, "p.rle").write_text(code)
    wanted = run("a/p.rle --steps 200 -o s.npz --resume")["checksum"]
    for more in "", "-o b/p.rle":
        assert "the source differs" in refusal(f"b/p.rle --steps 200 -o s.npz --resume {more}")
    Path("a/p.rle").rename("moved.rle")
    assert run("moved.rle --steps 200 -o s.npz --resume")["checksum"] == wanted


def test_a_run_that_writes_over_its_source_resumes(run, interrupt):
    Path("p.rle").write_text("b2o$2o$bo!")
    line = "p.rle --steps 50 --checkpoint-every 10 -o p.rle -o a.npz --resume"
    interrupt(line, 20)
    assert run(line)["checksum"] == run("r-pentomino --steps 50")["checksum"]


@pytest.mark.parametrize(
    ("output", "message"), [("--stats b.csv", "not the ones"), ("-o f%d.png", "another run")]
)
def test_another_runs_rows_and_frames_are_not_mixed_in(run, interrupt, refusal, output, message):
    line = f"{SHORT.replace('--stats a.csv', output)} --resume"
    interrupt(line, 30)
    run(f"life --size 40x30 --steps 100 --every 7 --seed 1 {output}")
    assert message in refusal(line)


@pytest.mark.parametrize(
    "more", ["-o new.gif", "-o new%d.png", "-o other.gif", "-o a.gif --scale 2", "--stats new.csv"]
)
def test_a_finished_run_cannot_be_recorded_afterwards(run, refusal, more):
    line = f"{SHORT.replace('--stats a.csv', '')} --resume"
    run(f"{line} -o a.gif")
    run("life --steps 1 -o other.gif")
    assert "no steps left" in refusal(f"{line} {more}")
    run(f"{line} -o a.gif -o a.png")
    assert Path("a.png").exists()


def test_outputs_that_join_a_run_midway_say_so(run, interrupt, command):
    line = f"{SHORT.replace('--stats a.csv', '')} --resume"
    interrupt(line, 30)
    line += " --stats b.csv -o b.gif -o b%d.png"
    status, _, errors = command(f"run {line}")
    assert status == 0
    for part in "b.csv lacks 5 of the rows", "b%d.png lacks the frames", "in b-from-30.gif":
        assert part in errors
    before = files()
    run(line)
    assert files() == before


def test_a_checkpoint_of_the_first_release_resumes(run):
    for name in "run-v1.npz", "run-v1.csv":
        shutil.copy(CHECKOUT / "tests" / "data" / name, name.replace("run-v1", "a"))
    run(f"{SHORT} --resume")
    run(SHORT.replace(" a.", " b."))
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()
    assert gpuca.load("a.npz").checksum() == gpuca.load("b.npz").checksum()


def test_a_checkpoint_adds_only_its_new_rows(run, monkeypatch):
    def copy(source, target):
        copied.append(target.write(source.read()))
        seen.append(Path("a.csv").exists() and Path("a.csv").read_bytes())

    copied, seen = [], []
    monkeypatch.setattr(shutil, "copyfileobj", copy)
    run(SHORT)
    whole = Path("a.csv").read_bytes()
    assert len(copied) == 9
    assert sum(copied) < len(whole)
    assert all(whole.startswith(part) and part.endswith(b"\n") for part in seen[1:])


def test_foreign_statistics_are_not_overwritten_on_resuming(interrupt, command):
    interrupt(SHORT, 30)
    np.savetxt("a.csv", soup(3, 3))
    before = Path("a.csv").read_bytes()
    status, _, errors = command(f"run {SHORT} --resume")
    assert (status, Path("a.csv").read_bytes()) == (2, before)
    assert "a.csv, line 1" in errors


@pytest.mark.parametrize("source", ["life --size 40x30", "start.npy -o start.npy"])
def test_a_run_under_a_python_file_resumes_unless_that_has_changed(run, command, interrupt, source):
    rule, line = mould(), f"{source} --rule mould.py --steps 30 --checkpoint-every 10 -o a.npz"
    start = gpuca.load("life", (40, 30), rule=rule)
    start.save("start.npy")
    interrupt(f"{line} --stats a.csv", 10)
    Path("mould.py").write_text(Path("mould.py").read_text().replace("0.1", "0.2"))
    status, _, errors = command(f"run {line} --resume")
    assert status == 2 and "under mould.py is not the world that it started from" in errors
    mould()
    end = gpuca.reference.run(start.to_numpy(), start.dynamics, 30)
    assert run(f"{line} --resume --stats a.csv")["checksum"] == gpuca.reference.checksum(end)
    last = Path("a.csv").read_text().splitlines()[-1].split(",")
    assert [*map(int, last[2:5])] == np.bincount(end.ravel()).tolist()
