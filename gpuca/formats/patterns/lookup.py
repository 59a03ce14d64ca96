"""Finds a pattern by its name in the library, its apgcode, its soup's name or its file."""

import io
import os
import re
import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np

from gpuca.formats.contents import Content, Readable, opened
from gpuca.formats.patterns.library import ALIASES, LIBRARY
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.reading import read_pattern
from gpuca.formats.patterns.soups import SOUP_NAME, soups_of
from gpuca.formats.patterns.zips import SIGNATURES, Zip, split_path
from gpuca.formats.tabled.shelves import Folder
from gpuca.rules.families import RuleSpec, bare

if TYPE_CHECKING:
    from typing_extensions import TypeIs

BY_NAME = {bare(name): ALIASES.get(name, name) for name in [*LIBRARY, *ALIASES]}
TEXT = re.compile(r"[\r\n]|!\s*$|^\s*x\s*=\s*\d+\s*,|^[\dbo]*\$[\dbo$]*$")
"""Several lines, or the end, the header or the rows of RLE."""

Source = Readable | IO[str] | IO[bytes]


def is_pattern_name(source: Readable) -> bool:
    """Whether it stands for a pattern with no file of that name."""
    return isinstance(source, str) and (
        source == "-"
        or bare(source) in BY_NAME
        or bool(re.fullmatch(r"x[spq]\d+_\w+", source) or SOUP_NAME.fullmatch(source))
    )


def as_source(source: Source) -> Readable:
    """Reads an open file, and tells a pattern's text from a name."""
    if isinstance(source, str) and TEXT.search(source) and not is_pattern_name(source):
        return source if os.path.lexists(source) else Content.of("the text", source)
    if isinstance(source, str | os.PathLike | Content):
        return source
    return Content.read(source)


def is_source(source: object) -> "TypeIs[Source]":
    return isinstance(source, str | os.PathLike | Content) or hasattr(source, "read")


def find_pattern(source: Readable, rule: RuleSpec | None = None) -> Pattern:
    """`-` is standard input. A name in the library comes before a file of that name."""
    name = str(source) if isinstance(source, Content) else os.fspath(source)
    if not is_pattern_name(source):
        return pattern_in(source, rule)
    if name == "-":
        return read_pattern(sys.stdin.buffer, "standard input", rule)
    if soup := SOUP_NAME.fullmatch(name):
        rows = np.array(["b", "o"])[soups_of(soup[1], [soup[2]])[0]]
        text = f"#N {name}\nx = {rows.shape[1]}, y = {len(rows)}\n{'$'.join(map(''.join, rows))}!"
        return read_pattern(io.BytesIO(text.encode()), name, rule)
    if bare(name) not in BY_NAME:
        return read_pattern(io.BytesIO(name.encode()), name, rule)
    name = BY_NAME[bare(name)]
    rle, kind, discoverer = LIBRARY[name]
    box = read_pattern(io.BytesIO(f"{rle}!".encode()), name).box
    text = f"#N {name}\n#O {discoverer}\n#C {kind}\nx = {box.width}, y = {box.height}\n{rle}!"
    return read_pattern(io.BytesIO(text.encode()), name, rule)


def pattern_in(source: Readable, rule: RuleSpec | None) -> Pattern:
    """A pattern's file or a zip. A rule's file may be in that, or beside it."""
    member, beside = "", []
    if not isinstance(source, Content):
        source, member = split_path(os.fspath(source))
        beside.append(Folder(Path(source).parent))
    with opened(source) as file:
        if not file.peek().startswith(SIGNATURES):
            return read_pattern(file, str(source), rule, beside)
        archive = Zip(file, str(source))
        member, data = archive.pattern(member)
        return read_pattern(io.BytesIO(data), f"{source}/{member}", rule, [archive, *beside])
