"""The host's share of a round. It is one file, as numba's cache notices no change in another.

A soup is held as *pieces*: boxes of cells, at their places on its own unbounded plane. In a round
of STRIDE generations nothing travels further than STRIDE cells. So pieces that are twice that apart
cannot meet, and each can be stepped anywhere, in a *slot* with that margin round it:

      a soup's plane                     the tray, which the device steps
                   .o                    +--------+------+----+----+
       +-----+     ..o                   | +----+ | +--+ | .o |    |
       | ash |     ooo          ->       | |    | | +--+ +----+----+
       +-----+                           | +----+ +------+
                                         +--------+

After the round, each slot is cut into new pieces at its wide gaps, and pieces that have come near
share a slot in the next. One that comes out of a round as it went in is *parked*: it takes no slot,
and its box just moves on. That is how gliders leave, and how they come back if anything nears them.

Between rounds a piece's cells lie in the *store*, in rows of 64-bit words.
"""

from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from gpuca.engines.hashlife.machine import compiler

STRIDE = 16
APART = 2 * STRIDE
CUT = APART + 4
"""The gap at which a piece is cut. It is wider, so that an oscillator's sparks do not undo that."""
WIDEST, MOST_PIECES = 2048, 1024
"""A soup has outgrown the tray if a side of a slot is longer, or it is in more pieces."""
LONGEST_SPLIT = 16
"""Rounds. A piece with a longer period is not split into clusters here."""

PARKED, WAITING = -1, -2
"""In place of a slot. A soup waits while the tray is full."""
RUNNING, SETTLED, EXPLODED, OUTGROWN, OVERDUE = range(5)

PIECE = np.dtype(
    [
        *((name, "i8") for name in ("soup", "hash", "marked_hash")),
        *((name, "i4") for name in ("x", "y", "width", "height", "population", "start", "slot")),
        ("fate", "i4"),  # these three are its soup's
        ("rounds", "i4"),
        ("most_cells", "i4"),
        ("age", "i4"),  # the rounds since it was cut off, or joined by another
        *((name, "i4") for name in ("marked_age", "marked_x", "marked_y")),  # an earlier self
        *((name, "i4") for name in ("period", "dx", "dy")),  # in rounds, once it has repeated
    ],
    align=True,
)
SLOT = np.dtype([(name, "i4") for name in ("x", "y", "width", "height", "left", "top", "pieces")])
"""Its box on the soup's plane, its corner in the tray, and how many share it."""

Pieces = Annotated[NDArray[Any], "of PIECE"]
Slots = Annotated[NDArray[Any], "of SLOT"]
Words = NDArray[np.uint64]
Rows = Annotated[Words, "(rows, words)"]
Numbers = NDArray[np.int64]
Table = Annotated[Numbers, "(rows, columns)"]
Verdicts = NDArray[np.uint8]
Blocks = NDArray[np.uint16]
ONE, MIXER = np.uint64(1), np.uint64(0x9E3779B97F4A7C15)
ZERO = cast(int, np.int64(0))
"""A count that starts at a plain 0 has numba compile all that it is passed to twice."""


EXAMPLES = {
    Pieces: np.zeros(2, PIECE),
    Slots: np.zeros(2, SLOT),
    Words: np.zeros(2, np.uint64),
    Rows: np.zeros((2, 2), np.uint64),
    Numbers: np.zeros(2, np.int64),
    Table: np.zeros((2, 2), np.int64),
    Verdicts: np.zeros((2, 2), np.uint8),
    Blocks: np.zeros(2, np.uint16),
}
compiled = compiler(EXAMPLES)
inlined = compiler(
    EXAMPLES | dict.fromkeys([Any, tuple[int, Any], tuple[int, int, int]]), inlined=True
)


@inlined
def count_bits(word: Any) -> int:
    """LLVM makes one instruction of this."""
    count = 0
    while word:
        word &= word - ONE
        count += 1
    return count


@inlined
def lowest_bit(word: Any) -> int:
    return count_bits(~word & (word - ONE))


@inlined
def mixed(number: Any) -> Any:
    number = (number ^ number >> np.uint64(29)) * MIXER
    return number ^ number >> np.uint64(32)


@inlined
def word_at(tray: Rows, y: int, x: int, count: int) -> Any:
    """Up to 64 of that many cells from (x, y) on. A row has a spare word at its end."""
    column, shift = np.uint64(x >> 6), np.uint64(x & 63)
    low, high = tray[np.uint64(y), column], tray[np.uint64(y), column + ONE]
    word = low >> shift | high << ONE << (np.uint64(63) - shift)
    return word if count >= 64 else word & ((ONE << np.uint64(count)) - ONE)


@inlined
def words_in(piece: Any) -> int:
    return int((piece.width + 63 >> 6) * piece.height)


# Before a round


@inlined
def are_near(one: Any, other: Any) -> bool:
    return bool(
        (one.x < other.x + other.width) & (other.x < one.x + one.width)
        & (one.y < other.y + other.height) & (other.y < one.y + one.height)
    )  # fmt: skip


@inlined
def end_of_soup(pieces: Pieces, first: int) -> int:
    end = first + 1
    while end < len(pieces) and pieces[end].soup == pieces[first].soup:
        end += 1
    return end


@inlined
def share_slots(pieces: Pieces, slots: Slots, first: int, end: int) -> None:
    """Each of a soup's pieces gets the slot of its own number. Slots that overlap become one."""
    for number in range(first, end):
        piece, slot = pieces[number], slots[number]
        slot.x, slot.y, slot.pieces, piece.slot = piece.x - STRIDE, piece.y - STRIDE, 1, number
        slot.width, slot.height = piece.width + APART, piece.height + APART
        earlier = first
        while earlier < number:
            other = slots[earlier]
            if other.pieces and are_near(slot, other):
                right = max(slot.x + slot.width, other.x + other.width)
                bottom = max(slot.y + slot.height, other.y + other.height)
                slot.x, slot.y = min(slot.x, other.x), min(slot.y, other.y)
                slot.width, slot.height = right - slot.x, bottom - slot.y
                slot.pieces, other.pieces = slot.pieces + other.pieces, 0
                for moved in range(first, number):
                    if pieces[moved].slot == earlier:
                        pieces[moved].slot = number
                earlier = first
            else:
                earlier += 1


@compiled
def give_slots(pieces: Pieces, slots: Slots, room: int) -> int:
    """To soups in turn, until they have that many cells. Returns how many they have."""
    first = area = ZERO
    while first < len(pieces):
        end = end_of_soup(pieces, first)
        waits, fits = area >= room, end - first <= MOST_PIECES
        if fits and not waits:
            share_slots(pieces, slots, first, end)
            for number in range(first, end):
                fits &= max(slots[number].width, slots[number].height) <= WIDEST
        for number in range(first, end):
            piece, slot = pieces[number], slots[number]
            if waits or not fits:
                piece.slot, piece.fate, slot.pieces = WAITING, RUNNING if fits else OUTGROWN, 0
            elif slot.pieces == 1 and piece.period == 1:
                piece.slot, slot.pieces = PARKED, 0
            elif slot.pieces:
                area += slot.width * slot.height
        first = end
    return area


@compiled
def shelve(slots: Slots, tallest_first: Numbers, width: int) -> int:
    """Puts those slots side by side, in rows. Returns the height of them all."""
    left, top, bottom = width, 0, 0
    for turn in range(len(tallest_first)):
        slot = slots[tallest_first[turn]]
        if left + slot.width > width:
            left, top, bottom = 0, bottom, bottom + slot.height
        slot.left, slot.top = left, top
        left += slot.width
    return bottom


@compiled
def lay(pieces: Pieces, store: Words, slots: Slots, tray: Rows) -> None:
    for number in range(len(pieces)):
        piece = pieces[number]
        if piece.slot >= 0:
            slot, at = slots[piece.slot], np.uint64(piece.start)
            left, top = slot.left + piece.x - slot.x, slot.top + piece.y - slot.y
            shift = np.uint64(left & 63)
            for x in range(left, left + piece.width, 64):
                column = np.uint64(x >> 6)
                for y in range(top, top + piece.height):
                    tray[np.uint64(y), column] |= store[at] << shift
                    tray[np.uint64(y), column + ONE] |= store[at] >> ONE >> (np.uint64(63) - shift)
                    at += ONE


# After a round


@inlined
def first_part(used: Words, length: int) -> tuple[int, int, int]:
    """Of the set bits: the first, the end of those before a wide gap, and the next after it."""
    first = end = -1
    for place in range(0, length, 64):
        word = used[place >> 6]
        while word:
            start = place + lowest_bit(word)
            if first < 0:
                first = start
            elif start - end >= CUT:
                return first, end, start
            past = word + (word & ~word + ONE)  # the carry clears a run of bits, and ends past it
            end, word = place + lowest_bit(past), word & past
    return first, end, length


@inlined
def cut(tray: Rows, boxes: Table, used: Words, found: Pieces, count: int) -> int:
    """Finds the pieces in the first of the boxes, in the tray's coordinates. The rest are spare."""
    waiting, rows = 1, used[WIDEST // 64 :]
    while waiting:
        waiting -= 1
        x, y, width, height = (
            boxes[waiting, 0],
            boxes[waiting, 1],
            boxes[waiting, 2],
            boxes[waiting, 3],
        )
        for place in range(0, height, 64):
            rows[place >> 6] = 0
        for across in range(0, width, 64):
            columns = np.uint64(0)
            for place in range(0, height, 64):
                marks = np.uint64(0)
                for row in range(min(64, height - place)):
                    word = word_at(tray, y + place + row, x + across, width - across)
                    columns |= word
                    marks |= np.uint64(word != 0) << np.uint64(row)
                rows[place >> 6] |= marks
            used[across >> 6] = columns
        left, right, beside = first_part(used, width)
        top, bottom, below = first_part(rows, height)
        if left < 0:
            continue
        if beside == width and below == height:
            piece = found[count]
            piece.x, piece.y, piece.width, piece.height = (
                x + left,
                y + top,
                right - left,
                bottom - top,
            )
            count += 1
            continue
        for part in range(2):
            box = boxes[waiting]
            box[0], box[1], box[2], box[3] = x, y, width, height
            axis, start = (0, beside) if beside < width else (1, below)
            box[axis], box[axis + 2] = (
                box[axis] + part * start,
                box[axis + 2] - start if part else start,
            )
            waiting += 1
    return count


@inlined
def lift(tray: Rows, piece: Any, store: Words) -> None:
    """Takes its cells into the store, a column of words at a time, and counts and hashes them."""
    at, population = np.uint64(piece.start), 0
    total = key = mixed(np.uint64(piece.height))
    for across in range(0, piece.width, 64):
        for y in range(piece.y, piece.y + piece.height):
            store[at] = word = word_at(tray, y, piece.x + across, piece.width - across)
            key += MIXER
            total += mixed(mixed(word + key))
            population += count_bits(word)
            at += ONE
    piece.hash, piece.population = total, population


@inlined
def follow(piece: Any, was: Any) -> None:
    """Notes whether a piece that has stayed whole is as it was a round ago, or at its mark."""
    piece.age = was.age + 1
    piece.marked_hash, piece.marked_age = was.marked_hash, was.marked_age
    piece.marked_x, piece.marked_y = was.marked_x, was.marked_y
    piece.period, piece.dx, piece.dy = was.period, was.dx, was.dy
    if piece.hash == was.hash:
        piece.period, piece.dx, piece.dy = 1, piece.x - was.x, piece.y - was.y
    elif not piece.period and piece.hash == was.marked_hash:
        piece.period = piece.age - was.marked_age
        piece.dx, piece.dy = piece.x - was.marked_x, piece.y - was.marked_y
    elif piece.age - was.marked_age > was.marked_age // 4 + 4:
        mark(piece)


@inlined
def mark(piece: Any) -> None:
    piece.marked_hash, piece.marked_age = piece.hash, piece.age
    piece.marked_x, piece.marked_y = piece.x, piece.y


@inlined
def stays_before(one: Any, other: Any) -> bool:
    """Whether one of two pieces that repeat is for ever well to the west of the other, or north."""
    gap = APART + 2 * STRIDE * (one.period + other.period - 2)  # it may stray within a period
    west = one.x + one.width + gap <= other.x and one.dx * other.period <= other.dx * one.period
    north = one.y + one.height + gap <= other.y and one.dy * other.period <= other.dy * one.period
    return bool(west or north)


@inlined
def fate_of(pieces: Pieces, first: int, end: int) -> int:
    population, repeats = 0, True
    for number in range(first, end):
        population += pieces[number].population
        repeats &= pieces[number].period > 0
    if not repeats:
        return EXPLODED if population > pieces[first].most_cells else RUNNING
    for number in range(first, end):
        for earlier in range(first, number):
            one, other = pieces[number], pieces[earlier]
            in_company = (
                one.dx * other.period == other.dx * one.period
                and one.dy * other.period == other.dy * one.period
                and min(one.age, other.age) >= one.period * other.period
            )
            if not (in_company or stays_before(one, other) or stays_before(other, one)):
                return RUNNING
    return SETTLED


@compiled
def gather(
    tray: Rows,
    slots: Slots,
    old: Pieces,
    old_store: Words,
    new: Pieces,
    store: Words,
    boxes: Table,
    used: Words,
) -> int:
    """Returns how many new pieces there are. A soup that has died out has none."""
    first = count = stored = ZERO
    while first < len(old):
        end, start = end_of_soup(old, first), count
        for number in range(first, end):
            was, slot = old[number], slots[number]
            if was.slot < 0:
                new[count] = was
                piece = new[count]
                for word in range(words_in(was)):
                    store[np.uint64(stored + word)] = old_store[np.uint64(was.start + word)]
                piece.start, stored, count = stored, stored + words_in(was), count + 1
                if was.slot == PARKED:
                    piece.x, piece.y = was.x + was.dx, was.y + was.dy
                    piece.age, piece.rounds = was.age + 1, was.rounds + 1
            elif was.slot == number:
                boxes[0, 0], boxes[0, 1] = slot.left, slot.top
                boxes[0, 2], boxes[0, 3] = slot.width, slot.height
                earlier, count = count, cut(tray, boxes, used, new, count)
                for fresh in range(earlier, count):
                    piece = new[fresh]
                    piece.start, stored = stored, stored + words_in(piece)
                    lift(tray, piece, store)
                    piece.x, piece.y = piece.x + slot.x - slot.left, piece.y + slot.y - slot.top
                    piece.soup, piece.most_cells = was.soup, was.most_cells
                    piece.rounds, piece.age, piece.period = was.rounds + 1, 0, 0
                    mark(piece)
                if slot.pieces == 1 and count == earlier + 1:
                    follow(new[earlier], was)
        if old[first].slot != WAITING:
            fate = fate_of(new, start, count)
            for number in range(start, count):
                new[number].fate = fate
        first = end
    return count


# Once a soup has settled


@inlined
def root_of(parents: Numbers, place: int) -> int:
    while parents[place] > 0:
        place = parents[place]
    return place


@inlined
def link(parents: Numbers, linked: Numbers, links: int, one: int, other: int) -> int:
    """`linked` lists the places that have a parent, of which there were `links`."""
    one, other = root_of(parents, one), root_of(parents, other)
    if one == other:
        return links
    linked[links], parents[max(one, other)] = max(one, other), min(one, other)
    return links + 1


@inlined
def outline(cells: Numbers, count: int) -> tuple[int, Any]:
    """The first of some places, and a hash of the others as they lie from it."""
    first, total = cells[0], np.uint64(0)
    for cell in range(count):
        first = min(first, cells[cell])
    for cell in range(count):
        total += mixed(mixed(np.uint64(cells[cell] - first) + MIXER))
    return first, total


@inlined
def link_cells(count: int, side: int, rule: Verdicts, blocks: Blocks, fields: Table) -> int:
    """Steps that many cells until they repeat, and links those that act on each other.

    They are places in rows of that side. Returns how many places have a parent.
    """
    parents, cells, near, linked = fields[0], fields[1], fields[2], fields[3]
    start, shape = outline(cells, count)
    links = generation = ZERO
    while True:
        verdicts, touched = rule[generation % len(rule)], 0
        for cell in range(count):
            for bit in range(9):
                place = cells[cell] + (bit // 3 - 1) * side + bit % 3 - 1
                near[touched] = place
                touched += not blocks[place]
                blocks[place] |= 1 << bit
        for cell in range(count):
            for bit in range(9):
                place = cells[cell] + (bit // 3 - 1) * side + bit % 3 - 1
                if verdicts[blocks[place]] & 2:
                    links = link(parents, linked, links, place, cells[cell])
        count, generation = ZERO, generation + 1
        for turn in range(touched):
            cells[count] = near[turn]
            count += verdicts[blocks[near[turn]]] & 1
            blocks[near[turn]] = 0
        first, now = outline(cells, count)
        if now == shape and generation % len(rule) == 0:
            break
    for cell in range(count):  # a ship's cells are those that they were a period ago
        links = link(parents, linked, links, cells[cell], cells[cell] - first + start)
    return links


@compiled
def find_clusters(
    pieces: Pieces,
    store: Words,
    rule: Verdicts,
    blocks: Blocks,
    fields: Table,
    points: Table,
    clusters: Table,
) -> int:
    """Cuts pieces that repeat into clusters that do not act on each other, and returns how many.

    `rule` has for each generation and 3x3 block 1 if the middle lives, and 2 if any cell matters.
    `blocks` and the four `fields` are scratch, of which it leaves `blocks` and the first as zeros.
    It fills in `points` (cluster, x, y) and `clusters` (hash, piece, first cell's place).
    """
    parents, cells, count, done = fields[0], fields[1], 0, 0
    for number in range(len(pieces)):
        piece = pieces[number]
        splits = piece.period <= LONGEST_SPLIT
        margin = piece.period * STRIDE + 2 if splits else 1
        side, at, population = piece.width + 2 * margin, piece.start, ZERO
        for across in range(0, piece.width, 64):
            for y in range(piece.height):
                word, at = store[at], at + 1
                while word:
                    x, word = across + lowest_bit(word), word & word - ONE
                    points[1, done + population], points[2, done + population] = x, y
                    cells[population], population = (y + margin) * side + x + margin, population + 1
        links = link_cells(population, side, rule, blocks, fields) if splits else 0
        for point in range(done, done + population):
            place = (points[2, point] + margin) * side + points[1, point] + margin
            root = root_of(parents, place) if splits else 0
            if not parents[root]:  # a root holds its cluster's number, as one that is negative
                parents[root], fields[3, links], links = ~count, root, links + 1
                clusters[0, count], clusters[1, count], clusters[2, count] = 0, number, point
                count += 1
            points[0, point] = cluster = ~parents[root]
            anchor = clusters[2, cluster]
            dx, dy = points[1, point] - points[1, anchor], points[2, point] - points[2, anchor]
            clusters[0, cluster] += np.int64(mixed(mixed(np.uint64(dy * 2 * WIDEST + dx) + MIXER)))
        for link in range(links):
            parents[fields[3, link]] = 0
        done += population
    return count
