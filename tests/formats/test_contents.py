import gzip
import io
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from tests.support import drawn, mixture

pytestmark = pytest.mark.quick

GLIDER = drawn(".o.", "..o", "ooo")
RLE = "#C see notes.png\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


@pytest.mark.parametrize(
    "source",
    [
        lambda: RLE,
        lambda: "bo$2bo$3o!",
        lambda: "bo$2bo$3o",
        lambda: RLE + "from picture.png",
        lambda: "\n    x = 3, y = 3\n    bo$2bo$3o!\n    ",
        lambda: ".O.\n..O\nOOO",
        lambda: io.StringIO(RLE),
        lambda: io.BytesIO(RLE.encode()),
        lambda: io.BytesIO(gzip.compress(RLE.encode())),
    ],
)
def test_text_and_open_files_are_loaded_and_placed(source):
    assert_array_equal(gpuca.load(source()), GLIDER)
    world = gpuca.Life(gpuca.Blank(5, 5))
    world.place(source(), 1, 1)
    assert_array_equal(world, np.pad(GLIDER, 1))


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.rle", "r"), *((f"a.{end}", "rb") for end in ("rle", "npz", "npy", "png"))],
)
def test_an_open_file_gives_what_its_name_does(name, mode):
    world = gpuca.load("life", (40, 30))
    world.save(name)
    with open(name, mode) as file:
        loaded = gpuca.load(file)
        assert not file.closed
    assert_array_equal(loaded, world)
    assert loaded.dynamics == gpuca.load(name).dynamics


def test_rle_goes_out_and_comes_back():
    world = gpuca.Life(mixture("345/2/4", 40, 30), "345/2/4", "torus")
    world.step(3)
    again = gpuca.load(world.to_rle())
    assert_array_equal(again, world)
    assert (again.dynamics, again.generation) == (world.dynamics, 3)
    world.save("a.rle", region=(3, 4, 9, 9))
    assert world.to_rle((3, 4, 9, 9)) == Path("a.rle").read_text()
    with pytest.raises(ValueError, match="cannot hold sand"):
        gpuca.Sand([[0]]).to_rle()


def test_a_file_comes_before_the_text_of_its_name():
    Path("3o!").write_text(RLE)
    assert_array_equal(gpuca.load("3o!"), GLIDER)
    with pytest.raises(FileNotFoundError):
        gpuca.load("wow!.rle")


def test_a_fault_names_its_source():
    with pytest.raises(gpuca.FileFormatError, match="the text, line 2: state C"):
        gpuca.load("x = 1, y = 1\nC!")
    with pytest.raises(gpuca.FileFormatError, match="the file, line 1: the file is empty"):
        gpuca.load(io.StringIO())
    gpuca.load("glider").save("a.png")
    with (
        open("a.png", encoding="utf-8") as file,
        pytest.raises(ValueError, match='open it as "rb"'),
    ):
        gpuca.load(file)
    with open("b.rle", "w") as file, pytest.raises(ValueError, match=r"b\.rle is not open for"):
        gpuca.load(file)
