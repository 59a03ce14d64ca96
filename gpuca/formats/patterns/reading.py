"""Reads a pattern in whichever format its content shows."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from typing import IO

from gpuca.base.errors import FileFormatError, TooLargeError, too_large_for
from gpuca.formats.patterns.attachments import detached
from gpuca.formats.patterns.pasted import unwrapped
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.recognition import reader_for
from gpuca.formats.patterns.text import MAX_BYTES, Text
from gpuca.formats.tabled.shelves import Shelf
from gpuca.formats.text import with_line_feeds
from gpuca.rules.families import RuleSpec


def read_pattern(
    file: IO[bytes], name: str, override: RuleSpec | None = None, shelves: Sequence[Shelf] = ()
) -> Pattern:
    """`name` is for messages, `override` replaces the file's rule, and `shelves` may hold that."""
    with too_large_for(name):
        data, attachments = detached(with_line_feeds(content_of(file, name)), name)
        text = Text(data, name, override, (attachments, *shelves))
        if b"\0" in text.data[:1024]:
            raise text.error(1, "this is binary or UTF-16: save the pattern as UTF-8 text")
        text = unwrapped(text)
        if reader := reader_for(text.data):
            return reader(text)
    if attachments.files and not text.data.strip():
        raise FileFormatError(f"{name} is a rule with no pattern: give it as the rule of one")
    raise unknown(text)


def unknown(text: Text) -> FileFormatError:
    first = re.search(rb"(?m)^[ \t]*+[^#\s]", text.data)
    if first is None:
        cause = "has only comments, and no cells" if text.data.strip() else "is empty"
        return text.error(text.last_line, f"the file {cause}")
    cause = (
        "a web page: download the pattern itself"
        if first[0].endswith(b"<")
        else "no known pattern format: keep only the pattern, or give it an RLE header"
    )
    return text.error(text.line_at(first.start()), f"this is {cause}")


def content_of(file: IO[bytes], name: str) -> bytes:
    data = file.read(MAX_BYTES + 1)
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise FileFormatError(f"{name} is a damaged gzip file ({error})") from None
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"a pattern file can hold at most {MAX_BYTES >> 20} MiB of text")
    return data
