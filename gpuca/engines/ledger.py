"""Decides between the GPU and HashLife, from the time that each takes.

The GPU's pace can be foreseen from the pattern's area. HashLife's cannot, so it is given trials, in
which it does the run's real work. It starts with an allowance, and earns for each generation what
the GPU would have taken. When it has nothing left, the world goes back. What trials lose is held to
a small share of the run.
"""

import math
from dataclasses import dataclass

SHARE = 0.06
FORESIGHT = 4.0
"""Half the run to come counts towards the allowance, up to these seconds and thrice those past."""
RISE = 1.3
"""Each trial has this much more than the one before, as HashLife may need long to get going."""
WINDOW = 0.02
"""The GPU's pace is taken from stretches of at least so many seconds."""
MOVE_SECONDS, MOVE_CELL_SECONDS = 5e-4, 2e-9
"""About what it takes to move a world there and back."""
ENDLESS = 1 << 200
"""Cells. More would not fit a float."""


@dataclass
class Ledger:
    cell_seconds: float
    least_cells: int
    """A hopeful guess at the GPU's pace: a generation costs its own cells, and this many more."""
    area: int = 0
    slowness: float = 1
    """How many times longer the GPU has been seen to take."""
    spent: float = 0
    lost: float = 0
    allowance: float = 0
    balance: float | None = None
    """None but in a trial."""
    _moving: float = 0
    _seconds: float = 0
    _steps: int = 0

    def gpu_seconds(self, steps: int) -> float:
        cells = min(steps * (self.least_cells + self.area), ENDLESS)
        return self.slowness * self.cell_seconds * cells

    def enter(self, seconds: float, steps: int, on_gpu: bool) -> None:
        self.spent += seconds
        if self.balance is not None:
            most = max(self.allowance, SHARE * self.spent)
            self.balance = min(most, self.balance + self.gpu_seconds(steps) - seconds)
        elif on_gpu:
            self._seconds, self._steps = self._seconds + seconds, self._steps + steps
            if self._steps and self._seconds >= WINDOW:
                # A stretch in which a shader was compiled says little.
                self.slowness *= min(2, self._seconds / self.gpu_seconds(self._steps))
                self._seconds, self._steps = 0, 0

    @property
    def in_trial(self) -> bool:
        return self.balance is not None

    @property
    def is_barred(self) -> bool:
        return self.lost == math.inf

    def bar(self) -> None:
        """HashLife has not the memory for this world."""
        self.lost, self.balance = math.inf, None

    def _funds(self, steps: int) -> float:
        ahead = min(self.gpu_seconds(steps) / 2, FORESIGHT + 3 * self.spent)
        return SHARE * (self.spent + ahead) - self.lost

    def can_afford_trial(self, steps: int) -> bool:
        """With that many steps to go."""
        moving = max(self._moving, MOVE_SECONDS + MOVE_CELL_SECONDS * min(self.area, ENDLESS))
        return self._funds(steps) >= moving + RISE * self.allowance

    def can_wait(self, steps: int, seconds: float) -> bool:
        """For HashLife to be ready."""
        return self.spent + self.gpu_seconds(steps) >= 2 * seconds

    def open_trial(self, steps: int, moving: float) -> None:
        self._moving = moving
        self.balance = self.allowance = max(MOVE_SECONDS, self._funds(steps) - 2 * moving)

    def has_lost(self, stride: int) -> bool:
        """Even if the jump that is under way, of that many steps, were to end now."""
        return self.balance is not None and self.balance + self.gpu_seconds(stride) < 0

    def extend_trial(self) -> None:
        self.balance = self.allowance = 2 * self.allowance

    def close_trial(self, moving: float) -> None:
        self._moving += moving
        self.lost += self._moving + self.allowance - min(0, self.balance or 0)
        self.balance = None
