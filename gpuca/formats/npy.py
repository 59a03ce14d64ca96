"""Cells as a NumPy array file."""

import tokenize
from collections.abc import Iterable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gpuca.base.errors import FileFormatError
from gpuca.formats.contents import Content, Readable, opened

BAD_ARRAY = (ValueError, EOFError, OverflowError, SyntaxError, TypeError, tokenize.TokenError)
"""All that NumPy raises on a damaged file."""


def write_npy(file: IO[bytes], width: int, height: int, rows: Iterable[NDArray[np.uint8]]) -> None:
    header = {"descr": "|u1", "fortran_order": False, "shape": (height, width)}
    np.lib.format.write_array_header_1_0(file, header)
    for part in rows:
        file.write(part.data)


def read_npy(path: Readable) -> NDArray[Any]:
    """Maps a file instead of reading it."""
    array: NDArray[Any]
    try:
        if isinstance(path, Content):
            array = np.lib.format.read_array(opened(path), allow_pickle=False)
        else:
            array = np.lib.format.open_memmap(path, mode="r")
    except BAD_ARRAY as error:
        raise FileFormatError(f"{path} is not a whole .npy file of numbers ({error})") from None
    return array
