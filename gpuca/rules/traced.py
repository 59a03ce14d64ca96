"""Rules that are traced from a numpy function."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from gpuca.rules.hensel import CENTRE
from gpuca.rules.kernel import Kernel
from gpuca.rules.moore import Moore
from gpuca.rules.rule import Rule
from gpuca.rules.traced_kernel import traced_kernel
from gpuca.tracing.stored import stored
from gpuca.tracing.trace import Source
from gpuca.tracing.wiring import Wiring


@dataclass(frozen=True)
class Traced(Rule):
    title: str
    wiring: Wiring
    names: tuple[str, ...] = ()
    palette: tuple[tuple[int, ...], ...] = ()
    """Each has an entry for every state, or is empty."""
    source: Source | None = field(default=None, compare=False)
    """None if the rule came from a file, which has the circuit alone."""

    family = "traced"

    @property
    def name(self) -> str:
        return self.title

    @property
    def states(self) -> tuple[int, ...]:
        return tuple(range(self.wiring.states))

    @cached_property
    def kernel(self) -> Kernel:
        like_life = self._as_moore()
        return like_life.kernel if like_life and like_life.counts else traced_kernel(self.wiring)

    @property
    def update(self) -> Wiring:
        return self.wiring

    def _as_moore(self) -> Moore | None:
        """Life's own kernel has circuits from a search, which beat any that tracing gives."""
        wiring = self.wiring
        if wiring.states > 2 or [*wiring.used] != ["cells"] or wiring.reach != (1, 1):
            return None
        blocks = np.arange(512) >> np.arange(8, -1, -1).reshape(3, 3, 1) & 1 == 1
        unused = (np.zeros((width or 0, 1), bool) for _, width in wiring.circuit.inputs[1:])
        lives = np.flatnonzero(wiring.circuit([blocks], *unused)[0][1, 1]).tolist()
        birth, survival = ({b & ~CENTRE for b in lives if b & CENTRE == on} for on in (0, CENTRE))
        return Moore(frozenset(birth), frozenset(survival))

    @property
    def random(self) -> bool:
        return bool(self.wiring.used.keys() & {"coins", "wins"})

    @property
    def placed(self) -> bool:
        return self.random or bool(self.wiring.used.keys() & {"x", "y"})

    @property
    def period(self) -> int | None:
        digits = 1 + max(self.wiring.used.get("generation", [-1]))
        return None if self.random or digits > 16 else 1 << digits

    @property
    def rows_only(self) -> bool:
        return self.wiring.rows_only

    @property
    def reach(self) -> int:
        return max(1, *self.wiring.reach)

    @property
    def isotropic(self) -> bool:
        return False

    @property
    def needs_bounds(self) -> bool:
        return self.wiring.stirs_empty_space

    @property
    def detached(self) -> Rule:
        return replace(self, source=None)

    @property
    def has_notation(self) -> bool:
        return False

    @property
    def option(self) -> tuple[str, Any]:
        return "rule", self

    @property
    def definition(self) -> dict[str, Any]:
        return {"traced": stored(self.wiring) | {"names": self.names, "colours": self.palette}}

    @property
    def state_names(self) -> Mapping[int, str]:
        return dict(enumerate(self.names[1:], 1)) or super().state_names

    @property
    def colours(self) -> Mapping[int, tuple[int, ...]]:
        return dict(enumerate(self.palette))
