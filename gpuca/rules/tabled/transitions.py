"""A rule table as its file has it: lines, each of which says what some neighbourhoods give."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

Place = tuple[int, int]
"""Rows down and cells east of the cell itself."""

CELL, NORTH, EAST, SOUTH, WEST = (0, 0), (-1, 0), (0, 1), (1, 0), (0, -1)
NE, SE, SW, NW = (-1, 1), (1, 1), (1, -1), (-1, -1)

NEIGHBOURHOODS: dict[str, tuple[Place, ...]] = {
    "vonNeumann": (CELL, NORTH, EAST, SOUTH, WEST),
    "Moore": (CELL, NORTH, NE, EAST, SE, SOUTH, SW, WEST, NW),
    "hexagonal": (CELL, NORTH, EAST, SE, SOUTH, WEST, NW),
    "oneDimensional": (CELL, WEST, EAST),
}
"""In the order of a line's entries: the cell, and then the ring of its neighbours."""


class Symmetry(NamedTuple):
    turns: int = 1
    """To how many positions, evenly apart, the ring can be turned."""
    mirrored: bool = False
    permuted: bool = False


ANYWHERE = {"none": Symmetry(), "permute": Symmetry(permuted=True)}
SQUARE = {
    "rotate4": Symmetry(4),
    "rotate4reflect": Symmetry(4, True),
    "reflect_horizontal": Symmetry(1, True),
}
SYMMETRIES = {
    "vonNeumann": ANYWHERE | SQUARE,
    "Moore": ANYWHERE | SQUARE | {"rotate8": Symmetry(8), "rotate8reflect": Symmetry(8, True)},
    "hexagonal": ANYWHERE
    | {f"rotate{turns}": Symmetry(turns) for turns in (2, 3, 6)}
    | {"rotate6reflect": Symmetry(6, True)},
    "oneDimensional": ANYWHERE | {"reflect": Symmetry(2)},
}


class Entry(NamedTuple):
    states: tuple[int, ...]
    variable: str = ""


class Case(NamedTuple):
    inputs: tuple[frozenset[int], ...]
    result: int


@dataclass(frozen=True)
class Transition:
    """An entry for each cell of the neighbourhood, and one for the result."""

    entries: tuple[Entry, ...]

    @property
    def bound(self) -> list[Entry]:
        """A variable that comes more than once has the same state each time."""
        repeated = {one for one in self.entries if one.variable and self.entries.count(one) > 1}
        return sorted(repeated, key=lambda entry: entry.variable.encode(), reverse=True)

    @property
    def case_count(self) -> int:
        return math.prod(len(entry.states) for entry in self.bound)

    def cases(self) -> Iterator[Case]:
        """One for each choice of the bound variables, in the order in which Golly tries them."""
        bound, sets = self.bound, [frozenset(entry.states) for entry in self.entries]
        places = [[i for i, entry in enumerate(self.entries) if entry == one] for one in bound]
        singles = ([frozenset([state]) for state in entry.states] for entry in bound)
        for choice in itertools.product(*singles):
            for single, some in zip(choice, places, strict=True):
                for place in some:
                    sets[place] = single
            yield Case(tuple(sets[:-1]), min(sets[-1]))


@dataclass(frozen=True)
class Transitions:
    """The first that matches gives a cell's next state. With none, the cell stays as it is."""

    states: int
    places: tuple[Place, ...]
    symmetry: Symmetry
    lines: tuple[Transition, ...]
