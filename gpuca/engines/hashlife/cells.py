"""A generation's cells, as HashLife holds them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from gpuca.base.errors import TooLargeError
from gpuca.quadtrees.tree import Quadtree


class OverBudget(TooLargeError):
    """They need more memory than HashLife may use. The world is as it was."""


@dataclass(eq=False)
class Cells:
    """They never change. Those that a jump has left in a store become a tree when it is wanted."""

    source: Quadtree | Callable[["Cells"], None]
    """The tree, or a function that puts it here."""

    @property
    def tree(self) -> Quadtree:
        if callable(source := self.source):
            source(self)
        return cast(Quadtree, self.source)
