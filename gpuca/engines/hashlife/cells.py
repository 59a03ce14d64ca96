"""A generation's cells, as HashLife holds them."""

from dataclasses import dataclass

from gpuca.base.errors import TooLargeError
from gpuca.quadtrees.tree import Quadtree


class OverBudget(TooLargeError):
    """They need more memory than HashLife may use. The world is as it was."""


@dataclass(eq=False)
class Cells:
    """They never change."""

    tree: Quadtree | None
    """None for those that a jump has left in a store, until that is asked for their tree."""
