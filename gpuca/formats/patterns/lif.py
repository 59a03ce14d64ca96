"""Life 1.05, which has blocks of rows, and Life 1.06, which has a cell a line."""

import re
from collections.abc import Iterator

from gpuca.base.errors import TooLargeError
from gpuca.formats.patterns.cells import UNEVEN
from gpuca.formats.patterns.matrix import TWO_COLUMNS
from gpuca.formats.patterns.metadata import Heading, note_lines
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.text import MAX_CELLS, MAX_LINES, Text
from gpuca.formats.text import encoded, plain
from gpuca.quadtrees.runs import through

VERSION = r"(?i:#\s*+Life\s*+1\.0)"
POINT = re.compile(r"([-+]?\d{1,18})[\s,]++([-+]?\d{1,18})")
BLOCK = re.compile(r"#P(?![A-Za-z])(.*)")
ROW = re.compile(r"[.*Oo]++")
XLIFE_ONLY = re.compile(r"#[BIU]\s")
"""A named block, an included file, and a table of rules."""


def read_lif(text: Text) -> Pattern:
    heading = Heading(text)
    xs: list[int] = []
    ys: list[int] = []
    x = y = listed_at = drawn_at = block_at = 0  # the last three are lines, and 0 is none
    margins: set[int] = set()
    declared = False
    for number, indented in text.lines():
        line = indented.lstrip()
        if point := POINT.fullmatch(line):
            xs.append(int(point[1]))
            ys.append(int(point[2]))
            listed_at = listed_at or number
        elif ROW.fullmatch(line):
            if len(xs) + len(line) - line.count(".") > MAX_CELLS:
                raise TooLargeError(f"this format can have at most {MAX_CELLS:,} cells")
            margins.add(len(indented) - len(line))
            if len(margins) > 1:
                raise text.error(number, UNEVEN)
            xs += [x + cell.start() for cell in re.finditer("[^.]", line)]
            ys += [y] * (len(xs) - len(ys))
            y, drawn_at = y + 1, number
        elif block := BLOCK.match(line):
            if point := POINT.fullmatch(plain(block[1]).strip()):
                x, y = int(point[1]), int(point[2])
            elif block[1]:
                raise text.error(number, "a block's place is written as in #P -1 4")
            block_at, margins = number, set()
        elif re.match(VERSION, line):
            if xs:
                raise text.second_pattern(number)
            declared = True
        elif XLIFE_ONLY.match(line):
            raise text.error(number, f"XLife's {line[:2]} is not supported: save it as RLE")
        elif line.startswith("#"):
            heading.hash_line(line, number)
        elif line:
            raise text.error(number, f"{line[:30]!r} is neither a row of . and *, nor an x and a y")

    spec = heading.spec()
    if listed_at and (drawn_at or (block_at and (x, y) != (0, 0))):
        raise text.error(
            listed_at, "a pair of numbers amid rows or blocks: put #P before it, or delete it"
        )
    if listed_at and not declared and set(xs + ys) <= set(spec.rule.states):
        raise text.error(listed_at, TWO_COLUMNS)
    if drawn_at and block_at > drawn_at:
        raise text.error(block_at, "the pattern is cut off: this block has no rows")
    return Pattern.from_points(xs, ys).placed(0, 0, spec=spec, notes=heading.notes())


def write_lif(pattern: Pattern) -> Iterator[bytes]:
    box = pattern.box
    furthest = max(map(abs, (*box[:2], box.right, box.bottom)))
    if pattern.population > MAX_LINES // 2 or furthest >= 10**18:
        raise TooLargeError("this pattern is too large or too far out for Life 1.06: use .rle")
    ys, xs, lengths, _ = pattern.runs
    notes = note_lines(pattern.notes, "#D Name: ", "#D Author: ", "#D ", implies_life=True)
    yield encoded(["#Life 1.06", *notes])
    points = zip(through(xs, lengths).tolist(), ys.repeat(lengths).tolist(), strict=True)
    yield encoded(f"{box.x + x} {box.y + y}" for x, y in points)
