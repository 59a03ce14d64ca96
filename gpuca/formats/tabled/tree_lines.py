"""Reads the lines of a @TREE section, or of a .tree file."""

import re

import numpy as np

from gpuca.rules.tabled.transitions import CELL, EAST, NE, NORTH, NW, SE, SOUTH, SW, WEST
from gpuca.rules.tabled.trees import Nodes, Tree, check_branches

KEYS = "num_states", "num_neighbors", "num_nodes"
SETTING = re.compile(rf"({'|'.join(KEYS)})\s*[=:]\s*(\d{{1,12}})", re.IGNORECASE)
PLACES = {4: (NORTH, WEST, EAST, SOUTH, CELL), 8: (NW, NE, SW, SE, NORTH, WEST, EAST, SOUTH, CELL)}


class TreeReader:
    """Takes each line in turn, without its comment. A fault is a ValueError.

    A line is a node: its height above the results, and then a branch for each state. A branch is
    a result, or the number of an earlier line.
    """

    def __init__(self) -> None:
        self._settings: dict[str, int] = {}
        self._count = 0
        self._levels: list[list[Nodes]] = []
        self._nodes = np.zeros((2, 0), np.intp)
        """Of each line: its height, and its number among those of that height."""

    def take(self, line: str) -> None:
        if not self._levels and (setting := SETTING.fullmatch(line)):
            self._settings[setting[1].lower()] = int(setting[2])
            return
        states, words = self._start(), line.split()
        if not re.fullmatch(r"\d(?:\s++\d{1,9})*+", line) or len(words) != states + 1:
            raise ValueError(f"a node is its level and then {states} numbers, with spaces between")
        height, branches = int(words[0]), np.array(words[1:], np.intp)
        if not 1 <= height <= len(self._levels):
            raise ValueError(f"a node's level must be from 1 to {len(self._levels)}")
        if self._count == self._settings["num_nodes"]:
            raise ValueError(f"there are more nodes than the {self._count} of num_nodes")
        if height > 1:
            if branches.max() >= self._count or (self._nodes[0, branches] != height - 1).any():
                raise ValueError(f"each branch must lead to an earlier node of level {height - 1}")
            branches = self._nodes[1, branches]
        elif branches.max() >= states:
            raise ValueError(f"there is no state {branches.max()}, as num_states is {states}")
        self._nodes[:, self._count] = height, len(self._levels[-height])
        self._levels[-height].append(branches)
        self._count += 1

    def result(self) -> Tree:
        self._start()
        if self._count < (count := self._settings["num_nodes"]):
            raise ValueError(f"the tree is cut off after {self._count} of its {count} nodes")
        if self._nodes[0, -1] != len(self._levels):
            raise ValueError(f"the last node is the root, so its level must be {len(self._levels)}")
        levels = [self._levels[0][-1:], *self._levels[1:]]
        return Tree(PLACES[len(levels) - 1], [*map(np.array, levels)])

    def _start(self) -> int:
        """Checks the settings the first time, and returns the number of states."""
        if not self._levels:
            for key in (key for key in KEYS if key not in self._settings):
                raise ValueError(f"a tree starts with {', '.join(KEYS)}, and this lacks {key}")
            states, neighbours, nodes = (self._settings[key] for key in KEYS)
            if not 2 <= states <= 256 or neighbours not in PLACES or nodes <= neighbours:
                raise ValueError(
                    "a tree has from 2 to 256 states, 4 or 8 neighbours, and more nodes than those"
                )
            check_branches(nodes * states)
            self._levels = [[] for _ in PLACES[neighbours]]
            self._nodes = np.zeros((2, nodes), np.intp)
        return self._settings["num_states"]
