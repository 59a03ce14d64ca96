"""The call that is being traced: what it has found so far, and where in the user's code it is."""

import linecache
import traceback
from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from gpuca.circuits.circuit import NONE, Wire, Wires

USERS = "__traced__"
"""Among the globals of the user's functions, while they are traced."""
NEIGHBOURS = "reach a cell's neighbours with np.roll or gpuca.convolve"


class Refusal(Exception):
    """Says what cannot be traced, and what to write instead."""

    def __init__(self, message: str, line: "Line | None" = None) -> None:
        """With no `line`, it is about the one that is running."""
        super().__init__(message)
        self.line = line


class Line(NamedTuple):
    file: str
    number: int

    def with_message(self, message: object) -> str:
        linecache.checkcache(self.file)  # it may have been edited, and run again
        code = linecache.getline(self.file, self.number).strip()
        shown = f"\n    {code}" if code else ""
        return f"{Path(self.file).name}, line {self.number}: {message}{shown}"


def users_line(frames: Iterable[tuple[FrameType, int]] | None = None) -> Line | None:
    """The first of those frames that is the user's. By default they go outwards from here."""
    for frame, number in frames or traceback.walk_stack(None):
        if USERS in frame.f_globals:
            return Line(frame.f_code.co_filename, number)
    return None


class Doubt(NamedTuple):
    """Something that must never happen to a cell, and that ranges alone do not rule out."""

    happens: Wire
    message: str
    line: Line | None


@dataclass
class Call:
    ndim: int
    coordinates: dict[str, Wires]
    doubts: list[Doubt] = field(default_factory=list)
    rows_only: bool = False

    def rule_out(self, happens: Wire, message: str, line: Line | None = None) -> None:
        if happens is not NONE:
            self.doubts.append(Doubt(happens, message, line or users_line()))


CALL: ContextVar[Call] = ContextVar("call")
