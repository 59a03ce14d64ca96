"""Turns Ctrl-C and SIGTERM into a request to stop, so that no file is cut off halfway."""

import signal
from typing import Self

from gpuca.cli.exits import Exit
from gpuca.gpu.team import Team

EXITS = {signal.SIGINT: Exit.INTERRUPTED, signal.SIGTERM: Exit.TERMINATED}


class Stopped(Exception):
    pass


class StopRequest:
    def __init__(self, team: Team) -> None:
        self._team = team
        self.exit: Exit | None = None

    def __enter__(self) -> Self:
        self._handlers = {number: signal.signal(number, self._note) for number in EXITS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _note(self, number: int, _frame: object) -> None:
        if self.exit is None:
            self.exit = EXITS[signal.Signals(number)]

    def check(self) -> None:
        """All ranks stop together, whichever of them had the signal."""
        for reason in filter(None, self._team.gather(self.exit)):
            self.exit = reason
            raise Stopped
