"""Run-length encoded patterns, with Golly's extensions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gpuca.base.geometry import Region, Size
from gpuca.formats.patterns import runlength
from gpuca.formats.patterns.metadata import (
    Heading,
    Setting,
    note_lines,
    rule_tagged,
    spec_of,
    tagged,
)
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.text import Text, default_corner, tidied
from gpuca.formats.text import decoded, encoded, plain
from gpuca.rules.families import spelled

LETTERS = runlength.alphabet(b"pqrstuvwxy", {b"b": 0, b"oz": 1})
ALL_ALIVE = runlength.alphabet(b"pqrstuvwxy", {b".boz": 1})
"""Shows how far the code reaches, with its dead cells."""

HEADER = r"(?i:(?:x|y|rule)[ \t]*+=|[a-z]++[ \t]*+=.{0,2000}?\b[xy][ \t]*+=)"
"""How a header starts, with its keys in any order."""
HEADER_BEFORE_CELLS = re.compile(r".{0,4000}?=\s*+[^\s=]++=*+\s++(?=[^=#$!]*+[$!])")
"""A web page or a chat may join all the lines into one."""
KEY = re.compile(r"(?<![a-z_])([a-z_]++\d*+)\s*+=(?!=)", re.IGNORECASE)
"""A MAP rule may end in ==."""
LINE = re.compile(rb"\S.*")
COMMENT_OR_END = re.compile(rb"#(?<!&#).*|!")


def read_rle(text: Text) -> Pattern:
    heading = Heading(text)
    code, tail = split_at_end(read_heading(heading), heading)
    # All that follows the ! is a comment. Golly ships files that keep a second pattern there.
    for prose in LINE.finditer(tail or b""):
        words = decoded(prose[0])
        heading.note(*tagged(words[1:]) if words.startswith("#") else ("C", words))
    if b"=" in code.data and (again := re.search(rf"(?m)^[ \t]*+{HEADER}".encode(), code.data)):
        raise text.second_pattern(code.line_at(again.start()))

    spec, size = heading.spec(), size_in(heading)
    pattern = runlength.read(code, LETTERS, spec.rule, "an RLE pattern")
    check_row_ends(code, size, pattern.box, ended=tail is not None)
    if tail is None:
        check_whole(code, size, pattern.box, text)
    corner = position_in(heading) or default_corner(spec, *size)
    return pattern.placed(
        *corner, spec=spec, generation=heading.generation(), notes=heading.notes()
    )


def read_heading(heading: Heading) -> Text:
    """Takes in the comments and the header, and returns the rest."""
    text = heading.text
    number, start = text.first_line, 0
    for match in LINE.finditer(text.data):
        number += text.data.count(b"\n", start, match.start())
        start, line = match.start(), tidied(decoded(match[0])).lstrip()
        if line.startswith("#"):
            read_comment(heading, line, number)
        elif line.startswith("[[") and line.endswith("]]"):  # a script for LifeViewer
            heading.note("C", line)
        elif re.match(HEADER, line):
            joined = HEADER_BEFORE_CELLS.match(line)
            read_header(heading, joined[0] if joined else line, number)
            if joined:
                cells = encoded([line[joined.end() :]]) + text.data[match.end() + 1 :]
                return replace(text, data=cells, first_line=number)
        elif line:
            return replace(text, data=text.data[start:], first_line=number)
        else:
            heading.count(line)
    return replace(text, data=b"", first_line=number)


def read_comment(heading: Heading, line: str, number: int) -> None:
    named = rule_tagged(line)
    if line.startswith("#CXRLE"):
        heading.count(line)
        for key, value in fields_of(plain(line)):
            if key in ("pos", "gen"):
                heading.set(key, value, number)
    elif named and line.startswith("#r"):
        heading.name_rule(named, number)
    else:
        heading.comment(*tagged(line[1:]), number)
        # In RLE, #R is properly XLife's place for the pattern, which Golly ignores.
        if named and not re.fullmatch(r"[-+]?\d++[\s,]++[-+]?\d++", named):
            heading.remarked_rules.append(Setting(named, number))


def read_header(heading: Heading, line: str, number: int) -> None:
    heading.count(line)
    header, *remark = re.split(r"\s(?=#)", line, maxsplit=1)
    for key, value in fields_of(header):
        if key == "rule":
            heading.name_rule(value, number)
        elif key in ("x", "y"):
            heading.set(key, value, number)
        elif key.startswith("rul") or ("/" in value and spec_of(value)):
            raise heading.text.error(number, f"{key!r:.30} is no key: write rule = {value:.60}")
    if remark:
        read_comment(heading, remark[0], number)


def fields_of(line: str) -> Iterator[tuple[str, str]]:
    """Each key, in lower case, with its value."""
    _, *parts = KEY.split(line)
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        yield key.lower(), value.strip(" \t,;")


def size_in(heading: Heading) -> Size:
    sides = [heading.settings[key] for key in "xy" if key in heading.settings]
    for value, line in sides:
        if len(sides) == 1 or not re.fullmatch(r"-?\d{1,18}", value):
            raise heading.text.error(line, "a header is written x = 3, y = 3, rule = B3/S23")
    return (int(sides[0].value), int(sides[1].value)) if sides else (0, 0)


def position_in(heading: Heading) -> tuple[int, int] | None:
    if "pos" not in heading.settings:
        return None
    value, line = heading.settings["pos"]
    if not (position := re.fullmatch(r"([-+]?\d{1,186}) *+, *+([-+]?\d{1,186})", value)):
        raise heading.text.error(line, "a position is written Pos=X,Y")
    return int(position[1]), int(position[2])


def split_at_end(body: Text, heading: Heading) -> tuple[Text, bytes | None]:
    """The code without its comments, and what follows its !, if it has one."""
    data, parts, start, number = body.data, [], 0, body.first_line
    for match in COMMENT_OR_END.finditer(data) if b"#" in data else ():
        if match[0] == b"!":
            break
        parts.append(data[start : match.start()])
        start, number = match.end(), number + parts[-1].count(b"\n")
        read_comment(heading, decoded(match[0]), number)
    last, end, tail = data[start:].partition(b"!")
    code = b"".join([*parts, last])
    if not code.isascii() or b"&" in code:
        code = encoded([plain(decoded(code))])
    if not end:
        return replace(body, data=code), None
    # Some programs write the count of a last, empty run.
    return replace(body, data=code.rstrip(b"0123456789" + runlength.BLANKS)), tail


def check_row_ends(code: Text, size: Size, box: Region, ended: bool) -> None:
    """A drawing reads as one long row, and so does code whose $ a shell or Markdown took."""
    if b"$" in code.data:
        return
    if size == (0, 0):
        lost = b"\n" in code.data.strip() and not (ended and re.search(rb"\d", code.data))
    else:
        lost = size[1] > 1 and box.right > size[0]
    if lost:
        raise code.error(
            code.first_line,
            "this is neither a drawing alone, nor RLE with a $ between its rows",
        )


def check_whole(code: Text, size: Size, box: Region, text: Text) -> None:
    """With no ! to show where it ends, the code must reach as far as its header says."""

    def falls_short(reach: Region) -> bool:
        return reach.right < size[0] or reach.bottom < size[1]

    if not code.data.strip() and size != (0, 0):
        raise text.error(text.last_line, "the file is cut off after its header, with no cells")
    if falls_short(box) and falls_short(
        Pattern.from_runs(runlength.decode(code.data, ALL_ALIVE, 256)).box
    ):
        raise text.error(
            text.last_line,
            f"the pattern is cut off before it fills the {size[0]}x{size[1]} cells of its header: "
            "copy it again, or end it with ! if it is whole",
        )


def write_rle(pattern: Pattern) -> Iterator[bytes]:
    box, spec = pattern.box, pattern.spec
    yield encoded(
        [
            # Golly looks for this on the first line alone.
            f"#CXRLE Pos={box.x},{box.y}" + f" Gen={pattern.generation}" * (pattern.generation > 0),
            *note_lines(pattern.notes, "#N ", "#O ", "#C "),
            f"x = {box.width}, y = {box.height}, rule = {spelled(spec)}",
        ]
    )
    yield from runlength.encode(pattern.runs, two_states=len(spec.rule.states) == 2)
    yield b"!\n"
    yield encoded([spec.rule.attachment] * bool(spec.rule.attachment))
