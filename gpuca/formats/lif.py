"""Life 1.05, which has blocks of rows, and Life 1.06, which has a cell a line."""

import re
from collections.abc import Iterator

import numpy as np

from gpuca.errors import TooLargeError
from gpuca.formats.pattern import Pattern
from gpuca.formats.text import MAX_LINES, Text, encoded, labelled, note_lines, notes_of

POINT = re.compile(r"(#P\s*)?([-+]?\d{1,18})[\s,]+([-+]?\d{1,18})")
MAX_CELLS = 1 << 24


def read_lif(text: Text) -> Pattern:
    xs: list[int] = []
    ys: list[int] = []
    comments, spec, x, y = [], text.rule(None, 1), 0, 0
    for number, line in text.lines():
        if point := POINT.fullmatch(line):
            x, y = int(point[2]), int(point[3])
            if not point[1]:
                xs.append(x)
                ys.append(y)
        elif re.fullmatch(r"[.*Oo]+", line):
            if len(xs) + len(line) - line.count(".") > MAX_CELLS:
                raise TooLargeError(f"this format can have at most {MAX_CELLS:,} cells")
            xs += [x + cell.start() for cell in re.finditer("[^.]", line)]
            ys += [y] * (len(xs) - len(ys))
            y += 1
        elif line.startswith("#R"):
            spec = text.rule(line[2:].strip(), number)
        elif line.startswith("#") and not line.startswith("#P "):
            if not re.match(r"#(Life|N$|P$)", line):
                comments.append(labelled(re.sub("^#([DCN] ?)?", "", line)))
        elif line:
            raise text.error(number, f"{line[:30]!r} is neither a row of . and *, nor an x and a y")
    return Pattern.from_points(xs, ys).placed(0, 0, spec=spec, notes=notes_of(comments))


def write_lif(pattern: Pattern) -> Iterator[bytes]:
    box, (ys, xs, lengths, _) = pattern.box, pattern.runs
    if lengths.sum() > MAX_LINES // 2 or max(map(abs, (*box[:2], box.right, box.bottom))) >= 10**18:
        raise TooLargeError("this pattern is too large or too far out for Life 1.06: use .rle")
    yield encoded(["#Life 1.06", *note_lines(pattern.notes, "#D Name: ", "#D Author: ", "#D ")])
    along = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    points = zip((xs.repeat(lengths) + along).tolist(), ys.repeat(lengths).tolist(), strict=True)
    yield encoded(f"{box.x + x} {box.y + y}" for x, y in points)
