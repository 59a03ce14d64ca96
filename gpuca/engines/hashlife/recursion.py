"""HashLife itself, for numba. It is all in one file, as numba's cache notices no change in another.

A node's *future* is its middle square, some generations on. That depends on nothing outside the
node, so it is worked out once, from the futures of nine smaller nodes and then of four:

    +---+---+---+---+         +---+---+---+
    |   |   |   |   |         |   |   |   |        +---+---+
    +---o---o---o---+         +---o---o---+        |   |   |
    |   |   |   |   |         |   |   |   |        +---+---+
    +---o---o---o---+   ->    +---o---o---+   ->   |   |   |
    |   |   |   |   |         |   |   |   |        +---+---+
    +---o---o---o---+         +---+---+---+
    |   |   |   |   |
    +---+---+---+---+      o: the middle of a smaller node

A *whole* step is the most that a node's size allows, and a *part* step is any less.

Every node and leaf is a record of four words, and a hash table sees that no two are alike. A leaf's
words are its cells. Each of a node's holds two numbers: its northern parts, its southern parts, its
future after a whole step, and after the last part step. A future comes with a *tag*, which tells
what step it was. Record 0 is empty space, of any size.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.engines.hashlife.machine import call, compiler, prefetch

MOST_LEVELS = 660
LOW, TIMES = (1 << 32) - 1, (1 << 60) - 1
LEAF_MARK = 1 << 31
MIXERS = 0x1E3779B97F4A7C15, 0x56E8FEB86659FD93
UNFINISHED = -1

RECORD = np.dtype([("north", "i8"), ("south", "i8"), ("whole", "i8"), ("part", "i8")])
STATE = np.dtype(
    [
        ("used", "i8"),
        ("pause_at", "i8"),  # how many records there are when `future` gives up
        ("turns", "i8"),  # how many more futures it may work out before it does
        ("stepper", "i8"),  # the address of the rule's function: see leaves.py
        ("table", "i8"),
        ("phases", "i8"),  # a mask of the digits of the generation that the rule sees
        ("pairs", "i8", (5, 2)),  # the parts of the nodes that are wanted next
        # By level. Of a part step:
        ("tags", "i8", MOST_LEVELS),  # below 0, or 0 if it is a whole one after all
        ("early", "i8", MOST_LEVELS),  # the generations that the nine take; at level 1, all
        # and of any:
        ("wholes", "i8", MOST_LEVELS),  # the generations in a whole step
        ("frames", "i8", (MOST_LEVELS, 32)),  # the nodes in hand
        ("pauses", "i8", (MOST_LEVELS, 2)),  # if a frame was left: its tag, and the futures it has
    ]
)
NINE, EARLY, FOUR, LATE, ITSELF = 0, 9, 18, 22, 26
"""Places in a frame."""

Numbers = NDArray[np.int32]
Words = NDArray[np.int64]


class Memory(NamedTuple):
    records: NDArray[Any]
    slots: NDArray[np.uint32]
    """The hash table. A slot has a record's number, and in its spare bits more of its hash."""
    is_leaf: NDArray[np.bool_]
    state: Any


EXAMPLES = {
    Numbers: np.zeros(1, np.int32),
    Words: np.zeros((2, 2), np.int64),
    Memory: Memory(
        np.zeros(1, RECORD), np.zeros(1, np.uint32), np.zeros(1, bool), np.zeros(1, STATE)[0]
    ),
}
compiled, inlined = compiler(EXAMPLES), compiler(EXAMPLES, inlined=True)


# Finding records


@inlined
def mixed(first: int, second: int) -> int:
    both = (first * MIXERS[0]) ^ (second * MIXERS[1])
    return ((both ^ both >> 32) * MIXERS[1]) >> 32 & LOW


@inlined
def node_hash(north: int, south: int) -> int:
    return mixed(north, south) & LEAF_MARK - 1


@inlined
def leaf_hash(memory: Memory, number: int) -> int:
    leaf = memory.records[number & LOW]
    return mixed(leaf.north, leaf.south) ^ mixed(leaf.whole ^ 1, leaf.part ^ 2) | LEAF_MARK


@inlined
def join(memory: Memory, north: int, south: int) -> int:
    """The node with those parts."""
    if not north | south:
        return 0
    records, slots, state = memory.records, memory.slots, memory.state
    at = hashed = node_hash(north, south)
    mask = slots.size - 1 & LOW
    while slots[at & mask]:
        slot = slots[at & mask]
        if slot ^ hashed <= mask:
            old = records[slot & mask]
            if not old.north ^ north | old.south ^ south:
                return slot & mask
        at += 1
    number = state.used & LOW
    slots[at & mask], state.used = hashed & ~mask | number, number + 1
    new = records[number]
    new.north, new.south, new.whole, new.part = north, south, 0, 0
    return number


@inlined
def expect(memory: Memory, count: int) -> None:
    """Has the processor fetch all at once what joining so many of the pairs will read."""
    pairs, mask = memory.state.pairs, memory.slots.size - 1 & LOW
    for place in range(count):
        slot = memory.slots[node_hash(pairs[place, 0], pairs[place, 1]) & mask]
        prefetch(memory.records, slot & mask)


@inlined
def settle_leaf(memory: Memory) -> int:
    """The leaf whose cells have been put in the first free record."""
    records, slots, number = memory.records, memory.slots, memory.state.used & LOW
    new = records[number]
    a, b, c, d = new.north, new.south, new.whole, new.part
    if not a | b | c | d:
        return 0
    at = hashed = leaf_hash(memory, number)
    mask = slots.size - 1 & LOW
    while slots[at & mask]:
        slot = slots[at & mask]
        if slot ^ hashed <= mask:
            old = records[slot & mask]
            if not old.north ^ a | old.south ^ b | old.whole ^ c | old.part ^ d:
                return slot & mask
        at += 1
    slots[at & mask], memory.state.used = hashed & ~mask | number, number + 1
    memory.is_leaf[number] = True
    return number


@compiled
def rehash(memory: Memory) -> None:
    """Fills an empty table."""
    slots, mask = memory.slots, memory.slots.size - 1 & LOW
    for number in range(1, memory.state.used):
        soon = memory.records[min(number + 16, memory.state.used - 1)]
        prefetch(slots, node_hash(soon.north, soon.south) & mask)
        node = memory.records[number]
        is_leaf = memory.is_leaf[number]
        at = hashed = leaf_hash(memory, number) if is_leaf else node_hash(node.north, node.south)
        while slots[at & mask]:
            at += 1
        slots[at & mask] = hashed & ~mask | number


# Stepping


@inlined
def between(west: int, east: int) -> int:
    """The inner two of two pairs."""
    return west >> 32 & LOW | east << 32


@compiled
def stepped_leaf(memory: Memory, number: int, generations: int, time: int) -> int:
    """The future of a node of four leaves."""
    state, node = memory.state, memory.records[number & LOW]
    first = np.int64(memory.records.ctypes.data)
    call(state.stepper, (first, node.north, node.south, state.used, generations, time, state.table))
    return settle_leaf(memory)


@compiled
def middle(memory: Memory, number: int, level: int) -> int:
    if level == 1:
        return stepped_leaf(memory, number, 0, 0)
    records = memory.records
    north, south = records[number].north, records[number].south
    upper = between(records[north & LOW].south, records[north >> 32].south)
    lower = between(records[south & LOW].north, records[south >> 32].north)
    return join(memory, upper, lower)


@inlined
def known(memory: Memory, number: int, tag: int) -> int:
    node = memory.records[number & LOW]
    memo = node.whole if tag > 0 else node.part
    return memo & LOW if (memo >> 32 == tag) | (number == 0) else UNFINISHED


@inlined
def noted(memory: Memory, number: int, tag: int, result: int) -> int:
    if tag > 0:
        memory.records[number & LOW].whole = result | tag << 32
    else:
        memory.records[number & LOW].part = result | tag << 32
    return result


@compiled
def future(memory: Memory, number: int, level: int, time: int, tag: int) -> int:
    """Of a node that does not know it. If this is UNFINISHED, the next call goes on with it."""
    records, state, level = memory.records, memory.state, level & LOW
    if level == 1:
        generations = state.wholes[1] if tag > 0 else state.early[1]
        return noted(memory, number, tag, stepped_leaf(memory, number, generations, time))
    if state.turns <= 0 or state.used > state.pause_at:
        return UNFINISHED
    frame, pause, pairs = state.frames[level], state.pauses[level], state.pairs
    done = pause[1] if (frame[ITSELF] == number) & (pause[0] == tag) else 0
    frame[ITSELF], pause[1], state.turns = number, 0, state.turns - 1

    north, south = records[number & LOW].north, records[number & LOW].south
    corners = north & LOW, north >> 32 & LOW, south & LOW, south >> 32 & LOW
    frame[0], frame[2], frame[6], frame[8] = corners
    nw, ne, sw, se = (
        records[corners[0]],
        records[corners[1]],
        records[corners[2]],
        records[corners[3]],
    )
    for corner in nw, ne, sw, se:
        for part in corner.north, corner.north >> 32, corner.south, corner.south >> 32:
            prefetch(records, part & LOW)
    upper, lower = between(nw.south, ne.south), between(sw.north, se.north)
    pairs[0, 0], pairs[0, 1] = between(nw.north, ne.north), upper
    pairs[1, 0], pairs[1, 1] = nw.south, sw.north
    pairs[2, 0], pairs[2, 1] = upper, lower
    pairs[3, 0], pairs[3, 1] = ne.south, se.north
    pairs[4, 0], pairs[4, 1] = lower, between(sw.south, se.south)
    expect(memory, 5)
    for place, at in enumerate((1, 3, 4, 5, 7)):
        frame[NINE + at] = join(memory, pairs[place, 0], pairs[place, 1])

    moves = tag > 0 or state.early[level]
    inner = (time & state.phases) + 1
    for place in range(done, 9):
        part = frame[NINE + place]
        result = known(memory, part, inner) if moves else middle(memory, part, level - 1)
        if result == UNFINISHED:
            result = future(memory, part, level - 1, time, inner)
        if result == UNFINISHED:
            pause[0], pause[1] = tag, place
            return UNFINISHED
        frame[EARLY + place] = result
        prefetch(records, result)

    for place in range(4):
        at = EARLY + place + place // 2
        pairs[place, 0] = frame[at] | frame[at + 1] << 32
        pairs[place, 1] = frame[at + 3] | frame[at + 4] << 32
    expect(memory, 4)
    for place in range(4):
        frame[FOUR + place] = join(memory, pairs[place, 0], pairs[place, 1])

    time = time + state.wholes[level - 1] & TIMES if moves else time
    is_whole = tag > 0 or not state.tags[level - 1]
    inner = (time & state.phases) + 1 if is_whole else state.tags[level - 1]
    for place in range(max(0, done - 9), 4):
        part = frame[FOUR + place]
        result = known(memory, part, inner)
        if result == UNFINISHED:
            result = future(memory, part, level - 1, time, inner)
        if result == UNFINISHED:
            pause[0], pause[1] = tag, 9 + place
            return UNFINISHED
        frame[LATE + place] = result

    north, south = frame[LATE] | frame[LATE + 1] << 32, frame[LATE + 2] | frame[LATE + 3] << 32
    return noted(memory, number, tag, join(memory, north, south))


@inlined
def has_rim(memory: Memory, number: int) -> bool:
    """Whether it has cells outside its middle."""
    records = memory.records
    north, south = records[number].north, records[number].south
    nw, ne, sw, se = (
        records[north & LOW],
        records[north >> 32],
        records[south & LOW],
        records[south >> 32],
    )
    sides = (nw.south | sw.north) & LOW | (ne.south | se.north) >> 32
    return nw.north | ne.north | sw.south | se.south | sides != 0


@compiled
def joined(memory: Memory, north: int, south: int) -> int:
    """For where speed matters less than the time that it takes to compile."""
    return join(memory, north, south)


@compiled
def jump(memory: Memory, root: int, level: int, least: int, time: int) -> tuple[int, int]:
    """A root and its level after the part step that is planned, which takes a root of `least`."""
    for _ in range(max(2, least - level)):  # the cells need room to spread
        north, south = memory.records[root].north, memory.records[root].south
        upper = joined(memory, 0, north << 32) | joined(memory, 0, north >> 32) << 32
        lower = joined(memory, south << 32, 0) | joined(memory, south >> 32, 0) << 32
        root, level = joined(memory, upper, lower), level + 1
    tag = memory.state.tags[level]
    result = known(memory, root, tag)
    if result == UNFINISHED:
        result = future(memory, root, level, time, tag)
    level -= 1
    while result != UNFINISHED and level > 1 and not has_rim(memory, result):
        result, level = middle(memory, result, level), level - 1
    return result, level


# Collecting


@compiled
def mark(memory: Memory, marks: Numbers, number: int, with_futures: bool) -> None:
    if number and not marks[number]:
        marks[number], node = 1, memory.records[number]
        if not memory.is_leaf[number]:
            parts = (
                node.north,
                node.north >> 32,
                node.south,
                node.south >> 32,
                node.whole,
                node.part,
            )
            for place in range(6 if with_futures else 4):
                mark(memory, marks, parts[place] & LOW, with_futures)


@inlined
def moved_pair(marks: Numbers, pair: int) -> int:
    return marks[pair & LOW] | np.int64(marks[pair >> 32]) << 32


@inlined
def moved_future(marks: Numbers, memo: int) -> int:
    """It is forgotten if its record has gone."""
    return memo & ~LOW | marks[memo & LOW] if marks[memo & LOW] or not memo & LOW else 0


@compiled
def sweep(memory: Memory, marks: Numbers) -> None:
    """Moves the marked records together, and leaves their new numbers in `marks`."""
    records, is_leaf, count = memory.records, memory.is_leaf, 1
    for old in range(marks.size):
        if marks[old]:
            marks[old], count = count, count + 1
    for old in range(marks.size):
        new, was_leaf, is_leaf[old] = marks[old], is_leaf[old], False
        if new:
            records[new], is_leaf[new] = records[old], was_leaf
            node = records[new]
            if not was_leaf:
                node.north, node.south = (
                    moved_pair(marks, node.north),
                    moved_pair(marks, node.south),
                )
                node.whole, node.part = (
                    moved_future(marks, node.whole),
                    moved_future(marks, node.part),
                )
    memory.state.used = count


# Trees in and out


@compiled
def take_in(memory: Memory, words: Words, numbers: Numbers) -> None:
    """Finds the numbers of some leaves (count, 4) or of some nodes (count, 2)."""
    for place in range(len(words)):
        north, south = words[place, 0], words[place, 1]
        if words.shape[1] == 2:
            numbers[place] = joined(memory, north, south)
        else:
            new = memory.records[memory.state.used]
            new.north, new.south, new.whole, new.part = (
                north,
                south,
                words[place, 2],
                words[place, 3],
            )
            numbers[place] = settle_leaf(memory)


@compiled
def renumber(parts: Numbers, found: Numbers, marks: Numbers) -> int:
    """Replaces each part by its place in a list of the different ones, and returns their count.

    The list goes in `found`, and starts with 0. `marks` is all 0, before and after.
    """
    count, found[0] = 1, 0
    for place in range(parts.size):
        part = parts[place]
        if part and not marks[part]:
            marks[part], found[count], count = count, part, count + 1
        parts[place] = marks[part]
    for place in range(count):
        marks[found[place]] = 0
    return count
