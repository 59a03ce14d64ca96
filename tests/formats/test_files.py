import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from tests.support import python, sandpit, soup


@pytest.mark.parametrize(
    "cells",
    [
        soup(33, 9).astype(bool),
        sandpit(9, 9).astype("f4"),
        soup(33, 9).T.astype(">i8"),
        sandpit(33, 9),
    ],
)
def test_an_array_file_is_a_source_and_an_output(cells):
    np.save("a.npy", cells)
    world = gpuca.load("a.npy", seed=3)
    assert isinstance(world, gpuca.Sand if cells.max() > 1 else gpuca.Life)
    world.save("a.npy")
    assert_array_equal(np.load("a.npy"), cells.astype(np.uint8), strict=True)


@pytest.mark.parametrize(
    "array",
    [
        np.array([[np.nan]]),
        np.ones((2, 2, 2), int),
        np.array([[255]]),
        np.array([[1, 7]]),
        np.array([[print]]),
    ],
)
def test_an_unfit_array_file_is_refused_by_name(array):
    np.save("a.npy", array)
    with pytest.raises(gpuca.FileFormatError, match=r"a\.npy"):
        gpuca.load("a.npy")


def test_an_array_of_elements_says_what_it_needs():
    world = gpuca.load("volcano")
    world.save("a.npy")
    with pytest.raises(gpuca.FileFormatError, match="--materials, such as elements"):
        gpuca.load("a.npy")
    assert_array_equal(gpuca.load("a.npy", materials="elements"), world)


def test_a_cut_off_array_file_is_refused():
    np.save("a.npy", soup(9, 9))
    whole = Path("a.npy").read_bytes()
    for end in range(0, len(whole), 5):
        Path("a.npy").write_bytes(whole[:end])
        with pytest.raises(gpuca.FileFormatError, match=r"a\.npy"):
            gpuca.load("a.npy")


@pytest.mark.parametrize(
    "output",
    ["-o a.npz", "-o a.npy", "-o a.png", "-o a.gif", "-o a.mp4", "-o a.webm", "--stats a.csv"],
)
def test_a_full_disk_leaves_the_earlier_file_whole(output):
    name = output.split()[1]
    Path(name).write_text("earlier")
    script = f"""
        import resource, sys, gpuca.cli
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        sys.exit(gpuca.cli.main("run life --steps 99 {output}".split()))
    """
    done = python(script, MESA_SHADER_CACHE_DISABLE="true", PYTHONDONTWRITEBYTECODE="1")
    assert (done.returncode, done.stderr) == (2, f"gpuca: error: {name}: File too large\n")
    assert (os.listdir(), Path(name).read_text()) == ([name], "earlier")


def test_saving_keeps_a_link_and_a_private_mode():
    Path("real.npy").touch(0o600)
    Path("link.npy").symlink_to("real.npy")
    gpuca.Life([[1]]).save("link.npy")
    assert Path("link.npy").is_symlink()
    assert (np.load("real.npy").tolist(), Path("real.npy").stat().st_mode & 0o777) == ([[1]], 0o600)
