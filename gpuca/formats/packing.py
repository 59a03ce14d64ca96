"""Cells as bit planes, the form in which they travel and are stored.

Packed rows are little-endian uint32 (rows, planes, runs). A run is 32 cells, the westmost in the
lowest bit, and bits past the width are zero.
"""

import numpy as np
from numpy.typing import NDArray

Packed = NDArray[np.uint32]


def runs_in(width: int) -> int:
    return -(-width // 32)


def pack(cells: NDArray[np.uint8], planes: int) -> Packed:
    """Packs cells (rows, width), whose states must fit in `planes` bits."""
    rows, width = cells.shape
    packed = np.zeros((rows, planes, 4 * runs_in(width)), np.uint8)
    for plane in range(planes):
        bits = cells & (1 << plane) if planes > 1 else cells
        packed[:, plane, : -(-width // 8)] = np.packbits(bits, axis=1, bitorder="little")
    return packed.view("<u4")


def unpack(packed: Packed) -> NDArray[np.uint8]:
    """Cells (rows, 32 * runs)."""
    planes = np.ascontiguousarray(packed).view(np.uint8)
    cells = np.unpackbits(planes[:, -1], axis=1, bitorder="little")
    for plane in reversed(range(planes.shape[1] - 1)):
        cells += cells
        cells |= np.unpackbits(planes[:, plane], axis=1, bitorder="little")
    return cells
