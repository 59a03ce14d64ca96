import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gpuca
from gpuca import reference

pytestmark = pytest.mark.quick


def picture(name="a.png"):
    with Image.open(name) as image:
        return np.asarray(image)


def diagram(world, times):
    return np.array([reference.run(world.to_numpy(), world.dynamics, time)[0] for time in times])


def test_rule_30_has_its_known_middle_column(path):
    world = gpuca.load("rule30", (41, 1), path=path)
    assert "".join(map(str, world.spacetime(15)[:, 20])) == "1101110011000101"
    assert world.generation == 15


def test_a_picture_has_the_rules_colours_and_time_going_down():
    world = gpuca.load("traffic", (50, 1))
    cells = diagram(world, [0, 4, 8, 10])
    world.copy().record_spacetime("a.png", 10, 4, scale=3)
    assert_array_equal(picture(), world.colours()[cells].repeat(3, 0).repeat(3, 1))
    world.record_spacetime("a.png", 10, 4, fit=(25, 25), palette="paper")
    assert_array_equal(picture(), reference.picture(cells, world.colours("paper"), 25, 2))


@pytest.mark.parametrize(
    ("options", "times", "columns"),
    [
        ("--steps 20", range(21), slice(None)),
        ("--steps 20 --every 8 --region 3,0,9,1 --stats a.csv", [0, 8, 16, 20], slice(3, 12)),
        ("--steps 1000000000 --until-stable", range(10), slice(None)),
    ],
)
def test_the_command_draws_the_run(command, options, times, columns):
    status, _, errors = command(f"run rule90 --size 16x1 --spacetime a.png {options}")
    assert (status, errors) == (0, "")
    world = gpuca.load("rule90", (16, 1))
    assert_array_equal(picture(), world.colours()[diagram(world, times)[:, columns]])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("life --spacetime a.png", "one row: give a size such as 1000x1"),
        ("blinker --spacetime a.png", "one row"),
        ("rule30 --spacetime a.gif", "must end in .png"),
        ("rule30 --spacetime a.png -o a.png", "named twice"),
        ("rule30 --spacetime a.png -o a.npz --resume", "cannot go with --resume"),
        ("rule30 --spacetime a.png", "past the limit"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_the_run(command, line, cause):
    status, _, errors = command(f"run {line} --steps 1000000000000")
    assert (status, os.listdir()) == (2, [])
    assert cause in errors


def test_a_refused_picture_costs_no_step_and_no_file():
    world = gpuca.load("rule30")
    Path("a.png").write_text("old")
    with pytest.raises(gpuca.TooLargeError):
        world.record_spacetime("a.png", 1000, scale=100)
    assert (world.generation, Path("a.png").read_text()) == (0, "old")
