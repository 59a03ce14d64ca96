"""Text as people save and paste it."""

import html
import re
from collections.abc import Iterable

ENTITY = re.compile(r"&#?\w{1,8};")
ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000\udca0]")
"""The last is Latin-1's no-break space, as `decoded` leaves it."""
INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def with_line_feeds(data: bytes) -> bytes:
    """Without a byte-order mark, or the Ctrl-Z that ends a DOS file."""
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\x1a", b"")
    # Windows turns a CR LF into CR CR LF when a program writes it in text mode.
    for line_end in (b"\r\n", b"\r\n", b"\r"):
        if b"\r" in data:
            data = data.replace(line_end, b"\n")
    return data


def decoded(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the trip, and are written back as they were."""
    return data.decode("utf-8", "surrogateescape")


def encoded(lines: Iterable[str]) -> bytes:
    return "".join(f"{line.rstrip()}\n" for line in lines).encode("utf-8", "surrogateescape")


def plain(words: str) -> str:
    """As they look on a web page: without entities, odd spaces or invisible characters.

    They keep their lines.
    """
    if "&" in words:
        words = ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), words)
    if words.isascii():
        return words
    return INVISIBLE.sub("", ODD_SPACE.sub(" ", words)).replace("\N{MINUS SIGN}", "-")
