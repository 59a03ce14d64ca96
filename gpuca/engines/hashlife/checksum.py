"""The checksum of gpuca/reference/checksum.py, from the live leaves alone."""

import numpy as np

from gpuca.base.arguments import short
from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region
from gpuca.base.packing import pack
from gpuca.quadtrees.regions import aligned, placed
from gpuca.quadtrees.tree import Quadtree
from gpuca.rules.randomness import RUN_SLOTS, Purpose, keys, scatter, scramble, seal

SIDE = 32
"""A row of such a square is a run."""
MOST_SQUARES, WIDEST = 1 << 22, 1 << 62
AT_ONCE = 1 << 10


def checksum(tree: Quadtree, planes: int) -> str:
    box, tree = tree.box or Region(0, 0, 0, 0), tree.with_leaves(SIDE)
    sums = np.zeros((2, 1), np.uint64)
    if tree.uses.sum() > MOST_SQUARES or max(box[2:]) > WIDEST:
        raise TooLargeError(
            f"{short(tree.population)} live cells in {short(box.width)}x{short(box.height)} are "
            "too many or too far apart for a checksum"
        )
    whole, words = aligned(box, SIDE), pack(tree.leaves, planes)[..., 0]
    rows, columns, wests = placed(tree, box)

    # The box's runs straddle the squares, so each takes from a square and from the next one east.
    rows, columns = np.tile(rows, 2), np.concatenate([columns, columns - 1])
    pairs = np.kron(np.eye(2, dtype=np.int32), wests)
    order = np.lexsort((columns, rows))
    rows, columns = rows[order], columns[order]
    firsts = np.flatnonzero(np.diff(rows, prepend=-1) | np.diff(columns, prepend=0))
    wests, easts = np.add.reduceat(pairs[:, order], firsts, axis=1) if firsts.size else pairs
    rows, columns, shift = rows[firsts], columns[firsts], np.uint32(box.x - whole.x)

    for start in range(0, len(firsts), AT_ONCE):
        some = slice(start, start + AT_ONCE)
        runs = words[wests[some]] >> shift | words[easts[some]] << (32 - shift)
        y = SIDE * rows[some, None, None] + (whole.y - box.y) + np.arange(SIDE)[:, None]
        slots = RUN_SLOTS * columns[some, None, None] + np.arange(planes)
        for half, key in enumerate(keys(0, Purpose.CHECKSUM, 0, 2)):
            terms = scramble(scramble(runs ^ scatter(key[1], y)) + scatter(key[0], slots))
            sums[half] += (terms * (runs != 0)).sum(dtype=np.uint64)
    return seal(sums, box.width, box.height)[0]
