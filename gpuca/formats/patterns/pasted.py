"""Finds the one pattern in a post, an e-mail or a web page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from gpuca.base.errors import TooLargeError
from gpuca.formats.patterns.metadata import rule_remarked
from gpuca.formats.patterns.recognition import SIGNATURE, SIGNED, reader_for
from gpuca.formats.patterns.text import Text
from gpuca.formats.text import decoded, encoded, plain

MAX_BYTES, MAX_BLOCKS = 1 << 22, 10_000
"""Any longer text must start with its pattern."""

QUOTE_MARKS = re.compile(r"^(?:[ \t]*+>)++|\[/?quote\b[^][\n]*+\]", re.MULTILINE)
BLOCK = re.compile(
    r"""  ^[ \t]*+[#!].*                                     # a comment opens no block
        | (?P<fence>```|~~~)[`~]*+ (?:[ \t]*+[\w+-]*+[ \t]*+$)?
          (?P<markdown>(?s:.*?)) (?:(?P=fence)[`~]*+|\Z)
        | `(?P<inline>[^`\n]*!|x[spq]\d++_\w++)`
        | \[code(?:=[^][\n]*+)?\] (?P<bbcode>(?s:.*?)) (?:\[/code\]|\Z)
        | <(?P<tag>pre|code|textarea)\b[^<>]*+> (?P<html>(?s:.*?)) (?:</(?P=tag)>|\Z)
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
SIGNED_LINE = re.compile(rf"^[ \t]*+{SIGNATURE}", re.MULTILINE)
LINE_OF_RLE = re.compile(
    r"^[ \t]*+(?=[^$\n]*+\$)(?=[\d.$]*+[A-Xbo-z])[\d.$A-Xbo-z]++!?[ \t]*+$", re.MULTILINE
)
END_OF_RLE = re.compile(r"^[^#!\n]*+!", re.MULTILINE)
MORE_THAN_A_WORD = re.compile(r"\n|\w!|^x[spq]\d")
"""A page that sets a lone * or 1 as code means no pattern by it."""
PLAIN_PROSE = re.compile(r"\s*+(?:$|#|\[\[.*\]\]\s*+$|(?!.*(?:[=$/]|\d[bo]|(?i:rule))).*[ac-n])")
"""A line that cannot be a damaged header, or damaged RLE."""


def unwrapped(text: Text) -> Text:
    """The pattern's part of the text. Its lines keep their numbers."""
    if len(text.data) > MAX_BYTES or reader_for(text.data, SIGNED):
        return text
    quoted = plain(decoded(text.data))
    whole = QUOTE_MARKS.sub("", quoted)
    patterns = (
        (start, words, offset)
        for start, words, is_block in passages(whole)
        for offset in pattern_starts(words, is_block)
    )
    start, words, _ = next(patterns, (0, whole, 0))
    for other, between, offset in patterns:
        line = text.first_line + whole.count("\n", 0, other) + between.count("\n", 0, offset)
        raise text.second_pattern(line)

    above = whole[:start].split("\n")[:-1]
    lines = [*(f"#C {line}" if rule_remarked(line) else "" for line in above), *commented(words)]
    return text if "\n".join(lines) == quoted else replace(text, data=encoded(lines))


def passages(whole: str) -> Iterator[tuple[int, str, bool]]:
    """The code blocks and what lies between them: where each starts, and whether it is a block."""
    blocks = (match for match in BLOCK.finditer(whole) if match.lastgroup)
    start = 0
    for count, block in enumerate(blocks):
        if count == MAX_BLOCKS:
            raise TooLargeError(f"a text can have at most {MAX_BLOCKS:,} blocks of code")
        kind = str(block.lastgroup)
        yield start, whole[start : block.start()], False
        yield block.start(kind), untagged(block[kind]) if kind == "html" else block[kind], True
        start = block.end()
    yield start, whole[start:], False


def untagged(html: str) -> str:
    return re.sub(r"<[^<>\n]*+>", "", re.sub(r"(?i)<br ?/?>\n?", "\n", html))


def pattern_starts(words: str, is_block: bool) -> Iterator[int]:
    """A drawing or a matrix needs a block to itself, since nothing else marks its edges."""
    signed, code = SIGNED_LINE.search(words), LINE_OF_RLE.search(words)
    if first := min(filter(None, [signed, code]), key=re.Match.start, default=None):
        yield first.start()
        end = END_OF_RLE.search(words, first.start())
        rest = end.end() if end else len(words)
        if signed and signed is not first:
            yield signed.start()
        elif again := SIGNED_LINE.search(words, rest) or LINE_OF_RLE.search(words, rest):
            yield again.start()
    elif is_block and MORE_THAN_A_WORD.search(words.strip()) and reader_for(encoded([words])):
        yield 0


def commented(words: str) -> list[str]:
    """The lines, with the prose above the pattern turned into comments."""
    lines = words.split("\n")
    if signed := SIGNED_LINE.search(words):
        prose = lines[: words.count("\n", 0, signed.start())]
    else:
        prose = list(takewhile(PLAIN_PROSE.match, lines)) if LINE_OF_RLE.search(words) else []
    comments = [line if line.lstrip()[:1] in "#" else f"#C {line}" for line in prose]
    return comments + lines[len(prose) :]
