"""What a rule tells the stepping shaders."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Kernel:
    """`defines` names the rule's GLSL file as RULE, and holds whatever that file needs."""

    defines: tuple[tuple[str, str | int], ...]
    outside: int = 0
    """The state of the cells beyond an edge that does not wrap."""
    in_blocks: bool = False
    """Whether it runs on Margolus blocks, and so needs a parity and a random key a generation."""


class Rule(Protocol):
    @property
    def name(self) -> str:
        """The canonical spelling."""

    @property
    def states(self) -> tuple[int, ...]:
        """Every value that a cell can have, rising from 0."""

    @property
    def kernel(self) -> Kernel: ...
