import base64
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from benchmarks.golly import algorithm_for, bgolly, read_rle, write_rle
from gpuca.gl.device import PATHS
from gpuca.rules.families import FAMILIES, parse_rule
from gpuca.rules.hensel import classes
from gpuca.worlds.saving import pattern_of
from tests.support import assert_follows_reference, drawn, mixture, soup


def random_map(cells, first, last):
    bits = np.random.default_rng(cells).random(2**cells) < 0.4
    bits[0], bits[-1] = first, last
    return "MAP" + base64.b64encode(np.packbits(bits).tobytes()).decode()


NEAR = [
    "B36/S23", "B03/S23", "B0123478/S01234678", "B2/S34H", "B013/S2V", "B2-a3/S23-q4itz",
    random_map(9, 0, 0), random_map(7, 0, 0) + "/3", random_map(5, 1, 0),
    "345/2/4", "/2/3", "34/2/7H", "23-a/2n3/21", "2345/34/256", "LifeHistory", "WireWorld",
    "W30",
]  # fmt: skip
WIDE = [
    "R1,C0,M0,S2..3,B3..3,NM", "Bosco", "R3,C0,M0,S4..9,B6..8,NN", "R7,C5,M1,S20..75,B35..50,NC",
    "R2,C255,M1,S6..12,B6..9,NM", "R32,C0,M1,S1400..2400,B1400..1680,NM",
    "R33,C3,M0,S600..900,B700..780,NN", "R70,C0,M1,S1000..5500,B900..2000,NC",
]  # fmt: skip
RANDOM_TABLE = "MS,D" + ";".join(map(str, np.random.default_rng(1).permutation(16)))
NOT_IN_GOLLY = [
    "Critters",
    "BBM",
    "Tron",
    RANDOM_TABLE,
    "R4,C2,S10-20,30,B0,25-33",
    "M15" + ",15" * 15,
]
EVERY = NEAR + WIDE + NOT_IN_GOLLY
TWISTED = [
    ":T41+7,37",
    ":T41,37-40",
    ":K41*,37",
    ":K41,37*",
    ":K40*+1,37",
    ":K41,36*+1",
    ":C41,37",
    ":S37",
]


def assert_golly_agrees(rule, size, steps=23, **where):
    cells = mixture(rule, *size)
    spec = parse_rule(rule)
    write_rle(Path("in.rle"), cells, spec.rule.name + "".join(rule.partition(":")[1:]))
    bgolly(Path("in.rle"), steps, Path("out.rle"), algorithm_for(spec.rule))
    world = gpuca.load("in.rle", **where)
    world.step(steps)
    assert_array_equal(pattern_of(world).to_numpy(), read_rle(Path("out.rle")), rule)


@pytest.mark.parametrize("rule", EVERY, ids=lambda rule: rule[:24])
def test_each_family_follows_the_reference(device, path, rule):
    """Each kind of edge has kernels of its own, so a rule meets one on each path."""
    edges = [("dead", (131, 151))], [("torus", (134, 50)), ("torus", (2, 6))]
    with device.tuned(depths=(2, 1), fragment_depth=2, band_rows=40):
        for boundary, size in edges[(EVERY.index(rule) + PATHS.index(path)) % 2]:
            world = gpuca.Life(mixture(rule, *size), rule, boundary, path=path)
            assert_follows_reference(world, [1, 6, 2])


@pytest.mark.parametrize("rule", ["B03/S23", "Critters", "345/2/4", "WireWorld"])
def test_the_deepest_passes_follow_the_reference(deep, path, rule):
    assert_follows_reference(gpuca.Life(mixture(rule, 131, 77), rule, path=path))


@pytest.mark.parametrize("rule", NEAR + WIDE, ids=lambda rule: rule[:24])
@pytest.mark.parametrize("suffix", ["", ":P151,143", ":T151,143"])
def test_golly_agrees_on_each_family(rule, suffix):
    assert_golly_agrees(rule + suffix, (151, 143), steps=5 if rule in WIDE[-3:] else 23)


def test_golly_agrees_on_every_hensel_letter():
    letters = [(count, letter) for count in range(1, 8) for letter in classes(count)]
    for digit in range(6):  # no two letters are in the same ones of these rules
        chosen = "".join(
            f"{n}{letter}" for i, (n, letter) in enumerate(letters, 1) if i >> digit & 1
        )
        assert_golly_agrees(f"B{chosen}/S{chosen}", (90, 90), steps=1)


@pytest.mark.parametrize("suffix", [*TWISTED, ":T0,37", ":T41,0", ":P0,37", ":P41,0"])
@pytest.mark.parametrize(
    ("rule", "path"),
    [("B3/S23", "compute"), ("B2/S34H", "fragment"), ("345/2/4", "compute")],
    indirect=["path"],
)
def test_golly_agrees_on_each_grid(path, rule, suffix):
    width, height = parse_rule(rule + suffix).size
    assert_golly_agrees(rule + suffix, (width or 30, height or 30), steps=41, path=path)


@pytest.mark.parametrize(
    "suffix", [*TWISTED, ":T1+1,1", ":K3*,2", ":C2,5", ":S1", ":S3", ":S130", ":K257,9*"]
)
@pytest.mark.parametrize("rule", ["B1357/S02", "B013/S2", NEAR[6], "23/2/37"], ids=lambda r: r[:9])
def test_twisted_grids_follow_the_reference(rule, suffix):
    cells = mixture(rule, *parse_rule(rule + suffix).size)
    assert_follows_reference(gpuca.Life(cells, rule + suffix), [1, 35])


@pytest.mark.parametrize("rule", ["Critters", "BBM", "Tron"])
def test_reversible_block_rules_keep_their_known_invariants(rule):
    cells = soup(32, 32)
    world = gpuca.Life(cells, rule, "torus")
    world.step(200)
    assert not np.array_equal(world.to_numpy(), cells)
    if rule == "Tron":  # it has the same future when every cell is inverted
        inverse = gpuca.Life(1 - cells, rule, "torus")
        inverse.step(200)
        assert_array_equal(inverse.to_numpy(), 1 - world.to_numpy())
    else:
        assert world.population == cells.sum()


@pytest.mark.quick
def test_a_billiard_ball_flies_diagonally():
    world = gpuca.Life(drawn("o"), "BBM", "infinite")
    world.step(501)
    assert (world.origin, world.population) == ((501, 501), 1)


@pytest.mark.parametrize(
    ("rule", "size", "boundary", "message"),
    [
        ("Critters", (8, 7), "torus", "even sides"),
        ("Critters", (8, 8), "klein", "only on a plane"),
        ("Bosco", (40, 40), "sphere", "only on a plane"),
        (RANDOM_TABLE, (8, 8), "infinite", "needs a size"),
        ("R2,C3,S1,B0", (8, 8), "infinite", "needs a size"),
        ("R1,C2,S1,B1,NW111101111L", (8, 8), "klein", "only on a plane"),
        ("Life", (8, 7), "sphere", "square"),
        ("Life", (8, 20000), "klein", "rows"),
        ("Life:T9,9", (8, 8), "dead", "has torus edges"),
        ("Life:T9,9", (10, 8), None, "do not fit"),
    ],
)
def test_impossible_grids_are_refused(rule, size, boundary, message):
    with pytest.raises(ValueError, match=message):
        gpuca.Life(gpuca.Blank(*size), rule, boundary)


def test_a_suffix_centres_a_smaller_array():
    assert_array_equal(
        gpuca.Life(drawn("ooo"), "Life:P5,3").to_numpy(), drawn(".....", ".ooo.", ".....")
    )


@pytest.mark.quick
def test_many_states_are_drawn_and_counted():
    cells = mixture("2/2/256", 300, 200)
    world = gpuca.Life(cells, "2/2/256")
    assert list(world.counts().values()) == np.bincount(cells.ravel()).tolist()
    assert_array_equal(world.render(), world.colours()[cells])
    assert_array_equal(
        world.render(fit=(3, 2)), gpuca.reference.picture(cells, world.colours(), 3, 2)
    )


@pytest.mark.quick
@pytest.mark.parametrize("rule", [family.samples[0] for family in FAMILIES])
def test_a_sample_of_each_family_follows_the_reference(device, path, rule):
    with device.tuned(depths=(2, 1), fragment_depth=2):
        assert_follows_reference(gpuca.Life(mixture(rule, 131, 40), rule, path=path), [1, 6])
