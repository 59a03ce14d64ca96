"""Drawings with a character for each cell: .cells, its many dialects, and dblife."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gpuca.formats.patterns import runlength
from gpuca.formats.patterns.metadata import Heading, labelled, note_lines
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.text import Text, default_corner
from gpuca.formats.text import encoded
from gpuca.rules.rule import Rule

DEAD = "._b-\N{MIDDLE DOT}\N{WHITE SQUARE}\N{WHITE CIRCLE}"
ALIVE = "Oo*XxA#@+10\N{BLACK SQUARE}\N{BLACK CIRCLE}"
MARKS = re.escape(DEAD + ALIVE)
USUAL = ".Oo*"
"""These may be mixed. Any other drawing has one mark for the living, and one for the dead."""
UNCLEAR_SPACE = "a space here may or may not be a cell: draw each dead cell as a dot"
UNEVEN = "this row is not indented like the others: draw each dead cell as a dot"

DBLIFE_MOVE = re.compile(r"(?:-?\d++[hjkl])*+@!")
DBLIFE_ROW = re.compile(r"(?:\d*+[.O])*+")
DBLIFE_LETTERS = runlength.alphabet(b"", {b"O": 1})

Rows = dict[int, str]
"""By the number of their line."""


def read_cells(text: Text) -> Pattern:
    heading = Heading(text)
    rows = rows_of(heading)
    spec, drawn = heading.spec(), "".join(rows.values())
    if text.data.lstrip().startswith(b"!") and "O" in drawn and re.search("[1-9]", drawn):
        pattern = read_dblife(text, rows, spec.rule)
    else:
        dead = dead_mark(text, rows)
        check_line_spacing(text, rows)
        pattern = points_in(
            spaces_as_cells(text, rows) if dead == " " else aligned(text, rows, dead), dead
        )
    corner = default_corner(spec, pattern.box.right, pattern.box.bottom)
    return pattern.placed(*corner, spec=spec, notes=heading.notes())


def rows_of(heading: Heading) -> Rows:
    """Takes in the comments, and returns the rest."""
    text = heading.text
    lines = dict(text.lines())
    # In a drawing that has nothing else for a live cell, # starts no comment.
    uncommented = (line for line in lines.values() if not line.lstrip().startswith(("#", "!")))
    hash_is_cell = not any(re.search(rf"[^#\s{re.escape(DEAD)}]", line) for line in uncommented)
    rows: Rows = {}
    started, drawn, parted = False, False, 0
    for number, line in lines.items():
        words = line.lstrip()
        if words.startswith("!"):
            kind, note = labelled(words[1:])
            heading.comment(kind, note, number)
            if drawn and (kind == "N" or rows.get(number - 1) == ""):
                parted = parted or number
            started = True
        elif words.startswith("#") and not hash_is_cell:
            heading.hash_line(words, number)
        elif not drawn and DBLIFE_MOVE.fullmatch(words):
            rows[number] = ""  # as Golly reads it
        elif words and parted:
            raise text.second_pattern(parted)
        elif words or drawn or started:
            rows[number], drawn = line, drawn or bool(words)
    return rows


def read_dblife(text: Text, rows: Rows, rule: Rule) -> Pattern:
    """A count may come before a cell: 4O is OOOO."""
    code = [""] * (max(rows) + 1)
    for number, row in rows.items():
        if not DBLIFE_ROW.fullmatch(row.lstrip()):
            raise text.error(number, "a row of dblife has . and O, and counts before them")
        code[number] = f"{row}$"
    lines = replace(text, data=encoded(code), first_line=0)
    return runlength.read(lines, DBLIFE_LETTERS, rule, "dblife")


def dead_mark(text: Text, rows: Rows) -> str:
    """A space, if the drawing has no other. Refuses marks that could be read in two ways."""
    drawn = "".join(rows.values())
    present = sorted((mark for mark in DEAD + ALIVE if mark in drawn), key=drawn.index)
    dead = next((mark for mark in present if mark in DEAD), " ")
    alive = next((mark for mark in present if mark in ALIVE), "O")
    allowed = USUAL if dead == "." and alive in USUAL else dead + alive
    stray = re.compile(rf"[^ \t{re.escape(allowed)}]")
    for number, row in rows.items():
        if found := stray.search(row):
            raise text.error(
                number,
                f"{found[0]!r} is not part of this drawing, which has {dead!r} and {alive!r}",
            )
    if dead not in ". " and alive not in drawn:
        raise text.error(text.last_line, "this drawing has no live cells")
    return dead


def check_line_spacing(text: Text, rows: Rows) -> None:
    filled = [number for number, row in rows.items() if row]
    if len(filled) > 2 and all(b - a == 2 and a + 1 in rows for a, b in pairwise(filled)):
        raise text.error(
            filled[0] + 1, "every other line is blank: delete them, or put a dot in each empty row"
        )


def aligned(text: Text, rows: Rows, dead: str) -> list[str]:
    """The rows without their margin, and without spaces that only keep cells apart."""
    filled = {number: row for number, row in rows.items() if row}
    cells = {number: row.lstrip() for number, row in filled.items()}
    gapped = [number for number, row in cells.items() if " " in row or "\t" in row]
    if gapped and any(row[1::2].strip() or re.search(r"\s", row[::2]) for row in cells.values()):
        raise text.error(gapped[0], UNCLEAR_SPACE)

    # A margin is harmless round a full rectangle, and a selection often misses its first line.
    margins = [(number, len(row) - len(cells[number])) for number, row in filled.items()]
    if margins[1:] and margins[0][1] == 0 and dead in "".join(list(cells.values())[1:]):
        del margins[0]
    if gapped or len(set(map(len, cells.values()))) > 1:
        for (_, above), (number, margin) in pairwise(margins):
            if margin != above:
                raise text.error(number, UNEVEN)
    return [cells.get(number, "")[:: 2 if gapped else 1] for number in rows]


def spaces_as_cells(text: Text, rows: Rows) -> list[str]:
    lines = textwrap.dedent("\n".join(rows.values())).split("\n")
    spread = not any(line[1::2].strip() for line in lines)
    for number, line in zip(rows, lines, strict=False):
        if "\t" in line or (spread and " " in line):
            raise text.error(number, UNCLEAR_SPACE)
    return lines


def points_in(rows: list[str], dead: str) -> Pattern:
    """Any letter but `dead` is alive."""
    letters = np.frombuffer("\n".join(rows).replace(dead, ".").encode("ascii", "replace"), np.uint8)
    starts = np.append(0, np.flatnonzero(letters == ord("\n")) + 1)
    live = (letters != ord(".")) & (letters != ord("\n"))
    edges = np.flatnonzero(np.diff(live, prepend=False, append=False))
    ys = np.searchsorted(starts, edges[::2], "right") - 1
    return Pattern.from_runs(
        [[ys, edges[::2] - starts[ys], edges[1::2] - edges[::2], np.ones_like(ys)]]
    )


def write_cells(pattern: Pattern) -> Iterator[bytes]:
    # Golly knows the format by a first line that starts with "!".
    notes = note_lines(pattern.notes, "!Name: ", "!Author: ", "!", implies_life=True)
    yield encoded(list(notes) or ["!"])
    letters = np.frombuffer(b".O", np.uint8)[pattern.to_numpy()]
    yield np.pad(letters, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
