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

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import boolean, from_dtype, int32, int64, njit, types, uint32, void
from numba.extending import intrinsic
from numpy.typing import NDArray

MOST_LEVELS = 640
NORTH, SOUTH, WHOLE, PART = range(4)
LOW, TIMES = (1 << 32) - 1, (1 << 60) - 1
LEAF_MARK = 1 << 31
MIXERS = 0x1E3779B97F4A7C15, 0x56E8FEB86659FD93
UNFINISHED = -1

STATE = np.dtype(
    [
        ("used", "i8"),
        ("pause_at", "i8"),  # how many records there are when `future` gives up
        ("turns", "i8"),  # how many more futures it may work out before it does
        ("stepper", "i8"),  # the address of the rule's function: see leaves.py
        ("table", "i8"),
        ("phases", "i8"),  # a mask of the digits of the generation that the rule sees
        # By level. Of a part step:
        ("tags", "i8", MOST_LEVELS),  # below 0, or 0 if it is a whole one after all
        ("early", "i8", MOST_LEVELS),  # the generations that the nine take; at level 1, all
        # and of any:
        ("wholes", "i8", MOST_LEVELS),  # the generations in a whole step
        ("frames", "i8", (MOST_LEVELS, 32)),  # the nodes in hand
    ]
)
NINE, EARLY, FOUR, LATE, ITSELF = 0, 9, 18, 22, 26
"""Places in a frame."""


Records = NDArray[np.int64]


class Memory(NamedTuple):
    records: Records
    slots: NDArray[np.uint32]
    """The hash table. A slot has a record's number, and in its spare bits more of its hash."""
    is_leaf: NDArray[np.bool_]
    state: Any


Numbers = NDArray[np.int32]
Function = TypeVar("Function", bound=Callable[..., object])

ARRAYS = int64[:, ::1], uint32[::1], boolean[::1]
TYPES = {
    None: void,
    bool: boolean,
    int: int64,
    tuple[int, int]: types.UniTuple(int64, 2),
    Numbers: int32[::1],
    Records: ARRAYS[0],
    Memory: types.NamedTuple([*ARRAYS, from_dtype(STATE)], Memory),
}


def compiled(function: Function) -> Function:
    """At once, for the types of its annotations. Nothing here allocates, so nothing is counted."""
    *parameters, result = (TYPES[kind] for kind in function.__annotations__.values())
    options: dict[str, Any] = {
        "cache": True,
        "nogil": True,
        "_nrt": False,
        "no_cfunc_wrapper": True,
    }
    return cast(Function, njit(result(*parameters), **options)(function))


def calling(context: Any, address: Any, arguments: Any) -> Any:
    """The types and the code of `call`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        words = [builder.extract_value(values[1], place) for place in range(len(arguments))]
        kind = ir.FunctionType(ir.VoidType(), [word.type for word in words])
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), words)

    return void(int64, arguments), generate


call: Callable[[int, tuple[Any, ...]], None] = intrinsic(calling)
"""Calls the machine code at an address."""


# Finding records


@compiled
def mixed(first: int, second: int) -> int:
    both = (first * MIXERS[0]) ^ (second * MIXERS[1])
    return ((both ^ both >> 32) * MIXERS[1]) >> 32 & LOW


@compiled
def node_hash(north: int, south: int) -> int:
    return mixed(north, south) & LEAF_MARK - 1


@compiled
def leaf_hash(a: int, b: int, c: int, d: int) -> int:
    return mixed(a, b) ^ mixed(c ^ 1, d ^ 2) | LEAF_MARK


@compiled
def join(memory: Memory, north: int, south: int) -> int:
    """The node with those parts."""
    if not north | south:
        return 0
    records, slots, state = memory.records, memory.slots, memory.state
    at = hashed = node_hash(north, south)
    mask = slots.size - 1
    while slots[at & mask]:
        slot = slots[at & mask]
        node = slot & mask
        if (
            slot ^ hashed <= mask
            and records[node, NORTH] == north
            and records[node, SOUTH] == south
        ):
            return node
        at += 1
    node = state.used & LOW
    slots[at & mask], state.used = hashed & ~mask | node, node + 1
    records[node, NORTH], records[node, SOUTH] = north, south
    records[node, WHOLE] = records[node, PART] = 0
    return node


@compiled
def settle_leaf(memory: Memory) -> int:
    """The leaf whose cells have been put in the first free record."""
    records, slots, new = memory.records, memory.slots, memory.state.used & LOW
    a, b, c, d = records[new, 0], records[new, 1], records[new, 2], records[new, 3]
    if not a | b | c | d:
        return 0
    at = hashed = leaf_hash(a, b, c, d)
    mask = slots.size - 1
    while slots[at & mask]:
        slot = slots[at & mask]
        old = records[slot & mask]
        if slot ^ hashed <= mask and not old[0] ^ a | old[1] ^ b | old[2] ^ c | old[3] ^ d:
            return slot & mask
        at += 1
    slots[at & mask], memory.is_leaf[new], memory.state.used = hashed & ~mask | new, True, new + 1
    return new


@compiled
def rehash(memory: Memory) -> None:
    """Fills an empty table."""
    records, slots, mask = memory.records, memory.slots, memory.slots.size - 1
    for number in range(1, memory.state.used):
        a, b, c, d = records[number, 0], records[number, 1], records[number, 2], records[number, 3]
        at = hashed = leaf_hash(a, b, c, d) if memory.is_leaf[number] else node_hash(a, b)
        while slots[at & mask]:
            at += 1
        slots[at & mask] = hashed & ~mask | number


# Stepping


@compiled
def between(west: int, east: int) -> int:
    """The inner two of two pairs."""
    return west >> 32 & LOW | east << 32


@compiled
def stepped_leaf(memory: Memory, node: int, generations: int, time: int) -> int:
    """The future of a node of four leaves."""
    state, first = memory.state, np.int64(memory.records.ctypes.data)
    parts = memory.records[node, NORTH], memory.records[node, SOUTH]
    call(state.stepper, (first, parts[0], parts[1], state.used, generations, time, state.table))
    return settle_leaf(memory)


@compiled
def middle(memory: Memory, node: int, level: int) -> int:
    if level == 1:
        return stepped_leaf(memory, node, 0, 0)
    records = memory.records
    north, south = records[node, NORTH], records[node, SOUTH]
    upper = between(records[north & LOW, SOUTH], records[north >> 32 & LOW, SOUTH])
    lower = between(records[south & LOW, NORTH], records[south >> 32 & LOW, NORTH])
    return join(memory, upper, lower)


@compiled
def known(memory: Memory, node: int, tag: int) -> int:
    if not node:
        return 0
    memo = memory.records[node & LOW, WHOLE if tag > 0 else PART]
    return memo & LOW if memo >> 32 == tag else UNFINISHED


@compiled
def future(memory: Memory, node: int, level: int, time: int, tag: int) -> int:
    """Of a node that does not know it. If this is UNFINISHED, the next call goes on with it."""
    records, state = memory.records, memory.state
    if level == 1:
        result = stepped_leaf(memory, node, state.wholes[1] if tag > 0 else state.early[1], time)
        records[node, WHOLE if tag > 0 else PART] = result | tag << 32
        return result
    frame = state.frames[level]
    frame[ITSELF], state.turns = node, state.turns - 1
    if state.turns < 0 or state.used > state.pause_at:
        return UNFINISHED

    north, south = records[node, NORTH], records[node, SOUTH]
    nw, ne, sw, se = north & LOW, north >> 32 & LOW, south & LOW, south >> 32 & LOW
    upper = between(records[nw, SOUTH], records[ne, SOUTH])
    lower = between(records[sw, NORTH], records[se, NORTH])
    frame[0], frame[2], frame[6], frame[8] = nw, ne, sw, se
    frame[1] = join(memory, between(records[nw, NORTH], records[ne, NORTH]), upper)
    frame[3] = join(memory, records[nw, SOUTH], records[sw, NORTH])
    frame[4] = join(memory, upper, lower)
    frame[5] = join(memory, records[ne, SOUTH], records[se, NORTH])
    frame[7] = join(memory, lower, between(records[sw, SOUTH], records[se, SOUTH]))

    moves = tag > 0 or state.early[level]
    inner = (time & state.phases) + 1
    for place in range(9):
        part = frame[NINE + place]
        result = known(memory, part, inner) if moves else middle(memory, part, level - 1)
        if result == UNFINISHED:
            result = future(memory, part, level - 1, time, inner)
        if result == UNFINISHED:
            return UNFINISHED
        frame[EARLY + place] = result

    for place in range(4):
        at = EARLY + place + place // 2
        north, south = frame[at] | frame[at + 1] << 32, frame[at + 3] | frame[at + 4] << 32
        frame[FOUR + place] = join(memory, north, south)
    time = time + state.wholes[level - 1] & TIMES if moves else time
    inner = (
        state.tags[level - 1] if tag < 0 and state.tags[level - 1] else (time & state.phases) + 1
    )
    for place in range(4):
        part = frame[FOUR + place]
        result = known(memory, part, inner)
        if result == UNFINISHED:
            result = future(memory, part, level - 1, time, inner)
        if result == UNFINISHED:
            return UNFINISHED
        frame[LATE + place] = result

    north, south = frame[LATE] | frame[LATE + 1] << 32, frame[LATE + 2] | frame[LATE + 3] << 32
    result = join(memory, north, south)
    records[node, WHOLE if tag > 0 else PART] = result | tag << 32
    return result


@compiled
def has_rim(records: Records, node: int) -> bool:
    """Whether it has cells outside its middle."""
    rim = 0
    for side in (NORTH, SOUTH):
        west, east = records[records[node, side] & LOW], records[records[node, side] >> 32]
        rim |= west[side] | east[side] | west[1 - side] & LOW | east[1 - side] >> 32
    return rim != 0


@compiled
def jump(memory: Memory, root: int, level: int, least: int, time: int) -> tuple[int, int]:
    """A root and its level after the part step that is planned, which takes a root of `least`."""
    records = memory.records
    for _ in range(max(2, least - level)):  # the cells need room to spread
        north, south = records[root, NORTH], records[root, SOUTH]
        upper = join(memory, 0, north << 32) | join(memory, 0, north >> 32 & LOW) << 32
        lower = join(memory, south << 32, 0) | join(memory, south >> 32 & LOW, 0) << 32
        root, level = join(memory, upper, lower), level + 1
    tag = memory.state.tags[level]
    result = known(memory, root, tag)
    if result == UNFINISHED:
        result = future(memory, root, level, time, tag)
    if result == UNFINISHED:
        return UNFINISHED, level
    level -= 1
    while level > 1 and not has_rim(records, result):
        result, level = middle(memory, result, level), level - 1
    return result, level


# Collecting


@compiled
def mark(memory: Memory, marks: Numbers, number: int, words: int) -> None:
    """Marks a record, and those that so many of its words lead to."""
    if number and not marks[number]:
        marks[number] = 1
        for word in range(0 if memory.is_leaf[number] else words):
            mark(memory, marks, memory.records[number, word] & LOW, words)
            if word <= SOUTH:
                mark(memory, marks, memory.records[number, word] >> 32, words)


@compiled
def sweep(memory: Memory, marks: Numbers) -> None:
    """Moves the marked records together, and leaves their new numbers in `marks`."""
    records, is_leaf, count = memory.records, memory.is_leaf, 1
    for old in range(marks.size):
        if marks[old]:
            marks[old], count = count, count + 1
    for old in range(marks.size):
        was_leaf, is_leaf[old] = is_leaf[old], False
        new = marks[old]
        if new:
            is_leaf[new] = was_leaf
            for word in range(4):
                both = records[old, word]
                if not was_leaf:
                    first = np.int64(marks[both & LOW])
                    if word <= SOUTH:
                        both = first | np.int64(marks[both >> 32]) << 32
                    else:
                        both = both & ~LOW | first if first or not both & LOW else 0
                records[new, word] = both
    memory.state.used = count


# Trees in and out


@compiled
def take_in(memory: Memory, words: Records, numbers: Numbers) -> None:
    """Finds the numbers of some leaves (count, 4) or of some nodes (count, 2)."""
    for place in range(len(words)):
        if words.shape[1] == 2:
            numbers[place] = join(memory, words[place, NORTH], words[place, SOUTH])
        else:
            for word in range(4):
                memory.records[memory.state.used, word] = words[place, word]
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
