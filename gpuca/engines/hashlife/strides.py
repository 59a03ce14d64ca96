"""How far each jump goes.

A regular pattern jumps twice as far at hardly any more cost, so strides double. Others take twice
as long, and there a long jump keeps the generation from moving, and is lost if it is interrupted.
"""

from dataclasses import dataclass

QUICK, SLOW = 0.001, 0.2
"""Seconds a jump."""
PATIENCE = 4


@dataclass
class Strides:
    length: int = 64
    _seconds: float = 0
    """What a jump of half the length took."""
    _repeats: int = 0

    def took(self, steps: int, seconds: float) -> None:
        if steps < self.length:
            return
        self._repeats += 1
        if seconds < max(SLOW, 1.5 * self._seconds) or self._repeats >= PATIENCE:
            self.length *= 4 if seconds < QUICK else 2
            self._seconds, self._repeats = seconds, 0
