"""Cells as bit planes, the form in which they travel and are stored.

Packed rows are little-endian uint32 (rows, planes, runs). A run is 32 cells, the westmost in the
lowest bit, and bits past the width are zero. Further axes, such as a batch's worlds, come first.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Packed = NDArray[np.uint32]
Worlds = NDArray[np.intp]
"""The numbers of some of a batch's worlds."""

CACHED_CELLS = 1 << 20
"""So many stay in a processor's cache between their unpacking and their use."""


def runs_in(width: int) -> int:
    return -(-width // 32)


def pack(cells: NDArray[np.uint8], planes: int) -> Packed:
    """Packs cells (..., width), whose states must fit in `planes` bits."""
    *rows, width = cells.shape
    packed = np.zeros((*rows, planes, 4 * runs_in(width)), np.uint8)
    for plane in range(planes):
        bits = cells & (1 << plane) if planes > 1 else cells
        axis = -1 if width % 8 else None  # NumPy is slow on many short rows
        octets = np.packbits(bits, axis, bitorder="little")
        packed[..., plane, : -(-width // 8)] = octets.reshape(*rows, -1)
    return packed.view("<u4")


def unpack(packed: Packed) -> NDArray[np.uint8]:
    """Cells (..., 32 * runs)."""
    *rows, planes, runs = packed.shape

    def bits(plane: int) -> NDArray[np.uint8]:
        """As one long row, since NumPy is slow on many short ones."""
        return np.unpackbits(
            np.ascontiguousarray(packed[..., plane, :]).view(np.uint8), bitorder="little"
        )

    cells = bits(planes - 1)
    for plane in reversed(range(planes - 1)):
        cells += cells
        cells |= bits(plane)
    return cells.reshape(*rows, 32 * runs)


def unpack_into(out: NDArray[Any], packed: Packed) -> None:
    """Fills (..., width) a slice at a time, so that memory stays flat."""
    if not out.size:
        return
    each = out[0].size // out.shape[-1] * 32 * packed.shape[-1]
    if each > CACHED_CELLS and out.ndim > 2:
        for part, source in zip(out, packed, strict=True):
            unpack_into(part, source)
        return
    for first in range(0, len(out), step := max(1, CACHED_CELLS // each)):
        out[first : first + step] = unpack(packed[first : first + step])[..., : out.shape[-1]]
