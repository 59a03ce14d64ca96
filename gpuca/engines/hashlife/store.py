"""The records of HashLife, kept to a budget, and the trees that go into them and come out."""

import os
import threading
from functools import cache
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from gpuca.base.interrupts import uninterrupted
from gpuca.engines.hashlife import recursion
from gpuca.engines.hashlife.cells import Cells, OverBudget
from gpuca.engines.hashlife.leaves import Stepper
from gpuca.engines.hashlife.recursion import MOST_LEVELS, RECORD, TIMES, Memory
from gpuca.quadtrees.tree import LEAF_SIDE, Quadtree
from gpuca.rules.rule import Rule

RECORD_BYTES = 53
"""With its share of the hash table and of the collector's marks."""
FIRST_RECORDS, MOST_RECORDS = 1 << 15, 1 << 29
SPARE = 20 * MOST_LEVELS
"""The most records that a jump can add after it has last looked for room."""
TURNS = 1 << 13
"""Futures worked out between two looks at the clock."""
MOST_TAGS, MOST_PHASES = 1 << 16, 1 << 30
BUDGET = "GPUCA_HASHLIFE_MIB"


def budget() -> int:
    """In records."""
    text = os.environ.get(BUDGET, "").strip()
    if text and not (text.isdecimal() and int(text) >= 2):
        raise ValueError(f"{BUDGET} must be a whole number of at least 2, not {text!r}")
    return min(MOST_RECORDS, (int(text) << 20 if text else usual_budget()) // RECORD_BYTES)


@cache
def usual_budget() -> int:
    return int(psutil.virtual_memory().total // 4)


def new_records(count: int) -> NDArray[Any]:
    """None lies across two lines of the processor's cache."""
    octets = np.empty((count + 1) * RECORD.itemsize, np.uint8)
    return octets[-octets.ctypes.data % RECORD.itemsize :][: count * RECORD.itemsize].view(RECORD)


def words_of(records: NDArray[Any]) -> NDArray[np.int64]:
    return records.view(np.int64).reshape(-1, 4)


class Store:
    """A world's copies share one, and so all that it has worked out. It has one root at a time."""

    def __init__(self, rule: Rule, stepper: Stepper) -> None:
        self._stepper, self._most, self._lock = stepper, budget(), threading.RLock()
        self.in_use = threading.Lock()
        """Held for all of a step, as two worlds that took turns would undo each other's work."""
        self._state = np.zeros(1, recursion.STATE)[0]
        self._leaf_steps = stepper.side // 2 >> (rule.reach - 1).bit_length()
        """In a whole step of four leaves."""
        self._phases = rule.beat if rule.period else MOST_PHASES
        self._repeats, self._era = bool(rule.period), 0
        self._state["stepper"], self._state["table"] = stepper.address, stepper.table.ctypes.data
        self._state["phases"], self._state["used"] = self._phases - 1, 1
        self._state["wholes"][1:64] = [self._leaf_steps << level & TIMES for level in range(63)]
        self._memory = Memory(
            np.zeros(1, RECORD), np.zeros(0, np.uint32), np.zeros(1, bool), self._state
        )
        self._resize(min(FIRST_RECORDS, self._most))
        self._tags: dict[tuple[int, int], int] = {}
        self._planned = 0, 0
        self._held, self._root, self._level = Cells(Quadtree.empty()), 0, 1

    @property
    def _used(self) -> int:
        return int(self._state["used"])

    def within_reach(self, generation: int, steps: int) -> int:
        """As many of those steps as one jump can take. Tags tell only so many generations apart."""
        return steps if self._repeats else min(steps, MOST_PHASES - generation % MOST_PHASES)

    def work(self, cells: Cells, generation: int, steps: int) -> Cells | None:
        """The cells after those steps, or None if that takes another call.

        Once there are later ones, cells that never got their tree are gone.
        """
        with self._lock:
            if cells is not self._held:
                self._take_in(cells)
            if self._used > self._state["pause_at"]:
                self._make_room(0)
            least = self._plan(generation, steps)
            assert self._level + 2 < MOST_LEVELS  # no region or file reaches so far
            self._state["turns"] = TURNS
            arguments = self._memory, self._root, self._level, least, generation & TIMES
            root, level = recursion.jump(*arguments)
            if root == recursion.UNFINISHED:
                return None
            self._held, self._root, self._level = Cells(None), root, level
            return self._held

    def _plan(self, generation: int, steps: int) -> int:
        """Shares the steps among the levels, and returns the least that a root can have."""
        era = 0 if self._repeats else generation // MOST_PHASES
        top = 2 + ((steps - 1) // self._leaf_steps).bit_length()
        phase, tags, early = generation % self._phases, self._state["tags"], self._state["early"]
        if self._planned == (steps, phase) and era == self._era:
            return top
        if era != self._era or len(self._tags) > MOST_TAGS:
            self._forget()
        self._planned, self._era = (steps, phase), era
        tags[top:], early[top:] = self._tag(steps, phase), 0
        for level in range(top - 1, 0, -1):
            whole = self._leaf_steps << level - 1
            tags[level] = 0 if steps == whole else self._tag(steps, phase)
            early[level] = steps if level == 1 else 2 * steps > whole
            if not tags[level]:
                break
            if 2 * steps > whole:
                steps, phase = steps - whole // 2, (phase + whole // 2) % self._phases
        return top

    def _tag(self, steps: int, phase: int) -> int:
        return self._tags.setdefault((steps, phase), -1 - len(self._tags))

    def _forget(self) -> None:
        records, _, is_leaf, _ = self._memory
        words_of(records)[np.flatnonzero(~is_leaf[: self._used]), 2:] = 0
        self._tags, self._state["frames"] = {}, 0

    # Room

    def _make_room(self, more: int) -> None:
        """For that many records, and for work to go on."""
        size = len(self._memory.records)
        while size < self._most and (self._used + more + SPARE > size):
            size *= 4 if size < 1 << 21 else 2
        if self._used + more + SPARE > self._most:
            self._collect(more)
        # Growing takes a copy, which has to fit the budget beside the old records.
        self._resize(self._most if 2 * size > self._most else size)

    def _collect(self, more: int) -> None:
        """Keeps the futures of the nodes in use, unless that leaves too little room."""
        frames, room = self._state["frames"], self._most - SPARE - more
        for with_futures, share in (True, 0.6), (False, 0.9):
            marks = np.zeros(self._used, np.int32)
            for number in np.unique([self._root, *frames[frames != 0]]).tolist():
                recursion.mark(self._memory, marks, number, with_futures)
            if np.count_nonzero(marks) <= share * room:
                recursion.sweep(self._memory, marks)
                self._root, frames[...] = int(marks[self._root]), marks[frames]
                return
        frames[...] = 0
        raise OverBudget(
            f"the pattern needs more than the {self._most * RECORD_BYTES / 2**20:,.0f} MiB that "
            f"HashLife may use: set {BUDGET} higher"
        )

    def _resize(self, size: int) -> None:
        records, slots, is_leaf, _ = self._memory
        if size == len(records):
            slots[:] = 0
        else:
            records, is_leaf = new_records(size), np.zeros(size, bool)
            words_of(records)[: self._used] = words_of(self._memory.records)[: self._used]
            is_leaf[: self._used] = self._memory.is_leaf[: self._used]
            slots = np.zeros(1 << (3 * size // 2).bit_length(), np.uint32)
            self._marks = np.zeros(size, np.int32)
        self._memory = Memory(records, slots, is_leaf, self._state)
        self._state["pause_at"] = size - SPARE
        recursion.rehash(self._memory)

    # Trees

    def _take_in(self, cells: Cells) -> None:
        self.tree_of(self._held)  # its world may yet want it
        tree = self.tree_of(cells).with_leaves(self._stepper.side)
        self._held, self._root = Cells(Quadtree.empty()), 0
        count = len(tree.leaves) + sum(map(len, tree.levels))
        if self._used + count > self._state["pause_at"]:
            self._state["frames"] = 0
            self._make_room(count)
        numbers = self._numbers_of(self._stepper.encode(tree.leaves))
        for level in tree.levels:
            numbers = self._numbers_of(numbers[level].reshape(-1, 4).view(np.int64))
        self._held, self._root, self._level = cells, int(numbers[-1]), len(tree.levels)

    def _numbers_of(self, words: NDArray[np.int64]) -> NDArray[np.int32]:
        numbers = np.empty(len(words), np.int32)
        recursion.take_in(self._memory, words, numbers)
        return numbers

    @uninterrupted()
    def tree_of(self, cells: Cells) -> Quadtree:
        with self._lock:
            if cells.tree:
                return cells.tree
            assert cells is self._held
            records, levels = words_of(self._memory.records), []
            found: NDArray[np.int32] = np.array([0, self._root][: 1 + bool(self._root)], np.int32)
            for _ in range(self._level):
                parts = records[found, :2].view(np.int32).ravel()
                found = np.empty(parts.size, np.int32)
                found = found[: recursion.renumber(parts, found, self._marks)]
                levels.append(parts.reshape(-1, 2, 2))
            tree = Quadtree(self._stepper.decode(records[found]), tuple(levels[::-1]))
            cells.tree = tree.with_leaves(LEAF_SIDE)
            return cells.tree
