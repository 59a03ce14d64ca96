"""LifeHistory: Life in seven states, which keep track of where it has been."""

from dataclasses import dataclass
from functools import cached_property

from gpuca.rules.kernel import Kernel
from gpuca.rules.moore import conways_kernel
from gpuca.rules.rule import Rule

COLOURS = "000000 46e646 1c2a80 e8f0ff e03030 ffe030 707070"
NAMES = "alive", "trace", "marked on", "marked off", "start", "boundary"


@dataclass(frozen=True)
class LifeHistory(Rule):
    family = "life_history"

    @property
    def colours(self) -> dict[int, str]:
        return dict(enumerate(COLOURS.split()))

    @property
    def name(self) -> str:
        return "LifeHistory"

    @property
    def states(self) -> tuple[int, ...]:
        return tuple(range(7))

    @property
    def state_names(self) -> dict[int, str]:
        return dict(enumerate(NAMES, 1))

    @cached_property
    def kernel(self) -> Kernel:
        """Life's own stage, which is faster for this rule than a traced one."""
        return conways_kernel({"STATES": "states_life_history.glsl"}, 30)


def parse_history(text: str) -> LifeHistory | None:
    return LifeHistory() if text.lower() in ("lifehistory", "b3/s23history") else None
