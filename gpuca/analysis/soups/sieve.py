"""Parts what soups have settled into, so that only what has not been seen before needs a name."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.analysis.clusters import Numbers
from gpuca.analysis.patches import Plane, Points
from gpuca.analysis.soups.pieces import LONGEST_SPLIT, STRIDE, Pieces, Words, find_clusters
from gpuca.rules.hensel import CENTRE


class Clusters(NamedTuple):
    """Each repeats by itself. It is an object, or a few that lie very close."""

    keys: Numbers
    soups: Numbers
    periods: Numbers
    """For each: a hash of its cells, its soup, and a multiple of its period."""
    cells: Numbers
    """(3, cells): each one's cluster, x and y."""

    def points_of(self, cluster: int) -> Points:
        xs, ys = self.cells[1:, self.cells[0] == cluster]
        return Points(xs, ys, np.ones(len(xs), np.uint8))


def verdicts_of(plane: Plane) -> NDArray[np.uint8]:
    """(beat, 512), for `find_clusters`. A dead cell matters if some of those near could bear it."""
    blocks = np.arange(512)
    cells = (blocks[:, None] >> np.arange(8, -1, -1) & 1).astype(np.uint8).reshape(-1, 3)
    lives = np.array([plane.step(cells, now)[1::3, 1] for now in range(plane.beat)])
    matters = lives | (blocks & CENTRE != 0)
    for bit in range(9):
        matters |= matters[:, blocks & ~(1 << bit)]
    return np.asarray(lives | matters << 1)


class Sieve:
    def __init__(self, plane: Plane) -> None:
        self._verdicts = verdicts_of(plane)
        self._blocks, self._fields = np.zeros(0, np.uint16), np.zeros((4, 0), np.int64)

    def clusters_in(self, pieces: Pieces, store: Words) -> Clusters:
        margins = 2 * (np.minimum(pieces["period"], LONGEST_SPLIT) * STRIDE + 2)
        area = ((pieces["width"] + margins) * (pieces["height"] + margins)).max(initial=0)
        if len(self._blocks) < area:
            self._blocks = np.zeros(2 * area, np.uint16)
            self._fields = np.zeros((4, 2 * area), np.int64)
        cells, found = np.empty((2, 3, pieces["population"].sum()), np.int64)
        scratch = self._blocks, self._fields
        count = find_clusters(pieces, store, self._verdicts, *scratch, cells, found)
        keys, owners, _ = found[:, :count]
        return Clusters(keys, pieces["soup"][owners], STRIDE * pieces["period"][owners], cells)
