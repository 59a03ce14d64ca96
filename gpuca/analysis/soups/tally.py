"""Adds up what soups leave, in whatever order they end."""

from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np

from gpuca.analysis.clusters import Numbers
from gpuca.base.interrupts import uninterrupted

UNSETTLED = "unsettled"
"""Stands for a soup that has not settled, and for all that is in it."""
NEVER = np.iinfo(np.intp).max


class Tally:
    """Of the first `soups`. Later ones wait, or it would lean towards those that end soonest."""

    def __init__(self) -> None:
        self.soups = 0
        self.kinds: dict[Hashable, int] = {}
        """A number for each kind of find, by any key. A find may be several objects."""
        self._objects: list[Counter[str]] = []
        self._counts, self._first_soups = np.zeros((2, 0), np.intp)
        self._waiting = [np.zeros((2, 0), np.intp)]

    def add_kind(self, key: Hashable, objects: Iterable[str]) -> int:
        self._objects.append(Counter(objects))
        return self.kinds.setdefault(key, len(self._objects) - 1)

    def add(self, kinds: Numbers, soups: Numbers) -> None:
        self._waiting.append(np.array([kinds, soups]))

    def add_soup(self, soup: int, objects: list[str]) -> None:
        kinds = [
            self.kinds[one] if one in self.kinds else self.add_kind(one, [one]) for one in objects
        ]
        self.add(np.array(kinds, np.intp), np.full(len(kinds), soup))

    @uninterrupted()
    def close(self, soups: int) -> None:
        """The first so many have all been added."""
        waiting, more = (
            np.concatenate(self._waiting, axis=1),
            len(self._objects) - len(self._counts),
        )
        due = waiting[1] < soups
        self._counts = np.pad(self._counts, (0, more))
        self._first_soups = np.pad(self._first_soups, (0, more), constant_values=NEVER)
        np.add.at(self._counts, waiting[0, due], 1)
        np.minimum.at(self._first_soups, *waiting[:, due])
        self.soups, self._waiting = soups, [waiting[:, ~due]]

    def totals(self) -> tuple[Counter[str], dict[str, int]]:
        """For each object: how many there are, and the first soup that has one."""
        counts, first_soups = Counter[str](), dict[str, int]()
        for kind in np.argsort(self._first_soups)[: np.count_nonzero(self._counts)]:
            for code, count in self._objects[kind].items():
                counts[code] += count * int(self._counts[kind])
                first_soups.setdefault(code, int(self._first_soups[kind]))
        return counts, first_soups
