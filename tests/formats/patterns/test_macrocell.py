from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from benchmarks.golly import bgolly, read_rle
from gpuca.formats.patterns import macrocell
from gpuca.formats.patterns.pattern import Notes
from gpuca.worlds.saving import pattern_of
from tests.support import cells_of, drawn, mixture, tiling

TABLE = """@RULE Spread
# a comment, and a space after it\x20

@TABLE
n_states:2
neighborhood:vonNeumann
symmetries:rotate4
0,1,0,0,0,1
"""


def scattered(rule, seed):
    cells = mixture(rule, 61, 37, seed) * (np.random.default_rng(seed).random((37, 61)) < 0.2**seed)
    world = gpuca.Life(cells, rule, None if ":" in rule else "infinite")
    if ":" not in rule:
        world.place(cells, -90 * seed, -33)
    return world


@pytest.mark.parametrize("rule", ["Life", "B03/S23:P90,70", "2/2/256:K90*+1,70", "Life:T0,70"])
@pytest.mark.parametrize("name", ["a.mc", "a.mc.gz"])
def test_round_trips(rule, name, monkeypatch):
    monkeypatch.setattr(macrocell, "AT_ONCE", 5)
    for seed in 0, 1, 3, 9:
        world = scattered(rule, seed)
        world.step(seed)
        world.notes = Notes("a name", "Andr\udce9", ("4 0 0 0 1", "", "G 5"), ":" in rule)
        world.save(name)
        back = gpuca.load(name)
        for part in "dynamics", "extent", "generation", "notes":
            assert getattr(back, part) == getattr(world, part)
        assert_array_equal(back.to_numpy(), world.to_numpy())


@pytest.mark.parametrize(
    ("rule", "algorithm"),
    [("Life", "HashLife"), ("B36/S23:T90,70", "HashLife"), ("345/2/40", "Generations")],
)
def test_golly_finds_the_same_cells_in_the_same_places(rule, algorithm):
    for seed in range(3):
        world = scattered(rule, seed)
        world.step(2)
        world.save("a.mc")
        world.save("a.rle")
        for name in "a.mc", "a.rle":
            bgolly(Path(name), 4, Path(f"{name}.mc"), algorithm, start=2)
        assert Path("a.mc.mc").read_text() == Path("a.rle.mc").read_text()
        world.step(4)
        theirs = gpuca.load("a.mc.mc")
        assert (theirs.extent, theirs.generation) == (world.extent, 6)
        assert_array_equal(theirs.to_numpy(), world.to_numpy())


def test_a_rule_file_goes_along_in_lines_that_golly_skips():
    Path("Spread.rule").write_text(TABLE)
    world = gpuca.load("glider", rule="Spread.rule")
    world.save("a.mc")
    bgolly(Path("a.mc"), 3, Path("b.rle"), "RuleLoader", rules=Path())
    Path("Spread.rule").unlink()
    back = gpuca.load("a.mc")
    assert (back.dynamics, back.notes) == (world.dynamics, world.notes)
    assert back.dynamics.rule.attachment == world.dynamics.rule.attachment
    back.step(3)
    assert_array_equal(read_rle(Path("b.rle")), back.to_numpy())
    Path("a.mc").write_text(text := Path("a.mc").read_text().replace("rotate4", "oops"))
    line = text[: text.index("oops")].count("\n") + 1
    with pytest.raises(gpuca.FileFormatError, match=rf"a\.mc, line {line}: .*oops"):
        gpuca.load("a.mc")


def test_a_vast_pattern_is_never_opened_out():
    world = tiling(600)
    assert (world.population, world.extent[2:]) == (4**598, (2**600 - 6,) * 2)
    world.save("a.mc")
    assert cells_of(gpuca.load("a.mc")) == cells_of(world)
    world.save("a.mc", region=(2**99 + 1, 1, 9, 8))
    assert pattern_of(gpuca.load("a.mc")).box == (2**99 + 1, 1, 9, 2)
    with pytest.raises(ValueError, match="does not fit a grid of 9x9"):
        tiling(600, size=(9, 9))
    assert tiling(6, size=(60, 60)).population == 256


@pytest.mark.parametrize(
    "nodes",
    [
        "\n\t.*$..*$***$ \n\n#C between\n4\t0  0 0\xa01",
        ".*......$..*$***$$$$$$\n$\n4 0 0 2 1\n4 0 0 0 0\n5 3 4 0 0\n6 0 0 0 5",
        "1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n$\n3 5 0 0 0\n4 6 0 0 7",
    ],
)
def test_odd_layouts_and_empty_nodes(nodes):
    assert_array_equal(gpuca.load(f"[M2]\n{nodes}").to_numpy(), drawn(".o.", "..o", "ooo"))


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("*$\n4 0 0 0 2", "3: a node must be made of earlier nodes"),
        ("*$\n4 0 0 0 999999999", "3: a node must be made of earlier nodes"),
        ("*$\n\n#C\n5 0 0 0 1", "5: a node must be made of earlier nodes"),
        ("*$\n0 0 0 0 0", "3: a node's level must be from 1 to 620"),
        ("621 0 0 0 0", "2: a node's level"),
        ("*$\n4 0 0 1", "3: '4 0 0 1' is not a macrocell node"),
        ("*$\n4 0 0 0 -1", "3: .* is not a macrocell node"),
        ("*$ *$", "2: .* is not a macrocell node"),
        ("*........$", "2: .* is not a macrocell node"),
        ("$$$$$$$$*", "2: .* is not a macrocell node"),
        ("#R /2/3\n1 0 2 0 0\n1 0 0 0 256", "4: state 256 needs a rule with 257 states"),
        ("#FRAMES 2 0 1", "2: a timeline"),
        (f"#G {2**512 + 1}", "2: the generation must be"),
    ],
)
def test_faults_name_their_line(nodes, message):
    with pytest.raises(gpuca.FileFormatError, match=f"line {message}"):
        gpuca.load(f"[M2]\n{nodes}")
