"""What a rule says of itself. Code outside a rule's own asks this, and never which rule it is."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gpuca.rules.kernel import Kernel
from gpuca.tracing.wiring import Wiring


class Background(Enum):
    """The state of empty space: bit 0 in even generations, and bit 1 in odd ones."""

    DEAD = 0
    FLASHING = 2
    ALIVE = 3

    @classmethod
    def of(cls, born_in_empty_space: bool, survives_in_full_space: bool) -> "Background":
        if not born_in_empty_space:
            return cls.DEAD
        return cls.ALIVE if survives_in_full_space else cls.FLASHING


class Plain(NamedTuple):
    """The rule that lies under another's annotations, and what each state is in it."""

    rule: "Rule"
    states: tuple[int, ...]


class Walk(Protocol):
    """A rule tree: see tabled/trees.py."""

    @property
    def places(self) -> Sequence[tuple[int, int]]: ...

    @property
    def levels(self) -> Sequence[NDArray[np.intp]]: ...


class Rule(ABC):
    """Each is a frozen dataclass. The defaults describe a rule like Life."""

    family: ClassVar[str]
    """Its module in `gpuca.reference`."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The canonical spelling."""

    @property
    @abstractmethod
    def states(self) -> tuple[int, ...]:
        """Every value that a cell can have, rising from 0."""

    @property
    @abstractmethod
    def kernel(self) -> Kernel: ...

    # What an engine needs

    @property
    def update(self) -> Wiring | Walk | None:
        """How it takes cells a generation on, as a value, if it has a small one."""
        return None

    in_blocks: ClassVar[bool] = False
    """Whether it works on 2x2 blocks, so that odd and even places and generations differ."""

    @property
    def wide(self) -> bool:
        """Whether its shader is for pass_wide.comp, which lets it reach any distance."""
        return False

    @property
    def checkered(self) -> bool:
        """Whether odd and even places differ, so that a pattern has to move in steps of two."""
        return self.in_blocks

    @property
    def random(self) -> bool:
        """Whether its future depends on the seed. Its shader then gets a key each generation."""
        return False

    @property
    def placed(self) -> bool:
        """Whether a cell's future depends on its coordinates, as its luck does."""
        return self.random

    @property
    def period(self) -> int | None:
        """After how many generations it treats the same cells alike again, if it ever does."""
        return None if self.random else 2 if self.in_blocks else 1

    @property
    def beat(self) -> int:
        """After how many generations both it, if it has a period, and the background repeat."""
        return math.lcm(self.period or 1, 1 + (self.background is Background.FLASHING))

    @property
    def rows_only(self) -> bool:
        """Whether it is for worlds of one row."""
        return False

    @property
    def family_kernel(self) -> Kernel | None:
        """A slower one that takes the rule as uniforms, so that a new rule compiles nothing."""
        return None

    @property
    def reach(self) -> int:
        """How many rows away a cell can have an effect, in one generation."""
        return 1

    @property
    def isotropic(self) -> bool:
        """Whether it is the same when turned or mirrored."""
        return True

    @property
    def background(self) -> Background:
        return Background.DEAD

    @property
    def needs_bounds(self) -> bool:
        """Whether empty space turns into something that `background` cannot describe."""
        return False

    @property
    def detached(self) -> "Rule":
        """The same, without any code of a user's, which may have changed since it was traced."""
        return self

    @property
    def wall(self) -> int:
        """The state of the cells past an edge that does not wrap, or 0 for the background."""
        return 0

    @property
    def hidden_planes(self) -> int:
        """Planes that it keeps above those that spell the states."""
        return 0

    def with_hidden(self, cells: NDArray[np.uint8], seed: int, x: int, y: int) -> NDArray[np.uint8]:
        """Cells that a user writes at (x, y), with their hidden planes filled in."""
        return cells

    def grains(self, name: str) -> tuple[int, int]:
        """What a source of that material pours, on heads and on tails. The rule must be random."""
        raise ValueError(f"{self.name} takes no sources")

    # What files need

    @property
    def has_notation(self) -> bool:
        """Whether a pattern file can hold its worlds."""
        return True

    @property
    def attachment(self) -> str:
        """What such a file has to hold after its cells."""
        return ""

    @property
    def option(self) -> tuple[str, Any]:
        """The option of `load` that chooses it, and the value."""
        return "rule", self.name

    @property
    def definition(self) -> dict[str, Any]:
        """What a snapshot's header has to hold beside its name."""
        return {}

    @property
    def plain(self) -> Plain | None:
        """What it is without History, Super or Investigator, if it has one of those."""
        return None

    # What people need

    takes_patterns: ClassVar[bool] = True
    """Whether state 1 is alive, as it is in soups and in the library's patterns."""
    pace: ClassVar[int] = 20
    """The steps a second at which the viewer starts it."""
    sprayed: ClassVar[bool] = False
    """Whether it is drawn with a wide brush that paints while it is held, and not cell by cell."""

    def check_takes_patterns(self) -> None:
        if not self.takes_patterns:
            raise ValueError(f"soups and patterns are of live cells, and {self.family} has none")

    @property
    def poured_states(self) -> frozenset[int]:
        """Those that a brush puts only into empty cells."""
        return frozenset()

    @property
    def state_names(self) -> Mapping[int, str]:
        """Of all but 0, in the order in which to offer them."""
        many = len(self.states) > 2
        return {state: f"state {state}" if many else "alive" for state in self.states[1:]}

    @property
    def colours(self) -> Mapping[int, str | tuple[int, ...]]:
        """Its own default colours, if a fade from alive to dead does not suit its states."""
        return {}
