import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gpuca
from gpuca.cli.outputs import Outputs
from tests.support import eventually, soup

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


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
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


def test_foreign_statistics_are_not_overwritten_on_resuming(interrupt, command):
    interrupt(SHORT, 30)
    np.savetxt("a.csv", soup(3, 3))
    before = Path("a.csv").read_bytes()
    status, _, errors = command(f"run {SHORT} --resume")
    assert (status, Path("a.csv").read_bytes()) == (2, before)
    assert "a.csv, line 1" in errors
