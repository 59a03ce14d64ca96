"""The cells of a sand world, and the sources that pour them."""

from dataclasses import dataclass

from gpuca.arguments import real_number, whole_number
from gpuca.rules.rule import Kernel, Rule

EMPTY, BROWN, WALL, YELLOW, WHITE = 0, 6, 7, 14, 15
GRAINS = (BROWN, YELLOW, WHITE)

RATE_UNIT = 1 << 16
"""Rates count in 65,536ths of a grain, so that whole numbers decide when one is due."""
MAX_SOURCE_ROWS = 4
REACH = 1 << 22


@dataclass(frozen=True)
class ClassicSand(Rule):
    family = "sand"
    in_blocks = True

    @property
    def name(self) -> str:
        return "sand"

    @property
    def states(self) -> tuple[int, ...]:
        return EMPTY, BROWN, WALL, YELLOW, WHITE

    @property
    def kernel(self) -> Kernel:
        files = ("RULE", "margolus.glsl"), ("BLOCK_RULE", "sand.glsl")
        defines = *files, ("RANDOM_BLOCKS", 1), ("PRESENCE_PLANE", 1)
        return Kernel(defines, gates=30, outside=WALL, random=True)


@dataclass(frozen=True)
class Source:
    """Drops `rate` grains into `row` before each step t, where the cells are empty.

    Each lands on one of `spread` cells round int(centre + sweep * sin(t / sweep_steps)).
    `odds` weighs brown, yellow and white.
    """

    row: int
    centre: float
    sweep: float = 0.0
    spread: int = 1
    rate: float = 1.0
    odds: tuple[int, int, int] = (1, 2, 1)
    sweep_steps: float = 120.0

    def __post_init__(self) -> None:
        if not isinstance(self.odds, tuple | list) or len(self.odds) != 3 or not any(self.odds):
            raise ValueError(f"odds must be weights for brown, yellow and white, not {self.odds!r}")
        checked = {
            "row": whole_number("row", self.row),
            "centre": real_number("centre", self.centre, -REACH, REACH),
            "sweep": real_number("sweep", self.sweep, -REACH, REACH),
            "spread": whole_number("spread", self.spread, 1, REACH),
            "rate": real_number("rate", self.rate, 0, REACH),
            "odds": tuple(whole_number("each of the odds", odd, 0, 10**6) for odd in self.odds),
            "sweep_steps": real_number("sweep_steps", self.sweep_steps, 1e-3, 1e15),
        }
        for field, value in checked.items():
            object.__setattr__(self, field, value)

    @property
    def rate_units(self) -> int:
        return round(self.rate * RATE_UNIT)
