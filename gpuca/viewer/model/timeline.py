"""One timeline for rewinding and for undo: sparse snapshots, and the edits between them."""

import math
import time
from bisect import bisect_left, bisect_right
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from gpuca import TooLargeError, World
from gpuca.base.interrupts import let_through, uninterrupted
from gpuca.viewer.model.edits import Edit

LEAST_DEFAULT, MOST_DEFAULT = 512 << 20, 4 << 30
MOST_SNAPSHOTS = 64
UPDATES_APART, GENERATIONS_APART, EDITS_APART = 1 << 30, (64, 1024), 128
"""How much replay makes another snapshot worth taking."""
FRAMES_APART = 8
"""At speed, copying a large world more often would take as long as stepping it."""
EDIT_BYTES = 1024
"""Allowed for an edit's record, beside any cells that it holds."""
PIECE_SECONDS = 0.1
"""Ctrl-C can cut a replay this often."""


class Moment(NamedTuple):
    generation: int
    edits: int
    """How many have been applied."""


class Entry(NamedTuple):
    generation: int
    edit: Edit
    joined: bool
    """Whether it is undone with the one before, as the dabs of a stroke are."""
    past: range
    """`Timeline.past` once it is applied."""


class Overtime(Exception):
    """Stops a call to `World.step` at a whole generation."""


def default_budget(world_bytes: int) -> int:
    """Room for two snapshots and some edits, within limits."""
    return min(max(2 * world_bytes + LEAST_DEFAULT // 8, LEAST_DEFAULT), MOST_DEFAULT)


class Timeline:
    """Owns a world. To travel, set a target and call `catch_up` until it is `settled`."""

    def __init__(self, world: World, budget: int | None = None) -> None:
        """`budget` is in bytes."""
        self.world = world
        self.budget = default_budget(world.device_bytes) if budget is None else budget
        self.target = Moment(world.generation, 0)
        self._entries: list[Entry] = []
        self._applied = self._edit_bytes = 0
        self._kept = 0
        """The entries from here on are undone."""
        self._numbers, self._first_past = count(1), range(1)
        self._reached = world.generation
        self._snapshots: dict[Moment, World] = {}
        self._snapshot()

    @property
    def now(self) -> Moment:
        return Moment(self.world.generation, self._applied)

    @property
    def settled(self) -> bool:
        return self.now == self.target

    @property
    def start(self) -> Moment:
        """The earliest moment that can be had back."""
        return min(self._snapshots, default=self.now)

    @property
    def end(self) -> int:
        """The latest generation, short of any edit that is undone."""
        return self._entries[self._kept].generation if self._has_undone else self._reached

    @property
    def past(self) -> range:
        """The edits that show at the target: from the last that wiped the world, to the last.

        Edits are numbered as they are made, and no number is used twice.
        """
        return self._entries[self.target.edits - 1].past if self.target.edits else self._first_past

    @property
    def upcoming(self) -> Edit | None:
        """The first edit that lies ahead, undone or not."""
        ahead = self.target.edits < len(self._entries)
        return self._entries[self.target.edits].edit if ahead else None

    def holds(self, number: int) -> bool:
        """Whether that edit is on the timeline, undone or not."""
        index = bisect_left(self._entries, number, key=lambda entry: entry.past[-1])
        return index < len(self._entries) and self._entries[index].past[-1] == number

    @property
    def used(self) -> int:
        return self._edit_bytes + sum(world.device_bytes for world in self._snapshots.values())

    @property
    def has_room(self) -> bool:
        return bool(self._snapshots)

    @property
    def can_undo(self) -> bool:
        return self.target.edits > self.start.edits

    @property
    def can_redo(self) -> bool:
        return self.upcoming is not None

    @property
    def _has_undone(self) -> bool:
        return self._kept < len(self._entries)

    def advance(self, steps: int, deadline: float = math.inf) -> int:
        """Goes on through any edits that lie ahead, and forgets those that are undone.

        Returns how many steps it took: fewer, if `time.perf_counter` passes the deadline.
        """
        self.settle()
        if self._has_undone:
            self._forget_after(Moment(self.end, self._kept))
        first = self.world.generation
        self.target = self._at(first + steps)
        while not self.settled:
            self.catch_up(steps, deadline, FRAMES_APART * steps)
            if self._is_late(deadline, first):
                self.target = self._at(self.world.generation)
        return self.world.generation - first

    def edit(self, edit: Edit, joined: bool = False) -> None:
        """Applies it now, in place of all that came later. One that fails changes nothing."""
        self.settle()
        try:
            with uninterrupted():
                self._apply(edit)
                self._record(edit, joined and self._applied > 0)
        except Exception:
            self.settle()
            raise

    def _apply(self, edit: Edit) -> None:
        """If it fails, perhaps halfway, the world goes back to a snapshot."""
        try:
            self.world = edit.apply(self.world) or self.world
        except Exception:
            if edit.in_place and self.has_room:
                self._restore(self._snapshot_before(self.now))
            raise

    def _record(self, edit: Edit, joined: bool) -> None:
        number = next(self._numbers)
        past = range(number if edit.wipes else self.past.start, number + 1)
        self._forget_after(self.now)
        self._entries.append(Entry(self.world.generation, edit, joined, past))
        self._edit_bytes += EDIT_BYTES + edit.cell_bytes
        self._applied = self._kept = len(self._entries)
        self.target = self.now
        self._snapshot_if_due()

    def seek(self, generation: int) -> None:
        """To the nearest generation on the timeline, after its edits."""
        self.target = self._at(min(max(generation, self.start.generation), self.end))

    def undo(self) -> None:
        """To just before the last edit. Any that lie ahead are undone with it."""
        if self.can_undo:
            index = self.target.edits - 1
            while index > self.start.edits and self._entries[index].joined:
                index -= 1
            self._kept, self.target = index, Moment(self._entries[index].generation, index)

    def redo(self) -> None:
        """To just after the first edit that lies ahead."""
        if self.can_redo:
            edits = self.target.edits + 1
            while edits < len(self._entries) and self._entries[edits].joined:
                edits += 1
            self._kept = max(self._kept, edits)
            self.target = Moment(self._entries[edits - 1].generation, edits)

    def settle(self) -> None:
        """Goes all the way to the target, unless that takes long and Ctrl-C comes."""
        while not self.settled:
            deadline = time.perf_counter() + PIECE_SECONDS
            while not self.settled and time.perf_counter() < deadline:
                self.catch_up(self.target.generation, deadline)
            if not self.settled:
                let_through()

    def catch_up(self, most_steps: int, deadline: float = math.inf, spacing: int = 0) -> int:
        """Does a piece of the way to the target, and returns how many steps that took.

        `spacing` asks for that many generations between snapshots, if it is more than usual.
        """
        try:
            steps = self._catch_up(most_steps, deadline)
            self._snapshot_if_due(min(spacing, GENERATIONS_APART[1]))
            return steps
        except BaseException:
            self.target, self._kept = self.now, max(self._kept, self._applied)
            raise
        finally:
            self._reached = max(self._reached, self.world.generation)

    def _catch_up(self, most_steps: int, deadline: float) -> int:
        if self.has_room:
            nearest = self._snapshot_before(self.target)
            if not nearest <= self.now <= self.target:
                self._restore(nearest)
        stop, first = self.target.generation, self.world.generation
        if self._applied < self.target.edits:
            stop, edit, *_ = self._entries[self._applied]
            if stop == first:
                with uninterrupted():
                    self._apply(edit)
                    self._applied += 1

        def watch() -> None:
            if self._is_late(deadline, first):
                raise Overtime

        with suppress(Overtime):
            self.world.step(min(most_steps, stop - first), watch)
        return self.world.generation - first

    def _is_late(self, deadline: float, first: int) -> bool:
        """The GPU gets a step at least. HashLife may need long for one, and keeps its work."""
        may_stop = self.world.generation > first or self.world.engine == "hashlife"
        return may_stop and time.perf_counter() > deadline

    def _at(self, generation: int) -> Moment:
        edits = bisect_right(self._entries, generation, 0, self._kept, key=lambda e: e.generation)
        return Moment(generation, edits)

    def _snapshot_before(self, moment: Moment) -> Moment:
        return max(taken for taken in self._snapshots if taken <= moment)

    @uninterrupted()
    def _restore(self, moment: Moment) -> None:
        snapshot, (first, end) = self._snapshots[moment], sorted((moment.edits, self._applied))
        in_place = all(entry.edit.in_place for entry in self._entries[first:end])
        if in_place and snapshot.dynamics == self.world.dynamics:
            self.world.restore(snapshot)
        else:
            self.world = snapshot.copy()
        self._applied = moment.edits

    def _forget_after(self, moment: Moment) -> None:
        self._drop_entries(slice(moment.edits, None))
        self._snapshots = {at: world for at, world in self._snapshots.items() if at <= moment}
        self._reached = moment.generation

    def _drop_entries(self, which: slice) -> None:
        self._edit_bytes -= sum(EDIT_BYTES + e.edit.cell_bytes for e in self._entries[which])
        del self._entries[which]

    @property
    def _spacing(self) -> int:
        least, most = GENERATIONS_APART
        return min(max(UPDATES_APART // (4 * self.world.device_bytes), least), most)

    def _snapshot_if_due(self, spacing: int = 0) -> None:
        last, now = self._snapshot_before(self.now) if self.has_room else None, self.now
        if (
            last is None
            or now.generation - last.generation >= max(self._spacing, spacing)
            or now.edits - last.edits >= EDITS_APART
        ):
            self._snapshot()
        self._make_room(0)

    def _snapshot(self) -> None:
        """Skipped if the start leaves no room: replay from there is slower, and still exact."""
        size = self.world.device_bytes
        first = self._snapshots[self.start].device_bytes if self.has_room else 0
        if first + size + self._edit_bytes <= self.budget:
            self._make_room(size)
            with suppress(TooLargeError):
                self._snapshots[self.now] = self.world.copy()

    def _make_room(self, size: int) -> None:
        while len(self._snapshots) > 1 and (
            self.used + size > self.budget or len(self._snapshots) + bool(size) > MOST_SNAPSHOTS
        ):
            del self._snapshots[self._least_missed()]
        if self.settled and (self.used > self.budget or (self._entries and not self.has_room)):
            self._start_here()

    def _least_missed(self) -> Moment:
        """Gaps may grow with their distance from now. The start always stays."""
        moments, now = sorted(self._snapshots), self.world.generation
        times = [*(moment.generation for moment in moments), max(self._reached, now)]

        def loss(index: int) -> float:
            return (times[index + 1] - times[index - 1]) / (abs(times[index] - now) + self._spacing)

        return moments[min(range(1, len(moments)), key=loss)]

    def _start_here(self) -> None:
        """The edits alone have outgrown the budget, so the timeline begins again."""
        self._first_past = self.past
        self._drop_entries(slice(None))
        self._snapshots, self._applied, self._kept = {}, 0, 0
        self.target, self._reached = self.now, self.world.generation
        self._snapshot()
