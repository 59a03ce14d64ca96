"""Writes a pattern in the format that its file's ending names."""

import gzip
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from gpuca.base.errors import TooLargeError, too_large_for
from gpuca.base.files import FileName, ending
from gpuca.base.geometry import Region
from gpuca.formats.patterns.cells import write_cells
from gpuca.formats.patterns.lif import write_lif
from gpuca.formats.patterns.macrocell import write_macrocell
from gpuca.formats.patterns.pattern import Notes, Pattern
from gpuca.formats.patterns.rle import write_rle
from gpuca.formats.patterns.runlength import least_length
from gpuca.formats.patterns.text import MAX_BYTES
from gpuca.quadtrees.tree import Quadtree
from gpuca.rules.rule import Rule

WRITERS: dict[str, Callable[[Pattern], Iterator[bytes]]] = {
    ".rle": write_rle,
    ".mc": write_macrocell,
    ".cells": write_cells,
    ".lif": write_lif,
    ".life": write_lif,
}


def format_of(path: FileName) -> str:
    """The ending, less any .gz."""
    return ending(Path(path).stem if ending(path) == ".gz" else path)


def check_notation(path: FileName, rule: Rule) -> None:
    if not rule.has_notation:
        raise ValueError(f"{path}: a pattern file cannot hold {rule.family} rules: use .npz")


def check_lossless(path: FileName, rule: Rule, notes: Notes) -> None:
    check_notation(path, rule)
    if format_of(path) not in (".rle", ".mc") and (rule.name != "B3/S23" or notes.names_grid):
        lost = "the bounded grid" if rule.name == "B3/S23" else f"the rule {rule.name}"
        lost += " and its states" if len(rule.states) > 2 else ""
        raise ValueError(f"{path}: this format would lose {lost}: use RLE (.rle)")


def check_fits(path: FileName, box: Region) -> None:
    """Raises what writing any pattern with this box round its live cells would."""
    if format_of(path) == ".cells" and (box.width + 1) * box.height > MAX_BYTES:
        raise TooLargeError(
            f"{path}: a pattern of {box.dimensions} cells would be over "
            f"{MAX_BYTES >> 20} MiB as .cells: use .rle or .mc"
        )


def check_pattern(path: FileName, pattern: Pattern) -> None:
    check_fits(path, pattern.box)
    if format_of(path) != ".mc":
        with too_large_for(path):
            pattern.check_listable()
        if isinstance(pattern.cells, Quadtree):
            check_length(path, least_length(pattern.cells))


def check_length(path: FileName, length: int) -> None:
    if length > MAX_BYTES:
        others = ".npz" if format_of(path) == ".mc" else ".mc or .npz"
        raise TooLargeError(f"{path} would hold over {MAX_BYTES >> 20} MiB of text: use {others}")


def write_pattern(file: IO[bytes], path: FileName, pattern: Pattern) -> None:
    check_pattern(path, pattern)
    zipped, length = ending(path) == ".gz", 0
    with gzip.GzipFile("", "wb", 3, file, 0) if zipped else nullcontext(file) as stream:
        for part in WRITERS[format_of(path)](pattern):
            check_length(path, length := length + len(part))
            stream.write(part)
