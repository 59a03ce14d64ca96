"""A tray of soups, which takes them a round at a time: pieces.py says how."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.analysis.clusters import Numbers
from gpuca.analysis.patches import Cells, Plane, Points
from gpuca.analysis.settling import most_cells_for
from gpuca.analysis.soups import pieces as host
from gpuca.analysis.soups.pieces import (
    APART,
    EXPLODED,
    LONGEST_SPLIT,
    OUTGROWN,
    OVERDUE,
    PIECE,
    RUNNING,
    SETTLED,
    SLOT,
    STRIDE,
    WIDEST,
    Records,
)
from gpuca.base.geometry import Region
from gpuca.base.packing import pack
from gpuca.engines.starting import start_engine
from gpuca.rules.grids import Grid
from gpuca.rules.hensel import CENTRE
from gpuca.worlds.board import Board

WIDTHS = 512, 1024, 2048, 4096
"""Of the world that is stepped, which is about square. A row's last word is spare."""
ROWS = 64
"""Its height is a multiple of this, so that few shapes have to be planned for."""


class Ended(NamedTuple):
    keys: Numbers
    soups: Numbers
    """For each cluster that settled soups have left: a hash of its cells, and its soup."""
    cells_of: Callable[[int], tuple[Points, int]]
    """Those of the nth cluster, and a multiple of its period."""
    exploded: list[int]
    outgrown: list[int]
    overdue: list[int]


@cache
def verdicts_of(plane: Plane) -> NDArray[np.uint8]:
    """(beat, 512), for `find_clusters`. A dead cell matters if some of those near could bear it."""
    blocks = np.arange(512)
    cells = (blocks[:, None] >> np.arange(8, -1, -1) & 1).astype(np.uint8).reshape(-1, 3)
    lives = np.array([plane.step(cells, now)[1::3, 1] for now in range(plane.beat)])
    matters = lives | (blocks & CENTRE != 0)
    for bit in range(9):
        matters |= matters[:, blocks & ~(1 << bit)]
    return np.asarray(lives | matters << 1)


class Tray:
    """Each round is `load`, `step` and `unload`. Only `step` uses the device."""

    def __init__(self, like: Board, room: int) -> None:
        """`room` is about how many cells a round steps."""
        self._like, self._room = like, room
        self._verdicts = verdicts_of(Plane(like.dynamics.rule))
        self.pieces: Records = np.zeros(0, PIECE)
        self._slots: Records = np.zeros(0, SLOT)
        self._store = self._spare = np.zeros(0, np.uint64)
        self._cells = np.zeros((0, 0), np.uint64)
        self._area = 0
        self._blocks, self._fields = np.zeros(0, np.uint16), np.zeros((4, 0), np.int64)

    @property
    def soups(self) -> Numbers:
        soups = self.pieces["soup"]
        return soups.compress(np.diff(soups, prepend=-1) != 0)

    @property
    def vacancies(self) -> int:
        """How many new soups the next round should take. They grow, so it fills by degrees."""
        return max(0, min(self._room - self._area, self._room // 8)) // (2 * APART) ** 2

    def load(self, numbers: range, soups: Cells) -> None:
        """Adds soups (soups, height, width) of up to 32 cells across, and lays out the round."""
        count, height, width = soups.shape
        new, stored = np.zeros(count, PIECE), self._stored()
        new["soup"], new["start"] = numbers, stored + height * np.arange(count)
        new["width"], new["height"] = width, height
        new["most_cells"] = most_cells_for(soups.sum(axis=(1, 2), dtype=np.int64))
        if len(self._store) < stored + count * height:
            self._store = np.resize(self._store, stored + count * height)
        if count:
            self._store[stored : stored + count * height] = pack(soups, 1).ravel()
        self.pieces = pieces = np.concatenate([self.pieces, new])
        self._slots = slots = np.zeros(len(pieces), SLOT)
        self._area = host.give_slots(pieces, slots, self._room)
        taken = np.flatnonzero(slots["pieces"])
        order = np.argsort(-slots["height"][taken].astype(np.int16), kind="stable")
        wanted = max(slots["width"][taken].max(initial=0) + 64, math.isqrt(self._area))
        across = next((one for one in WIDTHS if one >= wanted), WIDTHS[-1])
        rows = host.shelve(slots, taken[order], across - 64)
        self._cells = np.zeros((rows + -rows % ROWS, across // 64), np.uint64)
        host.lay(pieces, self._store, slots, self._cells)

    def _stored(self) -> int:
        """The words of the store that are in use."""
        last = self.pieces[-1:]
        return int((last["start"] + (last["width"] + 63) // 64 * last["height"]).sum())

    def step(self) -> None:
        """On a torus, which is quickest. STRIDE is even, so the background is always the same."""
        if not (rows := len(self._cells)):
            return
        like, box = self._like, Region(0, 0, 64 * self._cells.shape[1], rows)
        dynamics = replace(like.dynamics, grid=Grid.named("torus"))
        packed, inverted = self._cells.view("<u4")[:, None], dynamics.background(0)
        with like.device.tuned(sleep_cells=1 << 62):  # what could sleep is parked
            engine = start_engine(dynamics, box, 0, like.device, like.path)
        engine.write_packed(0, ~packed if inverted else packed)
        engine.advance(STRIDE, None)
        packed = engine.read_packed(0, rows, True)
        self._cells = (~packed if inverted else packed)[:, 0].view(np.uint64)

    def unload(self, last_round: int) -> Ended:
        """Takes out the soups that have met their fate, or have had that many rounds."""
        words = self._stored() + 2 * self._cells.size
        if len(self._spare) < words:
            self._spare = np.empty(2 * words, np.uint64)
        new = np.empty(len(self.pieces) + 64 * self._cells.size // (STRIDE * STRIDE), PIECE)
        scratch = np.empty((WIDEST // 8, 4), np.int64), np.empty(2 * WIDEST // 64, np.uint64)
        count = host.gather(
            self._cells, self._slots, self.pieces, self._store, new, self._spare, *scratch
        )
        self.pieces, self._store, self._spare = new[:count], self._spare, self._store
        fates = self.pieces["fate"]
        fates[(fates == RUNNING) & (self.pieces["rounds"] >= last_round)] = OVERDUE
        ended, self.pieces = (
            self.pieces.compress(fates != RUNNING),
            self.pieces.compress(fates == RUNNING),
        )
        others = (
            [*{*ended["soup"][ended["fate"] == fate].tolist()}]
            for fate in (EXPLODED, OUTGROWN, OVERDUE)
        )
        return Ended(*self._clusters_in(ended.compress(ended["fate"] == SETTLED)), *others)

    def _clusters_in(
        self, pieces: Records
    ) -> tuple[Numbers, Numbers, Callable[[int], tuple[Points, int]]]:
        margins = 2 * (np.minimum(pieces["period"], LONGEST_SPLIT) * STRIDE + 2)
        area = ((pieces["width"] + margins) * (pieces["height"] + margins)).max(initial=0)
        if len(self._blocks) < area:
            self._blocks, self._fields = (
                np.zeros(2 * area, np.uint16),
                np.zeros((4, 2 * area), np.int64),
            )
        points, clusters = np.empty((2, 3, pieces["population"].sum()), np.int64)
        scratch = self._blocks, self._fields, points, clusters
        count = host.find_clusters(pieces, self._store, self._verdicts, *scratch)
        keys, owners, _ = clusters[:, :count]

        def cells_of(cluster: int) -> tuple[Points, int]:
            xs, ys = points[1:, points[0] == cluster]
            return Points(xs, ys, np.ones(len(xs), np.uint8)), int(
                pieces["period"][owners[cluster]]
            ) * STRIDE

        return keys, pieces["soup"][owners], cells_of
