import io
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference


@pytest.mark.quick
@pytest.mark.parametrize("options", ["", "--region 2,3,9,9"])
def test_standard_output_has_the_pattern_and_nothing_else(command, options):
    status, output, errors = command(f"run life --size 30x20 --steps 5 -o - -o a.rle {options}")
    assert (status, output) == (0, Path("a.rle").read_text())
    assert errors.startswith("generation 5: ")
    assert os.listdir() == ["a.rle"]


@pytest.mark.quick
def test_runs_can_be_chained(command, monkeypatch):
    text = command("run life --size 30x20 --steps 5 -o -")[1]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    start, end = gpuca.load("life", (30, 20)), gpuca.load(command("run - --steps 4 -o -")[1])
    assert_array_equal(end, reference.run(start.to_numpy(), start.dynamics, 9))
    assert end.generation == 9


@pytest.mark.quick
@pytest.mark.parametrize(
    ("line", "cause"), [("life --json", "both need standard output"), ("sand", "cannot hold sand")]
)
def test_what_cannot_be_piped_is_refused_before_the_run(command, line, cause):
    status, output, errors = command(f"run {line} --steps 1000000000000 -o -")
    assert (status, output, os.listdir()) == (2, "", [])
    assert cause in errors


def test_a_reader_that_has_gone_costs_no_other_output():
    reader, writer = os.pipe()
    os.close(reader)
    line = [sys.executable, "-m", "gpuca", *shlex.split("run glider --steps 4 -o - -o a.rle")]
    done = subprocess.run(line, stdout=writer, stderr=subprocess.PIPE, text=True, timeout=200)
    os.close(writer)
    assert (
        done.stderr == "gpuca: error: standard output: Broken pipe; wrote a.rle at generation 4\n"
    )
    assert (done.returncode, os.listdir()) == (2, ["a.rle"])
