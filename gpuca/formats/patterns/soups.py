"""Catagolue's soups: the 256 bits of a text's SHA-256, in a square, with its symmetric images."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import one_of

SIDE = 16
SOUP_NAME = re.compile(r"soup:([^:]*):(.+)")
"""As in soup:C1:0_17, with a symmetry and the text."""


class Symmetry(NamedTuple):
    """The square is in the bottom right. An image that is 15 away overlaps it by a line."""

    left: int = 0
    up: int = 0
    """How far away its images lie."""
    corner_only: bool = False
    """Whether the only image is the one that is turned half round."""
    turned: bool = False
    """Whether the images beside it and above it are turned, and not mirrored."""
    diagonal: bool = False
    """Whether the square is first made symmetric about its diagonal."""


SYMMETRIES = {
    "C1": Symmetry(),
    "C2_1": Symmetry(15, 15, corner_only=True),
    "C2_2": Symmetry(15, 16, corner_only=True),
    "C2_4": Symmetry(16, 16, corner_only=True),
    "C4_1": Symmetry(15, 15, turned=True),
    "C4_4": Symmetry(16, 16, turned=True),
    "D2_+1": Symmetry(0, 15),
    "D2_+2": Symmetry(0, 16),
    "D2_x": Symmetry(diagonal=True),
    "D4_+1": Symmetry(15, 15),
    "D4_+2": Symmetry(16, 15),
    "D4_+4": Symmetry(16, 16),
    "D4_x1": Symmetry(15, 15, turned=True, diagonal=True),
    "D4_x4": Symmetry(16, 16, turned=True, diagonal=True),
    "D8_1": Symmetry(15, 15, diagonal=True),
    "D8_4": Symmetry(16, 16, diagonal=True),
}


def soup_name(symmetry: str, text: str) -> str:
    return f"soup:{symmetry}:{text}"


def soups_of(symmetry: str, texts: Sequence[str]) -> NDArray[np.uint8]:
    """(soups, height, width)."""
    left, up, corner_only, turned, diagonal = SYMMETRIES[one_of("symmetry", symmetry, SYMMETRIES)]
    digests = b"".join(hashlib.sha256(text.encode()).digest() for text in texts)
    square = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, SIDE, SIDE)
    beside = square.mT if turned else square
    if diagonal:
        square, beside = (np.triu(one) | np.triu(one).mT for one in (square, beside))
    cells = np.zeros((len(texts), SIDE + up, SIDE + left), np.uint8)
    cells[:, up:, left:] = square
    if left:
        cells[:, :SIDE, :SIDE] |= square[:, ::-1, ::-1]
    if up and not corner_only:
        cells[:, :SIDE, left:] |= beside[:, ::-1]
    if left and not corner_only:
        cells[:, up:, :SIDE] |= beside[:, :, ::-1]
    return cells
