import json
import subprocess
import sys

import numpy as np
import pytest

import gpuca

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
PULSAR = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"


def summary(found):
    return found.kind, found.period, found.displacement, found.apgcode


@pytest.mark.quick
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eater", ("still life", 1, (0, 0), "xs7_178c")),
        ("pulsar", ("oscillator", 3, (0, 0), PULSAR)),
        ("queen-bee-shuttle", ("oscillator", 30, (0, 0), "xp30_w33z8kqrqk8zzzw33")),
        ("glider", ("spaceship", 4, (1, 1), "xq4_153")),
        ("copperhead", ("spaceship", 10, (0, -1), "xq10_o5995ozes88sezw33")),
    ],
)
def test_names_what_repeats_as_catagolue_does(name, expected):
    found = gpuca.load(name).identify()
    assert summary(found) == expected
    assert (found.lifespan, found.objects, found.reason) == (0, {expected[3]: 1}, None)


def test_an_apgcode_is_the_same_in_any_phase_and_position():
    for steps in 0, 3, 5, 6:
        world = gpuca.Life(gpuca.Blank(1, 1), boundary="infinite")
        world.place("loafer", -(10**30), 7, rotate=90 * (steps % 4), flip_x=steps > 3)
        world.step(steps)
        assert world.identify().apgcode == "xq7_3nw17862z6952"


@pytest.mark.parametrize(
    ("name", "lifespan", "objects"),
    [("diehard", 130, 0), ("b-heptomino", 148, 6), ("pi-heptomino", 173, 13)],
)
def test_a_methuselah_has_a_lifespan(name, lifespan, objects):
    found = gpuca.load(name).identify()
    assert summary(found) == (None,) * 4
    assert (found.lifespan, sum(found.objects.values())) == (lifespan, objects)


def test_a_lifespan_counts_from_now_and_the_world_stays_as_it_was():
    world = gpuca.load("r-pentomino")
    world.step(100)
    before = world.generation, world.checksum(), world.origin
    found = world.identify()
    assert (world.generation, world.checksum(), world.origin) == before
    assert found.lifespan == 1003
    assert found.objects == {
        **{"xs4_33": 8, "xq4_153": 6, "xp2_7": 4, "xs6_696": 4},
        **{"xs5_253": 1, "xs6_356": 1, "xs7_2596": 1},
    }


def test_a_lull_is_not_the_end():
    """For hundreds of generations, it is just a glider and a block."""
    world = gpuca.load("glider")
    world.place("block", 203, 203)
    found = world.identify()
    world.step(found.lifespan - 1)
    assert found.lifespan > 800 and world.census() != found.objects
    world.step()
    assert world.census() == found.objects


def test_things_that_part_are_no_one_object():
    world = gpuca.load("glider")
    world.place("block", 30, -30)
    found = world.identify()
    assert (found.kind, found.lifespan, found.objects) == (None, 0, {"xs4_33": 1, "xq4_153": 1})


def test_a_period_may_be_longer_than_any_stride():
    world = gpuca.load("pentadecathlon")
    world.place("tumbler", 40, 0)
    assert summary(world.identify())[:3] == ("oscillator", 210, (0, 0))
    assert world.identify(209).kind is None


def test_what_is_too_large_to_spell_is_oversized():
    world = gpuca.load("blinker")
    world.place("block", 300, 300)
    assert world.identify().apgcode == "ov_p2"


def test_says_why_it_gives_up():
    assert gpuca.load("diehard").identify(130).lifespan == 130
    assert gpuca.load("diehard").identify(129).reason == "it has not settled within 129 generations"
    assert "within 300" in gpuca.load("gosper-gun").identify(300).reason
    assert "it grows to" in gpuca.load("acorn", rule="B123/S0123").identify().reason


@pytest.mark.parametrize(
    ("rule", "code", "period"),
    [
        ("/2/3", "xq1_03_3", 1),
        ("B2/S34H", "xp2_3", 2),
        ("345/2/6", "xq2_6f609_xf6ff09_x9696_xf609", 2),
        ("B0134/S", "xp4_4rl", 4),
        ("B2-a/S12", "xs2_3", 1),
    ],
)
def test_an_apgcode_of_another_rule_names_itself(rule, code, period):
    world = gpuca.load(code, rule=rule)
    world.step(3)
    assert (world.identify().apgcode, world.identify().period) == (code, period)


def test_an_apgcode_of_many_states_needs_its_rule():
    with pytest.raises(gpuca.FileFormatError, match="a state that B3/S23 lacks"):
        gpuca.load("xq1_03_3")


def test_a_numpy_rule_has_the_symmetries_that_it_shows():
    @gpuca.rule(states=2)
    def life(cells):
        count = gpuca.convolve(cells, np.ones((3, 3), int))
        return (count == 3) | (cells == 1) & (count == 4)

    @gpuca.rule(states=2)
    def wind(cells):
        return np.roll(cells, 1, 1)

    assert gpuca.World(GLIDER.T, life, "infinite").identify().apgcode == "xq4_153"
    found = gpuca.World([[1, 1, 1]], wind, "infinite").identify()
    assert summary(found) == ("spaceship", 1, (1, 0), "xq1_7")


def test_a_block_rule_repeats_only_on_even_places_and_generations():
    billiards = "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15"
    assert summary(gpuca.Life([[1]], billiards, "infinite").identify())[:3] == (
        "spaceship",
        2,
        (2, 2),
    )


def test_an_object_is_named_whatever_its_edges():
    across_the_corner = np.roll(np.pad(GLIDER, (0, 9)), (-1, -1), (0, 1))
    for world in gpuca.Life(GLIDER), gpuca.Life(across_the_corner, boundary="torus"):
        assert summary(world.identify()) == ("spaceship", 4, (1, 1), "xq4_153")


def test_a_bounded_world_has_the_lifespan_that_its_edges_give_it():
    world = gpuca.load("life", (24, 24), seed=3, boundary="torus")
    found = world.identify()
    period = world.run_until_stable(10_000)
    assert (found.lifespan, found.objects) == (world.generation - period, world.census())


def test_a_pattern_that_needs_its_torus_has_no_apgcode():
    stripes = gpuca.Life(np.tile([[1], [0]], (4, 8)), boundary="torus")
    assert summary(stripes.identify()) == ("still life", 1, (0, 0), None)


def test_refuses_chance_and_bad_limits():
    with pytest.raises(ValueError, match="is random"):
        gpuca.load("sand").identify()
    with pytest.raises(ValueError, match="limit"):
        gpuca.load("block").identify(0)


def test_the_command(command):
    assert command("identify lwss")[:2] == (
        0,
        "kind          spaceship\n"
        "period        4\n"
        "displacement  (-2, 0): c/2 orthogonal\n"
        "apgcode       xq4_6frc\n",
    )
    assert "lifespan      130\nleaves        nothing\n" in command("identify diehard")[1]
    status, output, _ = command("identify diehard --limit 50 --json")
    record = json.loads(output)
    assert (status, record["kind"], record["lifespan"], record["rule"]) == (3, None, None, "B3/S23")


def test_one_small_pattern_needs_no_numba():
    program = (
        "import sys, gpuca; world = gpuca.load('glider'); world.identify(); world.census();"
        "gpuca.load('diehard').identify(); sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
