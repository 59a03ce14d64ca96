"""Any function of a few narrow numbers, as a table of its values, and a circuit for that."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.circuits.circuit import ALL, NONE, Wire
from gpuca.circuits.diagrams import diagram
from gpuca.circuits.formulas import formula
from gpuca.circuits.numbers import Number

SEARCHED_DIGITS = 5
"""A table with no more inputs gets a search for a small formula."""


class Table(NamedTuple):
    keys: tuple[Number, ...]
    values: NDArray[Any]
    """It has an axis for each key, with an entry for each of that key's `values`."""

    def over(self, keys: Sequence[Number]) -> NDArray[Any]:
        """The values, with an axis for each of those keys, which include its own."""
        order = np.argsort([keys.index(key) for key in self.keys]).tolist()
        shape = [len(key.values) if key in self.keys else 1 for key in keys]
        spread = self.values.transpose(order).reshape(shape)
        return np.broadcast_to(spread, [len(key.values) for key in keys])

    def wire(self, truths: NDArray[np.bool_]) -> Wire:
        """Set where an array that is laid out like `values` is true."""
        if not self.keys:
            return ALL if truths else NONE
        inputs = [digit for key in reversed(self.keys) for digit in key.index]
        table, occurs = np.zeros((2, *(1 << key.index_width for key in self.keys)), bool)
        firsts = [(key.values[0] - key.constant) // key.step for key in self.keys]
        known = tuple(slice(n, n + size) for n, size in zip(firsts, truths.shape, strict=True))
        table[known], occurs[known] = truths, True
        if len(inputs) <= SEARCHED_DIGITS:
            return formula(inputs, {int(row): table.flat[row] for row in np.flatnonzero(occurs)})
        shape, order = [2] * len(inputs), range(len(inputs))
        table, occurs = table.reshape(shape), occurs.reshape(shape)
        return diagram(inputs[::-1], table, [order, order[::-1]], occurs)

    def number(self) -> Number:
        """For values that are whole numbers."""
        distinct, which = np.unique(self.values, return_inverse=True)
        wholes = [*map(int, distinct)]
        floor = wholes[0] if wholes[0] < 0 or len(wholes) <= 2 else 0
        step = math.gcd(*(whole - floor for whole in wholes)) or 1
        steps = np.array([(whole - floor) // step for whole in wholes], np.uint64)[which]
        terms = [
            (self.wire((steps >> place & 1).astype(bool).reshape(self.values.shape)), step << place)
            for place in range(int(steps.max()).bit_length())
        ]
        return Number.sum(terms, floor).within(wholes[0], wholes[-1])


def index_width(keys: Sequence[Number]) -> int:
    """How many inputs a circuit for a table with those keys has."""
    return sum(key.index_width for key in keys)
