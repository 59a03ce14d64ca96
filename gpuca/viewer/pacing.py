"""When the viewer takes its next steps."""

import math
from dataclasses import dataclass

CATCH_UP_SECONDS = 0.04
"""After a slow frame the viewer makes up this much time, and forgets the rest."""


@dataclass
class Pacing:
    delay: float
    """Seconds a step. 0 is a step a frame."""
    paused: bool = False
    single_step: bool = False
    last_step: float | None = None

    @property
    def running(self) -> bool:
        return not (self.paused or self.single_step)

    def toggle(self) -> None:
        self.paused, self.single_step = self.running, False

    def choose(self, digit: int) -> None:
        """9 is no delay, and each digit down to 1 adds 100 ms. 0 is single-step mode."""
        self.single_step = digit == 0
        if digit:
            self.delay = (9 - digit) / 10

    def steps_due(self, now: float) -> int:
        if not self.running or self.last_step is None:
            self.last_step = now if self.running else None
            return 0
        if self.delay == 0:
            self.last_step = now
            return 1
        due = int((now - self.last_step) / self.delay)
        self.last_step += due * self.delay
        return min(due, math.ceil(CATCH_UP_SECONDS / self.delay))

    def seconds_to_wait(self, now: float) -> float:
        if not self.running:
            return math.inf
        return 0 if self.last_step is None else max(0, self.last_step + self.delay - now)

    def __str__(self) -> str:
        if self.running:
            return f"{1000 * self.delay:.0f} ms a step"
        return "single step" if self.single_step else "paused"
