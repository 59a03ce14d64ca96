"""A world on another engine, which has only the methods that these jobs need."""

import copy
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.base.geometry import Region
from gpuca.cluster.team import ALONE
from gpuca.gl.discovery import Seat
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import parse_rule
from gpuca.rules.grids import PLANE

pytestmark = pytest.mark.no_device


@dataclass
class ArrayEngine:
    dynamics: Dynamics
    cells: np.ndarray
    generation: int = 0
    team, device, path, last_generation = ALONE, None, "numpy", 1000
    seat = Seat(SimpleNamespace(choose_path=str))

    @property
    def extent(self):
        return Region(0, 0, *self.cells.shape[::-1])

    room = extent

    def advance(self, steps, watch):
        self.cells = reference.run(self.cells, self.dynamics, steps, self.generation)
        self.generation += steps

    def read(self, region, hidden):
        return self.cells[region.y : region.bottom, region.x : region.right].copy()

    def write(self, region, cells, mask=True):
        np.copyto(self.cells[region.y : region.bottom, region.x : region.right], cells, where=mask)

    def population(self):
        return np.count_nonzero(self.cells)

    def checksum(self):
        return reference.checksum(self.cells)

    def copy(self, seat, path):
        return copy.deepcopy(self)

    def restore(self, other):
        self.cells, self.generation = other.cells.copy(), other.generation


def test_a_world_is_edited_stepped_searched_and_saved_with_no_planes():
    life = Dynamics(parse_rule("Life").rule, PLANE)
    world = gpuca.Life.on(ArrayEngine(life, np.zeros((9, 9), np.uint8)))
    world.place("glider")
    assert world.history(8, 4, populations=True).tolist() == [5, 5, 5]
    assert world.run_until_stable(99) == 1
    world.save("block.npy")
    assert_array_equal(np.load("block.npy"), np.pad(np.ones((2, 2)), (7, 0)))
