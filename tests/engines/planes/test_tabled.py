from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.formats.tabled.sections import rule_in
from gpuca.gl.profiles.hardware import NVIDIA
from gpuca.rules.tabled.trees import Tree
from gpuca.verification.cases import random_tree
from tests.rules.tabled.tables import random_table
from tests.support import assert_follows_reference

CALLS = 1, 2, 5


def noise(rule, *shape):
    return np.random.default_rng(0).integers(len(rule.states), size=shape, dtype=np.uint8)


@pytest.fixture
def walked():
    rule = random_tree(9, 4)
    assert rule.kernel.shader == "rule_tree.glsl"
    return rule


@pytest.mark.parametrize(
    ("states", "neighbours", "boundary", "path"),
    [
        (3, 8, "torus", "compute"),
        (12, 4, "dead", "fragment"),
        (13, 4, "klein", "compute"),
        (17, 8, "infinite", "compute"),
        (256, 8, "torus", "fragment"),
    ],
)
def test_a_walk_follows_the_reference(states, neighbours, boundary, path):
    rule = random_tree(states, neighbours, nodes=99)
    assert rule.kernel.shader == "rule_tree.glsl"
    assert_follows_reference(gpuca.Life(noise(rule, 23, 133), rule, boundary, path=path), CALLS)


@pytest.mark.parametrize(
    ("shape", "states", "shader"),
    [("hexagonal", 3, "traced_stage.glsl"), ("oneDimensional", 40, "rule_tree.glsl")],
)
def test_a_table_follows_its_lines(shape, states, shader):
    rule = rule_in(random_table(shape, "none", states, 2 * states), "Random", "")
    assert rule.kernel.shader == shader
    assert_follows_reference(gpuca.Life(noise(rule, 23, 133), rule, "torus"), CALLS)


def test_a_walk_skips_the_cells_that_do_not_matter_and_not_a_space_that_stirs():
    lines = random_table("oneDimensional", "none", 40, 80).replace("0,0,0,0", "0,0,0,7").split("\n")
    for number, line in enumerate(lines):
        if line.count(",") == 3 and "var" not in line:
            middle, west, east, result = line.split(",")
            lines[number] = f"{middle},n,{east},s,{west},{result}"
    anything = ",".join(map(str, range(40)))
    lines[2:4] = "neighborhood:vonNeumann", f"symmetries:none\nvar n={{{anything}}}\nvar s={{n}}"
    rule = rule_in("\n".join(lines), "Sideways", "")
    assert rule.kernel.defines["PLACE_COUNT"] == 3
    cells = noise(rule, 9, 300) * (np.arange(300) < 20)
    assert_follows_reference(gpuca.Life(cells, rule), CALLS)
    with pytest.raises(ValueError, match="stirs up empty space"):
        gpuca.Life(cells, rule, "infinite")


def test_a_walk_reaches_nodes_whose_numbers_pass_16_bits(walked):
    random, counts = np.random.default_rng(0), (1, 60, 3000, 70_000, 70_000, 60)
    levels = [random.integers(below, size=(nodes, 60)) for nodes, below in pairwise(counts)]
    rule = replace(walked, text="large", tree=Tree(walked.tree.places, levels))
    assert rule.kernel.table.max() >= 1 << 16
    assert_follows_reference(gpuca.Life(noise(rule, 23, 133), rule), CALLS)


def test_tiles_sleep_round_a_walk(device, walked, shaders_run):
    cells = np.zeros((300, 400), np.uint8)
    cells[90:100, 120:135] = noise(walked, 10, 15)
    with device.tuned(sleep_cells=0):
        assert_follows_reference(gpuca.Life(cells, walked), (16, 50))
    assert "sleep_survey.comp" in {shader["file"] for shader in shaders_run}


def test_a_batch_walks_and_has_a_history(walked):
    batch = gpuca.Life.batch(cells := noise(walked, 5, 20, 32), walked, "torus")
    dynamics, frames = batch[0].dynamics, batch.history(6)
    for world, start in enumerate(cells):
        assert_array_equal(frames[world, -1], reference.run(start, dynamics, 6))


def test_a_row_walks_through_time(walked):
    world = gpuca.Life(row := noise(walked, 1, 300), walked, "torus")
    assert_array_equal(world.history(40)[-1], reference.run(row, world.dynamics, 40))


def test_a_walk_proves_itself_for_a_card(device, walked, monkeypatch):
    monkeypatch.setattr(device, "profile", NVIDIA)
    monkeypatch.setattr(device, "verdicts", {})
    assert_follows_reference(gpuca.Life(noise(walked, 23, 133), walked), CALLS)
    assert {*device.verdicts.values()} == {""}
