import numpy as np
import pytest
from gpuca.viewer.controls import Controls, placement
from numpy.testing import assert_array_equal

import gpuca
from gpuca.viewer.pacing import Pacing


def steps_in_eight_seconds(pacing):
    return sum(pacing.steps_due(frame / 64) for frame in range(8 * 64 + 2))


@pytest.mark.parametrize(("digit", "steps"), [(9, 513), (8, 80), (5, 20), (1, 10), (0, 0)])
def test_digits_set_the_delay(digit, steps):
    pacing = Pacing(0.05)
    pacing.choose(digit)
    assert steps_in_eight_seconds(pacing) == steps


def test_a_pause_or_a_stall_is_not_made_up_for():
    pacing = Pacing(0.1)
    assert [pacing.steps_due(now) for now in (0, 50)] == [0, 1]
    pacing.toggle()
    assert pacing.steps_due(60) == 0
    pacing.toggle()
    assert [pacing.steps_due(now) for now in (70, 70.05, 70.11)] == [0, 0, 1]


@pytest.mark.parametrize(
    ("size", "shown"),
    [
        ((320, 200), (20, 50, 960, 600)),
        ((1, 1), (150, 0, 700, 700)),
        ((4000, 1000), (0, 225, 1000, 250)),
    ],
)
def test_cells_are_square_and_centred(size, shown):
    assert placement(gpuca.Region(0, 0, *size), (1000, 700)) == shown


def test_a_fast_stroke_has_no_gaps_and_a_click_in_the_margin_does_nothing():
    controls, window = Controls(gpuca.Life(gpuca.Blank(20, 20))), (300, 200)
    controls.press_button(10, 10, window, primary=True)
    assert controls.world.population == 0
    controls.press_button(55, 5, window, primary=True)
    controls.drag(900, 900, window)
    assert_array_equal(controls.world.to_numpy(), np.eye(20))


def test_the_spout_fills_only_empty_cells_and_the_other_button_erases():
    world = gpuca.Sand(gpuca.Blank(200, 200))
    world.fill(7, (0, 100, 200, 100))
    controls = Controls(world)
    controls.press_button(100, 99, (200, 200), primary=True)
    assert world.counts()[7] == 20000 < world.population
    controls.press_button(100, 99, (200, 200), primary=False)
    assert world.counts()[7] == world.population < 20000
