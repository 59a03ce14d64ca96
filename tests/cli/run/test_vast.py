import csv
import os
import shutil
from argparse import ArgumentTypeError
from contextlib import ExitStack
from pathlib import Path

import pytest

import gpuca
from gpuca.cli import COMMANDS
from gpuca.cli.options import at_least
from gpuca.cli.run.outputs import Outputs
from gpuca.cli.run.progress import progress_bar
from tests.support import CHECKOUT, cells_of, tiling

GUN = CHECKOUT / "tests" / "data" / "gun-v3.npz"
"""At generation 2^100."""


@pytest.mark.no_device
def test_numbers_are_taken_as_gollys_users_type_them():
    texts = ["2^30", "2**30", " 10 ^ 3", "1e9", "1.5E+3", "1e30", "1_000", "7"]
    assert [*map(at_least(1), texts)] == [2**30, 2**30, 1000, 10**9, 1500, 10**30, 1000, 7]
    for text in "1.5", "1.55e1", "1e-3", "2^-1", "2^2^2", "9^99999999", "1e99999999", "0^5", "":
        with pytest.raises(ArgumentTypeError, match="not a whole number"):
            at_least(1)(text)


def test_a_vast_run_is_reported_without_a_checksum(run, command):
    result = run("gosper-gun --steps 2^100 -o a.mc")
    assert cells_of(gpuca.load("a.mc")) == cells_of(gun := gpuca.load(GUN))
    assert (result["generation"], result["checksum"]) == (2**100, None)
    assert (result["population"], result["width"]) == (gun.population, gun.width)
    status, output, errors = command(f"run a.mc --steps 0 --expect {'0' * 16}")
    assert status == 1
    assert f"population {gun.population}, no checksum" in output
    assert "the checksum is out of reach" in errors


def test_a_slow_checksum_is_worked_out_only_if_it_is_asked_for(run, command, monkeypatch):
    monkeypatch.setattr(COMMANDS["run"], "QUICK_LEAVES", 3)
    monkeypatch.setattr(COMMANDS["run"], "COMPACT_CELLS", 3)
    (world := tiling(6)).save("a.mc")
    assert "no checksum" in command("run a.mc --steps 0")[1]
    assert world.checksum() == run("a.mc --steps 0")["checksum"]
    assert command(f"run a.mc --steps 0 --expect {world.checksum()}")[0] == 0


def test_a_vast_run_is_resumed_from_its_checkpoint(run, command, monkeypatch):
    shutil.copy(GUN, "gun.npz")
    line = "gun.npz --steps 2^80 --every 2^78 --checkpoint-every 2^79 --resume"
    run(f"{line} -o whole.npz --stats whole.csv")
    checkpoint = Outputs.checkpoint

    def killed(outputs):
        checkpoint(outputs)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Outputs, "checkpoint", killed)
        run(f"{line} -o s.npz --stats s.csv")
    assert gpuca.load("s.npz").generation == 2**100 + 2**79
    run(f"{line} -o s.npz --stats s.csv")
    assert Path("s.npz").read_bytes() == Path("whole.npz").read_bytes()
    text = Path("s.csv").read_text()
    assert text == Path("whole.csv").read_text()
    generations = [int(row["generation"]) for row in csv.DictReader(text.splitlines())]
    assert generations == [*range(2**100, 2**100 + 2**80 + 1, 2**78)]

    (other := gpuca.load(GUN)).fill(1, (-9, -9, 2, 2))
    other.save("gun.npz")
    assert "the source differs" in command(f"run {line} -o s.npz")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o a.rle", "a.rle: 2.11e+29 live cells"),
        ("-o a.lif", ".mc and .npz"),
        ("-o a.cells", "use .rle or .mc"),
        ("-o a.npy", "give a smaller region"),
        ("-o -", "standard output: "),
        ("--stats a.csv", "give --every 2^390"),
        ("-o a.npz --checkpoint-every 1e6", "give --checkpoint-every 2^390"),
        ("--engine gpu", "past the GPU's last"),
    ],
)
def test_what_would_never_end_is_refused_before_the_run(command, options, message):
    status, output, errors = command(f"run {GUN} --steps 2^400 {options}")
    assert (status, output, os.listdir()) == (2, "", [])
    assert message in errors


@pytest.mark.no_device
def test_the_bar_of_a_vast_run_goes_by_doublings(capsys, monkeypatch):
    monkeypatch.setattr("tqdm.std.time", iter(range(999)).__next__)
    with ExitStack() as display:
        progress_bar(2**512, display)(2**256)
    _, line, *_ = capsys.readouterr().err.split("\r")
    words, bar, _ = line.split("|")
    assert (words, len(bar.strip()), len(bar)) == ("1.16e+77 of 1.34e+154 steps ", 5, 10)
