"""What the readers and writers of pattern files share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from gpuca.arguments import MAX_GENERATION
from gpuca.errors import FileFormatError, TooLargeError
from gpuca.formats.pattern import Notes
from gpuca.rules.families import RuleSpec, parse_rule
from gpuca.rules.grids import top_left

MAX_BYTES = 1 << 28
MAX_LINES = 1 << 23
"""For the formats that are read a line at a time."""
MAX_NOTES = 1 << 21


@dataclass
class Text:
    """A file's content, with line feeds for line ends."""

    data: bytes
    name: str
    override: RuleSpec | None = None
    """The user's rule, which replaces the file's."""

    def error(self, line: int, cause: object) -> FileFormatError:
        return FileFormatError(f"{self.name}, line {line}: {cause}")

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def lines(self) -> Iterator[tuple[int, str]]:
        if self.data.count(b"\n") > MAX_LINES:
            raise TooLargeError(f"this format can have at most {MAX_LINES:,} lines")
        return enumerate(map(str.strip, decoded(self.data).split("\n")), 1)

    def rule(self, named: str | None, line: int) -> RuleSpec:
        """The rule to run, given the one that the file names. Its grid outlives an override."""
        try:
            if self.override is None:
                return parse_rule(named or "Life")
            suffix = (named or "").partition(":")[2]
            if self.override.grid or not suffix:
                return self.override
            return replace(parse_rule(f"Life:{suffix}"), rule=self.override.rule)
        except ValueError as error:
            raise self.error(line, error) from None

    def generation(self, digits: str, line: int) -> int:
        if (
            not re.fullmatch(r"\d{1,20}", digits := digits.replace(",", ""))
            or int(digits) > MAX_GENERATION
        ):
            raise self.error(line, f"the generation must be from 0 to {MAX_GENERATION}")
        return int(digits)

    def lacking_state(
        self, line: int, shown: object, state: int, spec: RuleSpec
    ) -> FileFormatError:
        rule = spec.rule
        return self.error(
            line,
            f"state {shown} needs a rule with {state + 1} states, "
            f"and {rule.name} has {len(rule.states)}",
        )


def decoded(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the trip, and are written back as they were."""
    return data.decode("utf-8", "surrogateescape")


def encoded(lines: Iterable[str]) -> bytes:
    return "".join(f"{line.rstrip()}\n" for line in lines).encode("utf-8", "surrogateescape")


def default_corner(spec: RuleSpec, width: int, height: int) -> tuple[int, int]:
    """Where Golly puts a pattern that gives its size, but no position."""
    if not any(spec.size):
        return 0, 0
    fits = all(
        0 < side <= (room or side) for side, room in zip((width, height), spec.size, strict=True)
    )
    return top_left((width, height) if fits else spec.size)


def notes_of(lines: Iterable[tuple[str, str]]) -> Notes:
    """From pairs of a kind and a text: N is a name, O an author, and anything else a comment."""
    name, author, comments, length = "", "", [], 0
    for kind, text in lines:
        if (length := length + len(text) + 8) > MAX_NOTES:
            raise TooLargeError(f"a pattern can have at most {MAX_NOTES:,} bytes of comments")
        if kind == "N" and not name:
            name = text.strip()
        elif kind == "O" and not author:
            author = text.strip()
        else:
            comments.append(text.rstrip())
    return Notes(name, author, tuple(comments))


def labelled(comment: str) -> tuple[str, str]:
    """For `notes_of`, from a comment such as `Name: Glider`."""
    match = re.match(r"\s*(?:(name)|author):(.*)", comment, re.IGNORECASE)
    return ("N" if match[1] else "O", match[2]) if match else ("C", comment)


def note_lines(notes: Notes, name: str, author: str, comment: str) -> Iterator[str]:
    """Each line behind its prefix, so that no text can pass for cells or a rule."""
    texts = [(name, notes.name), (author, notes.author)]
    for prefix, text in [
        *(pair for pair in texts if pair[1]),
        *((comment, c) for c in notes.comments),
    ]:
        for line in re.split(r"\r\n?|\n", text):
            yield prefix + line
