"""When the viewer takes its next steps, and how many."""

import math
from dataclasses import dataclass

from gpuca.base.arguments import MAX_HASHED_GENERATION
from gpuca.viewer.model.numerals import as_power

CATCH_UP_SECONDS = 0.04
"""After a slow frame the viewer makes up this much time, and forgets the rest."""
BUSY_SECONDS = 0.03, 0.12
"""The least and the most that a frame aims to spend on steps, which keeps input live."""
ROUND_STEPS, MOST_STEPS = 16, 1 << 16
LEAP_SHARE = 8
"""Past `MOST_STEPS`, a frame at max adds at most one in this many to the generation. So a pattern
that HashLife could take to the end of time in a second grows at a pace that can be watched."""


@dataclass(frozen=True)
class Speed:
    delay: float = 0
    """Seconds a step, or 0 to go by the frame."""
    per_frame: float = 1

    @property
    def rate(self) -> float:
        """Steps a second, at 60 frames a second."""
        return 1 / self.delay if self.delay else 60 * self.per_frame

    def __str__(self) -> str:
        if self.per_frame == math.inf:
            return "max"
        count, unit = (1 / self.delay, "second") if self.delay else (self.per_frame, "frame")
        amount = f"{round(count, 2):g}" if self.delay else as_power(int(count))
        return f"{amount} step{'s' * (count != 1)} a {unit}"


MAX = Speed(per_frame=math.inf)


def speeds_up_to(most: int) -> tuple[Speed, ...]:
    slow = (Speed(1 / rate) for rate in (1, 2, 5, 10, 20, 30))
    return *slow, *(Speed(per_frame=1 << power) for power in range(most.bit_length())), MAX


SPEEDS, LEAPING_SPEEDS = speeds_up_to(4096), speeds_up_to(MAX_HASHED_GENERATION)
SLIDER_LEAPS = speeds_up_to(1 << 40)


def busy_seconds(drawing: float) -> float:
    """A frame's steps get four times as long as drawing it takes."""
    return min(max(4 * drawing, BUSY_SECONDS[0]), BUSY_SECONDS[1])


@dataclass
class Pacing:
    speed: Speed
    paused: bool = False
    single_step: bool = False
    leaps: bool = False
    """Whether HashLife may take the steps. Their cost cannot then be foreseen, and the engine has
    to know how many are wanted. So it is asked for all, and stopped when the frame's time is up."""
    affordable: int = 1
    """How many steps fit in a frame, going by the last ones."""
    _last_step: float | None = None
    _before_max: Speed = SPEEDS[0]

    @property
    def running(self) -> bool:
        return not (self.paused or self.single_step)

    @property
    def stride(self) -> int:
        """The steps that a frame wants."""
        return self.affordable if self.speed == MAX else int(self.speed.per_frame)

    @property
    def _speeds(self) -> tuple[Speed, ...]:
        return LEAPING_SPEEDS if self.leaps else SPEEDS

    def toggle(self) -> None:
        self.paused, self.single_step = self.running, False

    def pause(self) -> None:
        self.paused |= self.running

    def choose(self, digit: int) -> None:
        """9 is no delay, and each digit down to 1 adds 100 ms. 0 is single-step mode."""
        self.single_step = digit == 0
        if digit:
            self.speed = Speed((9 - digit) / 10)

    def faster(self) -> None:
        self.speed = next((speed for speed in self._speeds if speed.rate > self.speed.rate), MAX)

    def slower(self) -> None:
        """From max, to about the speed that it had reached."""
        was = self.speed
        if was == MAX:
            was = Speed(per_frame=max(self.affordable, SPEEDS[-2].per_frame) + 1)
        below = [speed for speed in self._speeds if speed.rate < was.rate]
        self.speed = below[-1] if below else SPEEDS[0]

    def toggle_max(self) -> None:
        if self.speed == MAX:
            self.speed = self._before_max
        else:
            self._before_max, self.speed = self.speed, MAX

    def steps_due(self, now: float) -> int:
        delay = self.speed.delay
        if not self.running or self._last_step is None:
            self._last_step = now if self.running else None
            return 0
        if delay == 0:
            self._last_step = now
            return self.portion(self.stride)
        due = int((now - self._last_step) / delay)
        self._last_step += due * delay
        return self.portion(min(due, math.ceil(CATCH_UP_SECONDS / delay)))

    def portion(self, wanted: int) -> int:
        """How many of those steps to ask for now."""
        return wanted if self.leaps else min(wanted, self.affordable)

    def leapt(self, asked: int, taken: int, generation: int) -> None:
        """Learns from some steps of a world that leaps."""
        if taken < asked:
            self.affordable = max(1, min(self.affordable // 2, asked))
        else:
            fitting = min(4 * asked, max(MOST_STEPS, generation // LEAP_SHARE))
            self.affordable = 1 << fitting.bit_length() - 1

    def took(self, steps: int, seconds: float, drawing: float) -> None:
        """Learns from some steps of any other."""
        allowed = busy_seconds(drawing)
        if steps < self.affordable and seconds < allowed:
            return  # a short call is mostly overhead, and says little about a long one
        fitting = max(1, int(min(steps * allowed / max(seconds, 1e-6), 4 * steps, MOST_STEPS)))
        # Rounding a few up costs little: a deep pass is quicker than several shallow ones.
        self.affordable = fitting - fitting % ROUND_STEPS or 1 << (fitting - 1).bit_length()

    def seconds_to_wait(self, now: float) -> float:
        if not self.running:
            return math.inf
        return 0 if self._last_step is None else max(0, self._last_step + self.speed.delay - now)

    def __str__(self) -> str:
        if self.running:
            return str(self.speed)
        return "single step" if self.single_step else "paused"
