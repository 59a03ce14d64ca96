"""Moves a document through time, a frame's worth at once."""

import math
import time
from collections.abc import Callable

from gpuca.base.arguments import MAX_GENERATION
from gpuca.base.errors import MISTAKES
from gpuca.engines.hashlife import compiling
from gpuca.viewer.model.document import Document
from gpuca.viewer.model.numerals import as_power
from gpuca.viewer.model.pacing import BUSY_SECONDS, Pacing, Speed, busy_seconds
from gpuca.viewer.model.tools import Tools

PATIENCE = 0.5
"""Seconds with no new generation, after which the viewer says what it is waiting for."""


class Playback:
    def __init__(
        self, document: Document, tools: Tools, paused: bool, on_step: Callable[[], object]
    ) -> None:
        """`on_step` is called after steps that were played, and not after those of a rewind."""
        self._document, self._tools, self._on_step = document, tools, on_step
        self._pacing = Pacing(Speed(1 / document.world.dynamics.rule.pace), paused)
        self._owed = 0
        """Steps that were asked for by hand, and did not fit in their frame."""
        self._stalled: float | None = None
        """When steps were first asked for that have not come yet."""

    @property
    def pacing(self) -> Pacing:
        self._pacing.leaps = self._document.world.last_generation > MAX_GENERATION
        return self._pacing

    @property
    def is_behind(self) -> bool:
        return bool(self._owed) or not self._document.timeline.settled

    @property
    def waiting_for(self) -> str:
        """What holds up the next generation, if it is long in coming."""
        if self._stalled is None or not (self.is_behind or self.pacing.running):
            return ""
        if (seconds := time.monotonic() - self._stalled) < PATIENCE:
            return ""
        if compiling.seconds_to_load() == compiling.COMPILING:
            return f"Compiling HashLife, this once: {seconds:.0f} s"
        return f"Working on a long jump: {seconds:.0f} s"

    def tick(self, now: float, drawing: float = 0) -> int:
        """Takes the steps that are due, or goes on with a rewind. Returns how many were taken."""
        timeline, pacing, total = self._document.timeline, self.pacing, 0
        started = time.perf_counter()
        if pacing.running:
            self._owed = 0
        try:
            deadline = started + BUSY_SECONDS[1]
            while not timeline.settled and time.perf_counter() < deadline:
                self._document.revision += 1
                steps = pacing.portion(max(1, timeline.target.generation))
                total += self._timed(timeline.catch_up, steps, deadline, drawing)
            if total or not timeline.settled:
                return total
            if steps := pacing.steps_due(now) or pacing.portion(self._owed):
                seconds = busy_seconds(drawing) if pacing.leaps else 2 * BUSY_SECONDS[1]
                return self._played(self._timed(self._advance, steps, started + seconds, drawing))
        except MISTAKES:
            self.cancel()
            pacing.pause()
            raise
        self._stalled = None
        return 0

    def seconds_to_wait(self) -> float:
        """Until `tick` has something to do."""
        return 0 if self.is_behind else self.pacing.seconds_to_wait(time.monotonic())

    def _timed(
        self, work: Callable[[int, float], int], steps: int, deadline: float, drawing: float
    ) -> int:
        started = time.perf_counter()
        taken = work(steps, deadline)
        self._document.world.wait()
        self._stalled = None if taken else self._stalled or time.monotonic()
        if self.pacing.leaps:
            self.pacing.leapt(steps, taken, self._document.world.generation)
        elif taken:
            self.pacing.took(taken, time.perf_counter() - started, drawing)
        return taken

    def _advance(self, steps: int, deadline: float) -> int:
        document = self._document
        last = document.world.last_generation
        if not (left := last - document.timeline.target.generation):
            raise ValueError(f"generation {as_power(last)} is as far as this world can go")
        self._tools.pour()
        return document.advance(min(steps, left), deadline, self._tools.painting)

    def _played(self, steps: int) -> int:
        self._owed = max(0, self._owed - steps)
        if steps:
            self._on_step()
        return steps

    def step(self, steps: int = 1) -> None:
        """Those that do not fit in a frame are left to `tick`."""
        self.pacing.pause()
        taken = self._advance(self.pacing.portion(steps), time.perf_counter() + BUSY_SECONDS[1])
        self._owed += steps
        self._played(taken)

    def cancel(self) -> bool:
        """Gives up the steps that `step` has left. Returns whether there were any."""
        owed, self._owed = self._owed, 0
        return bool(owed)

    def travel(self, move: Callable[[Document], object]) -> None:
        if not self._document.timeline.has_room:
            raise ValueError(
                f"rewind and undo need {math.ceil(self._document.world.device_bytes / 2**20):,} "
                "MiB for this world, both free on the device and allowed by --history"
            )
        self.cancel()
        self.pacing.pause()
        self._tools.release()
        move(self._document)

    def seek(self, generation: int) -> None:
        self.travel(lambda document: document.seek(generation))
