"""Lists of colours as text: hex or CSS names, apart by commas, semicolons or white space."""

import re
from pathlib import Path

from gpuca.errors import FileFormatError

MAX_BYTES = 1 << 16


def parse_colours(text: str) -> list[tuple[int, ...]]:
    return [parse_colour(word) for word in re.findall(r"""[^\s,;"']+""", text)]


def parse_colour(word: str) -> tuple[int, ...]:
    if re.fullmatch("#?[0-9a-fA-F]{6}", word):
        return tuple(bytes.fromhex(word.removeprefix("#")))
    from PIL import ImageColor

    # Three bare digits could as well be one decimal part of a colour, so they need their #.
    if re.fullmatch("#[0-9a-fA-F]{3}", word) or word.lower() in ImageColor.colormap:
        return ImageColor.getrgb(word)
    raise ValueError(f"{word[:40]!r} is not a colour: write RRGGBB, #RGB or a CSS name")


def read_colours(path: Path) -> list[tuple[int, ...]]:
    if path.stat().st_size > MAX_BYTES:
        raise FileFormatError(f"{path}: a palette can have at most {MAX_BYTES:,} bytes")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise FileFormatError(f"{path}: a palette must be UTF-8 text") from None
    colours = []
    for number, line in enumerate(lines, 1):
        try:
            colours += parse_colours(line)
        except ValueError as error:
            raise FileFormatError(f"{path}, line {number}: {error}") from None
    return colours
