import gzip
import io
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from benchmarks.collection import outcome, pattern_files
from benchmarks.golly import algorithm_for, bgolly, read_rle
from gpuca.formats.patterns import runlength
from gpuca.formats.patterns.pattern import Notes
from gpuca.formats.patterns.writing import check_fits
from gpuca.worlds.saving import pattern_of
from tests.support import drawn, mixture

GLIDER = (".o.", "..o", "ooo")
RLE = b"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


def loaded(content, name="a.rle", **options):
    Path(name).write_bytes(content)
    return gpuca.load(name, **options)


@pytest.mark.parametrize(
    ("content", "rows", "origin"),
    [
        (b"4o!", ["oooo"], (0, 0)),
        (b"x=3,y=5\nbo$2bo$3o!", GLIDER, (0, 0)),
        (b"\n  #C hi\n   x = 3, y = 3\n  bo$2bo$3o!", GLIDER, (0, 0)),
        (b"o3$o!", ["o", ".", ".", "o"], (0, 0)),
        (b"x = 12, y = 1\n1\n2o!", ["o" * 12], (0, 0)),
        (RLE.replace(b"!", b""), GLIDER, (0, 0)),
        (RLE + b"Found in 1970, for $5!\n#1 of 3o", GLIDER, (0, 0)),
        (RLE.replace(b"$2", b"$\n#C look! 5o\n2"), GLIDER, (0, 0)),
        (b"#N a\r" + RLE.replace(b"\n", b"\r"), GLIDER, (0, 0)),
        (b"#N a\r\n" + RLE.replace(b"\n", b"\r\n"), GLIDER, (0, 0)),
        (b"\xef\xbb\xbf" + RLE, GLIDER, (0, 0)),
        (b"#O Andr\xe9 \x85\n" + RLE, GLIDER, (0, 0)),
        (b"x = 1, y = 1, rule = b3/s23\nbx$2by$xoy!", GLIDER, (0, 0)),
        (b"#CXRLE Pos=-5,70000000000\nx = 3, y = 4\n$2bo!", ["o"], (-3, 70000000001)),
        (gzip.compress(RLE), GLIDER, (0, 0)),
        (b"!Name: gap\nO\n\n..*\n.o", ["o..", "...", "..o", ".o."], (0, 0)),
        (b".O\n..O\nOOO\n", GLIDER, (0, 0)),
        (b"#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n0 1\n", GLIDER, (-1, -1)),
        (b"#Life 1.05\n#N\n#P -1 -1\n.*\n\n..*\n#P -1 1\n***\n", GLIDER, (-1, -1)),
        (b"[M2] (x)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n", GLIDER, (0, 1)),
        (b"[M2]\n1 0 1 1 1\n2 1 0 0 0\n", [".o", "oo"], (-2, -1)),
        (b"#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D hi\n#L .A$..\n#L B$3A", GLIDER, (0, 0)),
        (b"xq4_153\n", ["ooo", "..o", ".o."], (0, 0)),
        (b"xs4_1w1y01z1", ["o..o....o", *["." * 9] * 4, "o........"], (0, 0)),
    ],
)
@pytest.mark.parametrize("name", ["a.rle", "a.txt.gz"])
def test_files_as_people_have_them(content, rows, origin, name):
    world = loaded(content, name)
    assert_array_equal(world.to_numpy(), drawn(*rows))
    assert (world.origin, world.rule, world.boundary) == (origin, "B3/S23", "infinite")


@pytest.mark.parametrize(
    ("content", "rule", "states"),
    [
        (b"#r 23/36\nx = 1, y = 1\no!", "B36/S23", [1]),
        (b"x = 1, y = 1, rule = B36 / S23,\no!", "B36/S23", [1]),
        (b"#Life 1.05\n#R 23/36\n*", "B36/S23", [1]),
        (b"x = 0, y = 0, rule = 2/2/256\nA.X2pAyO!", "2/2/256", [1, 0, 24, 25, 25, 255]),
        (b"#MCell\n#RULE 2/2/256\n#L A.2aAjO", "2/2/256", [1, 0, 25, 25, 255]),
        (b"#MCell\n#GOLLY WireWorld\n#RULE 1,0,0\n#L ABC", "WireWorld", [1, 2, 3]),
    ],
)
def test_rules_and_states(content, rule, states):
    world = loaded(content)
    assert (world.rule, world.to_numpy().tolist()) == (rule, [states])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n<!DOCTYPE html><html>404", "line 2: this is a web page"),
        (b"", "line 1: the file is empty"),
        (RLE.decode().encode("utf-16"), "UTF-16"),
        (
            b"#C\nx = 3, y = 3\nbo$\n 2bC!",
            "line 4: state C needs a rule with 4 states, and B3/S23 has 2",
        ),
        (b"x = 3, y = 3\nbo$\n#C\n2b?!", r"line 4: '\?' is not part"),
        (b"x = 3, y = 3\nbo$2", "line 2: the pattern is cut off"),
        (b"x = 3, y = 3\n", "no cells"),
        (b"#C\nx = 1, y = 1, rule = Cod\no!", "line 2: rule 'Cod' is not supported"),
        (b"#CXRLE Gen=1" + b"0" * 155 + b"\n" + RLE, "line 1: the generation"),
        (b"!a\n.O\n.X\n", "line 3: 'X'"),
        (b"#Life 1.06\n1 2\n3\n", "line 3"),
        (b"[M2]\n4 0 0 0 1\n", "line 2: a node"),
        (b"[M2]\n1 0 0 0 2\n", "line 2: state 2"),
        (b"#MCell\n#RULE /2/3\n#L A\n#L D", "line 4: state D"),
        (gzip.compress(RLE)[:-9], "damaged gzip"),
        (b"Dear Sir", "no known pattern format"),
    ],
)
def test_faulty_files_name_the_cause_and_the_line(content, message):
    with pytest.raises(gpuca.FileFormatError, match=rf"a\.rle.*{message}"):
        loaded(content)


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"999999999999o!",
        lambda: b"2147483648o!",
        lambda: b"2000000o$" * 10**6 + b"!",
        lambda: b"#Life 1.06\n-5 0\n2147483642 0",
        lambda: b"x=1,y=1\n" + b"9" * 10**6 + b"o!",
        lambda: b"x = 1, y = 1, rule = B3/S23:T2000000000,2000000000\no!",
        lambda: b"[M2]" + b"\n" * (9 << 20),
        lambda: gzip.compress(bytes(1 << 20)) * 5000,
        lambda: b"#\n" * (1 << 20) + RLE,
    ],
)
def test_files_past_the_limits_are_refused(make):
    with pytest.raises(gpuca.TooLargeError):
        loaded(make())


@pytest.mark.parametrize(
    ("header", "options", "corner", "size", "boundary"),
    [
        ("x = 3, y = 3, rule = B3/S23:T10,9", {}, (4, 3), (10, 9), "torus"),
        ("x = 0, y = 0, rule = B3/S23:P10,9", {}, (0, 0), (10, 9), "dead"),
        ("x = 11, y = 3, rule = B3/S23:K10,9", {}, (0, 0), (10, 9), "klein"),
        (
            "#CXRLE Pos=-5,1\nx = 3, y = 3, rule = B3/S23:C10,9",
            {},
            (0, 5),
            (10, 9),
            "cross-surface",
        ),
        ("x = 3, y = 3", {"size": (10, 9)}, (4, 3), (10, 9), "dead"),
        ("x = 3, y = 3", {"rule": "Life:S9"}, (3, 3), (9, 9), "sphere"),
        ("x = 3, y = 3, rule = Cod:T9,9", {"rule": "Life"}, (3, 3), (9, 9), "torus"),
        ("x = 3, y = 3, rule = B3/S23:T9,9", {"size": (21, 5)}, (9, 1), (21, 5), "torus"),
        ("x = 3, y = 3, rule = B3/S23:T9,9", {"boundary": "dead"}, (3, 3), (9, 9), "dead"),
    ],
)
def test_placement_on_bounded_grids(header, options, corner, size, boundary):
    world = loaded(f"{header}\nbo$2bo$3o!".encode(), **options)
    assert (world.bounding_box(), world.extent[2:], world.boundary) == (
        (*corner, 3, 3),
        size,
        boundary,
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [({"size": (2, 9)}, "does not fit"), ({"boundary": "torus"}, "needs a size")],
)
def test_a_pattern_is_never_clipped(options, message):
    with pytest.raises(ValueError, match=message):
        loaded(RLE, **options)


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(RLE))))
    assert_array_equal(gpuca.load("-").to_numpy(), drawn(*GLIDER))


@pytest.mark.parametrize(
    "rule",
    [
        "Life",
        "B03/S23",
        "B03/S23:P90,70",
        "AntiLife:T90,70",
        "2/2/256:K90*+1,70",
        "Bosco",
        "Critters",
        "Critters:T90,70",
        "Life:T0,70",
    ],
)
def test_rle_round_trips(rule, monkeypatch):
    monkeypatch.setattr(runlength, "CHUNK", 64)
    for seed in range(4):
        cells = mixture(rule, 61, 37, seed) * (
            np.random.default_rng(seed).random((37, 61)) < 0.2**seed
        )
        world = gpuca.Life(cells, rule, None if ":" in rule else "infinite")
        world.step(seed)
        world.notes = Notes(
            "a name", "Andr\udce9", ("x = 1, rule = 2o!", "", " Gr\xfc\xdfe"), ":" in rule
        )
        world.save("a.rle")
        back = gpuca.load("a.rle")
        assert (back.dynamics, back.extent, back.generation, back.notes) == (
            world.dynamics,
            world.extent,
            seed,
            world.notes,
        )
        assert_array_equal(back.to_numpy(), world.to_numpy())
        assert max(map(len, Path("a.rle").read_bytes().splitlines()[7:])) <= 70


@pytest.mark.parametrize("name", ["a.rle", "a.rle.gz", "a.cells", "a.lif"])
def test_what_gpuca_writes_opens_in_gpuca_and_in_golly(name):
    for seed in range(4):
        cells = np.random.default_rng(seed).random((40, 150)) < 0.6 * 0.1**seed
        world = gpuca.Life(cells, boundary="infinite")
        world.place("glider", -200, -9)
        world.notes = Notes("a name", "an author", ("a comment",))
        world.save(name)
        back = gpuca.load(name)
        assert_array_equal(back.to_numpy(), world.to_numpy())
        assert (back.notes, back.origin) == (
            world.notes,
            (0, 0) if name == "a.cells" else (-200, -9),
        )
        bgolly(Path(name), 0, Path("b.rle"))
        assert_array_equal(read_rle(Path("b.rle")), world.to_numpy())


@pytest.mark.parametrize(
    "rule", ["B03/S23:P50,40", "345/2/40:T50+3,40", "Bosco:T50,40", "LifeHistory"]
)
def test_golly_goes_on_from_an_rle_as_gpuca_does(rule):
    world = gpuca.Life(mixture(rule, 31, 23), rule, None if ":" in rule else "infinite")
    world.step(3)
    world.save("a.rle")
    bgolly(Path("a.rle"), 21, Path("b.rle"), algorithm_for(world.dynamics.rule), start=3)
    world.step(21)
    assert_array_equal(read_rle(Path("b.rle")), pattern_of(world).to_numpy())


def test_a_line_break_in_a_note_stays_a_note():
    world = gpuca.load("glider")
    world.notes = Notes("a\nx = 1, y = 1, rule = B2/S\r9o!")
    world.save("a.rle")
    assert (gpuca.load("a.rle").rule, gpuca.load("a.rle").population) == ("B3/S23", 5)


@pytest.mark.parametrize("rule", ["B36/S23", "/2/3", "Life:T9,9"])
@pytest.mark.parametrize("name", ["a.cells", "a.lif"])
def test_a_format_that_would_lose_something_points_to_rle(rule, name):
    with pytest.raises(ValueError, match="use RLE"):
        gpuca.load("glider", rule=rule).save(name)
    assert os.listdir() == []
    gpuca.load("glider", size=(9, 9)).save(name)


def test_a_box_too_large_for_a_format_is_known_before_writing():
    world = gpuca.load("block")
    world.place("block", 16382, 16382)
    with pytest.raises(gpuca.TooLargeError, match=r"a\.cells\.gz: .*16384x16384") as foreseen:
        check_fits("a.cells.gz", world.bounding_box())
    with pytest.raises(gpuca.TooLargeError) as met:
        world.save("a.cells.gz")
    assert str(met.value) == str(foreseen.value)
    check_fits("a.rle", world.bounding_box())
    check_fits("a.cells", gpuca.Region(0, 0, 16383, 16384))


def test_a_share_of_real_collections_agrees_with_golly(tmp_path):
    """Golly's own, and any folder in GPUCA_PATTERNS."""
    for folder in filter(None, ["/usr/share/golly/Patterns", os.environ.get("GPUCA_PATTERNS")]):
        files = pattern_files(Path(folder))
        files = [file for file in files if not file.exists() or file.stat().st_size < 20_000][::25]
        outcomes = {file.name: outcome(file, tmp_path, most_cells=1e7) for file in files}
        assert [name for name in outcomes if outcomes[name].isupper()] == []
        assert list(outcomes.values()).count("agrees") > len(files) / 3
