import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from tests.support import soup

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("corner", [(2, 3), (37, 3), (2, 18), (38, 17), (-2, -1), (4003, -2222)])
@pytest.mark.parametrize("size", [(7, 5), (40, 20)])
def test_a_pattern_wraps_round_a_torus(corner, size):
    under, pattern = soup(40, 20) & soup(40, 20, 1), soup(*size, 2)
    world = gpuca.Life(under, boundary="torus")
    world.place(pattern, *corner)
    whole = np.pad(pattern, ((0, 20 - size[1]), (0, 40 - size[0])))
    assert_array_equal(world, under | np.roll(whole, corner, (1, 0)))


@pytest.mark.parametrize("grid", ["T16+5,12", "T16,12-3", "T0,12", "T16,0"])
def test_a_glider_is_placed_where_it_would_have_flown(grid):
    flown = gpuca.Life(gpuca.Blank(16, 12), f"Life:{grid}")
    start = flown.copy()
    flown.place("glider", 5, 2)
    for cells in range(1, 30):
        flown.step(4)
        placed = start.copy()
        placed.place("glider", 5 + cells, 2 + cells)
        assert placed.origin == flown.origin
        assert_array_equal(placed, flown)


def test_a_pattern_that_would_meet_itself_is_refused():
    world = gpuca.Life(gpuca.Blank(12, 40), boundary="torus")
    with pytest.raises(ValueError, match="13x13 cells would overlap itself on a torus of 12x40"):
        world.place("pulsar")
    assert world.population == 0
