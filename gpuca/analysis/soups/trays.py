"""A tray of soups, which takes them a round at a time: pieces.py says how."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gpuca.analysis.clusters import Numbers
from gpuca.analysis.patches import Cells, Plane
from gpuca.analysis.settling import most_cells_for
from gpuca.analysis.soups import pieces as host
from gpuca.analysis.soups.pieces import (
    APART,
    EXPLODED,
    OUTGROWN,
    OVERDUE,
    PIECE,
    RUNNING,
    SETTLED,
    SLOT,
    STRIDE,
    WIDEST,
)
from gpuca.analysis.soups.sieve import Clusters, Sieve
from gpuca.base.packing import pack
from gpuca.engines.protocol import BatchEngine
from gpuca.engines.starting import start_batch
from gpuca.rules.grids import Grid
from gpuca.worlds.board import Board

WIDTHS = 512, 1024, 2048, 4096
"""Of the world that is stepped, which is about square. A row's last word is spare."""
ROWS = 64
"""Its height is a multiple of this, so that few shapes have to be planned for."""


class Ended(NamedTuple):
    """The soups that a round has ended. Those that died out are not mentioned."""

    settled: Clusters
    exploded: list[int]
    outgrown: list[int]
    overdue: list[int]


class Tray:
    """Each round is `load`, `step` and `unload`. Only `step` uses the device."""

    def __init__(self, like: Board, room: int) -> None:
        """`room` is about how many cells a round steps."""
        self._like, self._room = like, room
        self._sieve = Sieve(Plane(like.dynamics.rule))
        self._pieces = np.zeros(0, PIECE)
        self._slots = np.zeros(0, SLOT)
        self._store = self._spare = np.zeros(0, np.uint64)
        self._cells = np.zeros((0, 0), np.uint64)
        self._area = 0
        self._engine: BatchEngine | None = None

    @property
    def soups(self) -> Numbers:
        soups = self._pieces["soup"]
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
        self._pieces = np.concatenate([self._pieces, new], dtype=PIECE)
        self._lay_out()

    def _lay_out(self) -> None:
        pieces = self._pieces
        self._slots = slots = np.zeros(len(pieces), SLOT)
        self._area = host.give_slots(pieces, slots, self._room)
        taken = np.flatnonzero(slots["pieces"])
        order = np.argsort(-slots["height"][taken].astype(np.int16), kind="stable")
        wanted = max(slots["width"][taken].max(initial=0) + 64, math.isqrt(self._area))
        across = next((one for one in WIDTHS if one >= wanted), WIDTHS[-1])
        rows = host.shelve(slots, taken[order], across - 64)
        rows, (had, words) = rows + -rows % ROWS, self._cells.shape
        if words == across // 64 and rows <= had <= rows + rows // 16:  # its world will do again
            rows = had
        self._cells = np.zeros((rows, across // 64), np.uint64)
        host.lay(pieces, self._store, slots, self._cells)

    def _stored(self) -> int:
        """The words of the store that are in use."""
        last = self._pieces[-1:]
        return int((last["start"] + (last["width"] + 63) // 64 * last["height"]).sum())

    def step(self) -> None:
        """On a torus, which is quickest. STRIDE is even, so the background is always the same."""
        if not self._cells.size:
            return
        like, (rows, words) = self._like, self._cells.shape
        packed, inverted = self._cells.view("<u4")[None, :, None], like.dynamics.background(0)
        packed = ~packed if inverted else packed
        if self._engine and self._engine.room[2:] == (64 * words, rows):
            self._engine.write_packed(np.arange(1), packed)
        else:
            dynamics = replace(like.dynamics, grid=Grid.named("torus"))
            with like.device.tuned(sleep_cells=1 << 62):  # what could sleep is parked
                self._engine = start_batch(dynamics, packed, 64 * words, 0, like.device, like.path)
        self._engine.advance(STRIDE, None)
        packed = self._engine.frame()
        self._cells = (~packed if inverted else packed)[0, :, 0].view(np.uint64)

    def unload(self, last_round: int) -> Ended:
        """Takes out the soups that have met their fate, or have had that many rounds."""
        words = self._stored() + 2 * self._cells.size
        if len(self._spare) < words:
            self._spare = np.empty(2 * words, np.uint64)
        new = np.empty(len(self._pieces) + 64 * self._cells.size // (STRIDE * STRIDE), PIECE)
        scratch = np.empty((WIDEST // 8, 4), np.int64), np.empty(2 * WIDEST // 64, np.uint64)
        count = host.gather(
            self._cells, self._slots, self._pieces, self._store, new, self._spare, *scratch
        )
        pieces, self._store, self._spare = new[:count], self._spare, self._store
        fates = pieces["fate"].copy()
        fates[(fates == RUNNING) & (pieces["rounds"] >= last_round)] = OVERDUE
        self._pieces = pieces.compress(fates == RUNNING)
        others = (pieces["soup"][fates == fate] for fate in (EXPLODED, OUTGROWN, OVERDUE))
        settled = self._sieve.clusters_in(pieces.compress(fates == SETTLED), self._store)
        return Ended(settled, *(sorted({*soups.tolist()}) for soups in others))
