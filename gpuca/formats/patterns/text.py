"""The text of a pattern file: its lines, and complaints that name one of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gpuca.base.errors import FileFormatError, TooLargeError
from gpuca.formats.tabled.shelves import Shelf
from gpuca.formats.text import INVISIBLE, decoded, plain
from gpuca.rules.families import RuleSpec
from gpuca.rules.grids import top_left
from gpuca.rules.rule import Rule

MAX_BYTES = 1 << 28
MAX_LINES = 1 << 23
"""For the formats that are read a line at a time."""
MAX_CELLS = 1 << 24
"""For the formats that are read a cell at a time."""

COMMENT = re.compile(rf"(?:\s|{INVISIBLE.pattern})*+([#!].*)")


@dataclass(frozen=True)
class Text:
    """A file's content or a part of it, with line feeds for line ends."""

    data: bytes
    name: str
    override: RuleSpec | None = None
    """The user's rule, which replaces the file's."""
    shelves: tuple[Shelf, ...] = ()
    """Where its own rule files may be."""
    first_line: int = 1

    def error(self, line: int, cause: object) -> FileFormatError:
        return FileFormatError(f"{self.name}, line {line}: {cause}")

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + self.first_line

    @property
    def last_line(self) -> int:
        """The last that is not blank."""
        return self.line_at(len(self.data.rstrip()))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each with its number, and `tidied`."""
        if self.data.count(b"\n") > MAX_LINES:
            raise TooLargeError(f"this format can have at most {MAX_LINES:,} lines")
        return enumerate(map(tidied, decoded(self.data).split("\n")), self.first_line)

    def second_pattern(self, line: int) -> FileFormatError:
        return self.error(line, "a second pattern starts here: keep only one of them")

    def lacking_state(self, line: int, shown: object, state: int, rule: Rule) -> FileFormatError:
        return self.error(
            line,
            f"state {shown} needs a rule with {state + 1} states, "
            f"and {rule.name} has {len(rule.states)}",
        )


def tidied(line: str) -> str:
    """A comment stays as its author wrote it, and any other line is made `plain`."""
    if not line.isascii() or "&" in line:
        line = comment[1] if (comment := COMMENT.match(line)) else plain(line)
    return line.rstrip()


def default_corner(spec: RuleSpec, width: int, height: int) -> tuple[int, int]:
    """Where Golly puts a pattern that gives its size, but no position."""
    if not any(spec.size):
        return 0, 0
    fits = all(
        0 < side <= (room or side) for side, room in zip((width, height), spec.size, strict=True)
    )
    return top_left((width, height) if fits else spec.size)
