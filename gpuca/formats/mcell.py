"""MCell's .mcl patterns."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from gpuca.formats import runlength
from gpuca.formats.pattern import Pattern
from gpuca.formats.text import Text, notes_of
from gpuca.rules.grids import Grid, top_left

LETTERS = runlength.alphabet(b"abcdefghij", {})
KEYWORDS = ("GAME", "RULE", "GOLLY", "BOARD", "WRAP")


def read_mcell(text: Text) -> Pattern:
    settings: dict[str, tuple[str, int]] = {}
    comments, code, numbers = [], [], []
    for number, line in text.lines():
        keyword, value = [*line.split(None, 1), "", ""][:2]
        if line and not line.startswith("#"):
            raise text.error(number, "every line of an MCell file starts with #")
        if keyword == "#L":
            code.append("".join(value.split()).encode("ascii", "replace"))
            numbers.append(number)
        elif keyword == "#D":
            comments.append(("C", value))
        elif keyword[1:] in KEYWORDS:
            settings.setdefault(keyword[1:], (value, number))

    spec = text.rule(*settings.get("GOLLY") or settings.get("RULE") or (None, 1))
    board, line_number = settings.get("BOARD", ("0x0", 1))
    if not (sides := re.fullmatch(r"(\d{1,10})\s*x\s*(\d{1,10})", board, re.IGNORECASE)):
        raise text.error(line_number, "a board is written as in #BOARD 100x80")
    size = int(sides[1]), int(sides[2])
    if all(size) and spec.grid is None:
        wraps = settings.get("WRAP", ("0", 1))[0] != "0"
        spec = replace(spec, grid=Grid("T" if wraps else "P"), size=size)

    # MCell colours live cells by their age, and saves those colours as states.
    ageless = len(spec.rule.states) == 2
    try:
        decoded = runlength.decode(
            b"".join(code), LETTERS, 256 if ageless else len(spec.rule.states)
        )
        pattern = Pattern.from_runs(decoded)
    except runlength.Unreadable as error:
        number = numbers[bisect_right(list(accumulate(map(len, code))), error.offset)]
        if error.state is not None:
            raise text.lacking_state(number, error.state, error.state, spec) from None
        raise text.error(number, "these are not MCell's letters for cells") from None
    if ageless:
        pattern.runs[3] = 1

    x, y = top_left(spec.size)
    if all(spec.size):
        x += max(0, (spec.size[0] + 1 - pattern.box.width) // 2)
        y += max(0, (spec.size[1] + 1 - pattern.box.height) // 2)
    return pattern.placed(x, y, spec=spec, notes=notes_of(comments))
