"""Tells a pattern's format from how its text starts. Each reader then checks the rest."""

import re
from collections.abc import Callable

from gpuca.formats.patterns.apgcode import read_apgcode
from gpuca.formats.patterns.cells import DEAD, MARKS, read_cells
from gpuca.formats.patterns.lif import VERSION, read_lif
from gpuca.formats.patterns.macrocell import read_macrocell
from gpuca.formats.patterns.matrix import NUMBER, read_matrix
from gpuca.formats.patterns.mcell import read_mcell
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.rle import HEADER, read_rle
from gpuca.formats.patterns.text import Text
from gpuca.formats.text import decoded, plain

Reader = Callable[[Text], Pattern]

MAX_COMMENT_BYTES, SNIFFED_BYTES = 1 << 22, 1 << 16
COMMENTS = r"\s*+(?:#.*+\s*+)*+"
LINE_END = r"[ \t]*+(?:\n|\Z)"
SIGNATURE = rf"(?:{HEADER}|\[M2\]|(?i:#MCell)|{VERSION})"
"""A line that names its format, and so can be found amid prose."""


def after_comments(form: str) -> str:
    """For a line that looks like a comment itself."""
    return rf"\s*+(?:(?!{form})#.*+\s*+)*+{form}"


SIGNED: list[tuple[str, Reader]] = [
    (COMMENTS + HEADER, read_rle),
    (COMMENTS + r"\[M2\]", read_macrocell),
    (after_comments("(?i:#MCell)"), read_mcell),
    (after_comments(VERSION), read_lif),
]

ROWS_OF_RLE = r"(?=[\d.$\s]*+[A-Xbo-z])[\d.A-Xbo-z\s]*+\$"
ONE_ROW_OF_RLE = (
    r"(?=[^!#]*?[A-Xbo])"  # a letter
    r"(?=[^!#]*?\d[.A-Xbo-y]|[^!#\n]*+!)"  # a count or a !, which a drawing lacks
    r"(?:[\d.A-Xbo\s]|[p-y][A-X]|(?<=\d)[p-z])++(?:[!#]|\Z)"  # and no words, such as sorry!
)
X_AND_Y = rf"[-+]?\d++[ \t]++[-+]?\d++{LINE_END}"
ONES_AMID_SPACES = r"1[1 \n]*+\Z"
ROW_OF_NUMBERS = rf'\[\s*+\[|[\s,;]*+(?:[ \t,;"]*+{NUMBER})++[ \t,;"]*+(?:\n|.?.?\Z)'
"""The head of the text may end within a number."""
FAULTY_ROW_OF_NUMBERS = rf"\S*?[,;\t]{NUMBER}"
ROW_OF_MARKS = rf"(?!x\s*+\Z)[{MARKS} \t]++{LINE_END}"
"""A lone x is what is left of a header."""
ROWS_THAT_START_WITH_HASHES = rf"\s*+#[#\s{re.escape(DEAD)}]++\Z"

UNSIGNED: list[tuple[str, Reader]] = [
    (r"\s*+x[spq]\d++_", read_apgcode),
    (f"{COMMENTS}(?:{ROWS_OF_RLE}|{ONE_ROW_OF_RLE})", read_rle),
    (after_comments("#P(?![A-Za-z])"), read_lif),
    (COMMENTS + X_AND_Y, read_lif),
    (COMMENTS + ONES_AMID_SPACES, read_cells),
    (f"{COMMENTS}(?:{ROW_OF_NUMBERS})", read_matrix),
    (f"{COMMENTS}(?:!|{ROW_OF_MARKS})", read_cells),
    (ROWS_THAT_START_WITH_HASHES, read_cells),
    (COMMENTS + FAULTY_ROW_OF_NUMBERS, read_matrix),
]
"""The first that matches reads it."""


def reader_for(data: bytes, forms: list[tuple[str, Reader]] = SIGNED + UNSIGNED) -> Reader | None:
    comments = re.match(COMMENTS.encode(), data[:MAX_COMMENT_BYTES])
    head = plain(decoded(data[: (comments.end() if comments else 0) + SNIFFED_BYTES]))
    return next((reader for form, reader in forms if re.match(form, head)), None)
