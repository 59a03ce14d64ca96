"""Run-length encoded patterns, with Golly's extensions."""

import re
from collections.abc import Iterator

from gpuca.formats import runlength
from gpuca.formats.pattern import Pattern
from gpuca.formats.text import Text, decoded, default_corner, encoded, note_lines, notes_of

LETTERS = runlength.alphabet(b"pqrstuvwxy", {b"b": 0, b"oz": 1})
BLANKS = b" \t\n\f\v\x1a"
HEADER = re.compile(
    rb"\s*+x\s*=\s*(-?\d{1,18})\s*,?\s*y\s*=\s*(-?\d{1,18})[ \t,]*"
    rb"(?:rule[ \t]*=(?P<rule>.*)|[a-z]+ *=.*)?$",
    re.IGNORECASE | re.MULTILINE,
)
COMMENT = re.compile(rb"\s*+#(.*)")
COMMENT_OR_END = re.compile(rb"#(.*)|!")


def read_rle(text: Text) -> Pattern:
    data, start = text.data, 0
    found: dict[str, tuple[str, int]] = {}
    size, code, spans = (0, 0), [], []

    def comments() -> Iterator[tuple[str, str]]:
        nonlocal start, size
        while match := COMMENT.match(data, start) or HEADER.match(data, start):
            start = match.end()
            if match.re is HEADER:
                size = int(match[1]), int(match[2])
                if match["rule"] and match["rule"].strip():
                    found["rule"] = (
                        re.sub(r",\s*(\w+\s*=.*)?$", "", decoded(match["rule"]).strip()),
                        start,
                    )
                break
            line = decoded(match[1])
            if line.startswith("CXRLE"):
                found.update(
                    {key: (value, start) for key, value in re.findall(r"(Pos|Gen)=(\S*)", line)}
                )
            elif line.startswith("r "):
                found["rule"] = line[2:].strip(), start
            else:
                yield tagged(line)
        for match in COMMENT_OR_END.finditer(data, start) if b"#" in data[start:] else ():
            if match[1] is None:
                break
            spans.append((start, match.start()))
            start = match.end()
            yield tagged(decoded(match[1]))
        end = data.find(b"!", start)
        spans.append((start, len(data) if end < 0 else end))
        for prose in re.finditer(rb"\S.*", data[spans[-1][1] + 1 :]):
            line = decoded(prose[0])
            yield tagged(line[1:]) if line.startswith("#") else ("C", line)

    notes = notes_of(comments())
    lines = {key: (value, text.line_at(offset)) for key, (value, offset) in found.items()}
    spec = text.rule(*lines.get("rule", (None, 1)))
    corner = default_corner(spec, *size)
    if "Pos" in lines:
        if not (position := re.fullmatch(r"([-+]?\d{1,30}),([-+]?\d{1,30})", lines["Pos"][0])):
            raise text.error(lines["Pos"][1], "a position is written Pos=X,Y")
        corner = int(position[1]), int(position[2])
    generation = text.generation(*lines["Gen"]) if "Gen" in lines else 0

    code = [data[first:end].translate(None, BLANKS) for first, end in spans]
    if not any(code) and b"!" not in data[start:] and size != (0, 0):
        raise text.error(text.line_at(start), "the file ends after its header, with no cells")
    try:
        pattern = Pattern.from_runs(
            runlength.decode(b"".join(code), LETTERS, len(spec.rule.states))
        )
    except runlength.Unreadable as error:
        offset = offset_in(data, spans, error.offset)
        line, letter = text.line_at(offset), decoded(data[offset : offset + 4])[0]
        if error.state is not None:
            shown = letter if error.state <= 24 else error.state
            raise text.lacking_state(line, shown, error.state, spec) from None
        if letter.isdigit():
            raise text.error(line, "the pattern is cut off after a count") from None
        raise text.error(line, f"{letter!r} is not part of an RLE pattern") from None
    return pattern.placed(*corner, spec=spec, generation=generation, notes=notes)


def tagged(comment: str) -> tuple[str, str]:
    """A comment's kind and text, from what follows its #."""
    match = re.fullmatch(r"([NOCcD])(?:\s(.*))?", comment)
    return (match[1], match[2] or "") if match else ("C", comment.removeprefix(" "))


def offset_in(data: bytes, spans: list[tuple[int, int]], letters: int) -> int:
    """Where the code's letter of that number is in the file."""
    for first, end in spans:
        while first < end:
            step = max(1, min(letters, end - first))
            letters -= len(data[first : first + step].translate(None, BLANKS))
            if letters < 0:
                return first
            first += step
    return len(data) - 1


def write_rle(pattern: Pattern) -> Iterator[bytes]:
    box, spec = pattern.box, pattern.spec
    suffix = spec.grid.suffix(*spec.size) if spec.grid else ""
    yield encoded(
        [
            # Golly looks for this on the first line alone.
            f"#CXRLE Pos={box.x},{box.y}" + f" Gen={pattern.generation}" * (pattern.generation > 0),
            *note_lines(pattern.notes, "#N ", "#O ", "#C "),
            f"x = {box.width}, y = {box.height}, rule = {spec.rule.name}{suffix}",
        ]
    )
    yield from runlength.encode(pattern.runs, two_states=len(spec.rule.states) == 2)
    yield b"!\n"
