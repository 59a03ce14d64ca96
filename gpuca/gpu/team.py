"""The processes that share a world. Each makes the same calls, in the same order."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Value = TypeVar("Value")
Rows = NDArray[np.uint32] | None


class Team:
    """One process alone. `gpuca.cluster` has the one on MPI."""

    rank = 0
    size = 1
    rank_on_node = 0
    size_on_node = 1

    @property
    def leads(self) -> bool:
        """Whether this is the one that writes files."""
        return self.rank == 0

    def gather(self, value: Value) -> list[Value]:
        """Each one's value, for all."""
        return [value]

    def merge(self, array: NDArray[Any], for_all: bool = True) -> None:
        """Completes an array in which each has filled its own part, and left the rest zero."""

    def trade(self, upward: Rows, downward: Rows) -> tuple[Rows, Rows]:
        """Sends rows to the neighbours, and returns theirs: from above, and from below."""
        return downward, upward


ALONE = Team()
