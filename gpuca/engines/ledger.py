"""Decides between the GPU and HashLife, from the time that each takes.

The GPU's pace can be foreseen from the pattern's area. HashLife's cannot, so it is given trials, in
which it does the run's real work. It starts with an allowance, and earns for each generation what
the GPU would have taken. When it has nothing left, the world goes back. What trials lose is held to
a small share of the run.
"""

from dataclasses import dataclass

SHARE = 0.06
FORESIGHT = 4.0
"""Seconds of the run to come that count towards the allowance, beside thrice those gone by."""
RISE = 1.3
"""Each trial has this much more than the one before, as HashLife may need long to get going."""
WINDOW = 0.02
"""The GPU's pace is taken from stretches of at least so many seconds."""
MOVE_SECONDS, MOVE_CELL_SECONDS = 5e-4, 2e-9
"""About what it takes to move a world there and back."""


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
    _seconds: float = 0
    _steps: int = 0

    def gpu_seconds(self, steps: int) -> float:
        cells = min(steps * (self.least_cells + self.area), 1 << 200)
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

    def _funds(self, steps: int) -> float:
        ahead = min(self.gpu_seconds(steps), FORESIGHT + 3 * self.spent)
        return SHARE * (self.spent + ahead) - self.lost

    def is_worth_a_trial(self, steps: int, loading: float) -> bool:
        """With that many steps to go, and HashLife that many seconds from being ready."""
        least = max(MOVE_SECONDS + MOVE_CELL_SECONDS * self.area, RISE * self.allowance)
        return self.spent + self.gpu_seconds(steps) >= 2 * loading and self._funds(steps) >= least

    def open_trial(self, steps: int) -> None:
        self.balance = self.allowance = max(MOVE_SECONDS, self._funds(steps))

    def has_lost(self, stride: int) -> bool:
        """Even if the jump that is under way, of that many steps, were to end now."""
        return self.balance is not None and self.balance + self.gpu_seconds(stride) < 0

    def close_trial(self, stride: int) -> None:
        self.lost += self.allowance + min(self.gpu_seconds(stride), self.allowance)
        self.balance = None
