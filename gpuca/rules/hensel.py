"""Hensel's letters for the arrangements of a cell's neighbours, and those of the hexagonal grid.

A 3x3 block is a 9-bit number, read like a page: NW is the highest bit, and SE the lowest.
"""

import re
from functools import cache

CENTRE = 0b000_010_000
MOORE, HEXAGONAL, VON_NEUMANN = 0b111_101_111, 0b110_101_011, 0b010_101_010
RINGS = {MOORE: (7, 6, 3, 0, 1, 2, 5, 8), HEXAGONAL: (7, 3, 0, 1, 5, 8)}
"""The bits of the neighbours, clockwise from north."""

ARRANGEMENTS = {
    (MOORE, 1): "c01000000 e10000000",
    (MOORE, 2): "a11000000 c01010000 e10100000 i10001000 k10010000 n01000100",
    (MOORE, 3): "a11100000 c01010100 e10101000 i01110000 j10110000 k10100100 n11010000 "
    "q11000100 r11001000 y10010100",
    (MOORE, 4): "a11110000 c01010101 e10101010 i11011000 j10101100 k10110100 n01110100 "
    "q11100100 r11101000 t10011100 w01101100 y11010100 z11001100",
    (HEXAGONAL, 2): "o110000 m101000 p100100",
    (HEXAGONAL, 3): "o111000 m110100 p101010",
}
"""One ring for each letter. Those that are over half full are the complements of these."""


@cache
def classes(count: int, neighbourhood: int = MOORE) -> dict[str, frozenset[int]]:
    """The blocks of each letter, with the centre empty. Some counts have no letters."""
    if (rest := neighbourhood.bit_count() - count) < count:
        opposites = classes(rest, neighbourhood).items()
        return {letter: frozenset(MOORE ^ b for b in blocks) for letter, blocks in opposites}
    found = {}
    for entry in ARRANGEMENTS.get((neighbourhood, count), "").split():
        rings, bits = (entry[1:], entry[1] + entry[:1:-1]), RINGS[neighbourhood]
        turns = range(0, len(bits), 2 if neighbourhood == MOORE else 1)
        turned = {ring[turn:] + ring[:turn] for ring in rings for turn in turns}
        found[entry[0]] = frozenset(
            block
            for block in with_count(count, neighbourhood)
            if "".join(str(block >> bit & 1) for bit in bits) in turned
        )
    return found


@cache
def with_count(count: int, neighbourhood: int) -> frozenset[int]:
    return frozenset(
        b for b in range(512) if not b & CENTRE and (b & neighbourhood).bit_count() == count
    )


def blocks_of(text: str, neighbourhood: int) -> frozenset[int]:
    """The blocks that one half of a rule names, such as `2-a3`."""
    blocks: frozenset[int] = frozenset()
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", text):
        count = int(digit)
        if count > neighbourhood.bit_count():
            raise ValueError(f"a cell has only {neighbourhood.bit_count()} neighbours")
        known = classes(count, neighbourhood)
        for letter in sorted(set(letters) - known.keys()):
            raise ValueError(f"its neighbourhood has no arrangement {digit}{letter}")
        named = frozenset().union(*(known[letter] for letter in letters))
        blocks |= with_count(count, neighbourhood) - named if minus or not letters else named
    return blocks


def spelling(blocks: frozenset[int], neighbourhood: int) -> str | None:
    """The shortest text for these blocks, or None if only a MAP rule can name them."""
    text = ""
    for count in range(neighbourhood.bit_count() + 1):
        if with_count(count, neighbourhood) <= blocks:
            text += str(count)
        else:
            known = classes(count, neighbourhood)
            present = "".join(letter for letter, some in known.items() if some <= blocks)
            absent = "".join(letter for letter in known if letter not in present)
            text += f"{count}{min(present, '-' + absent, key=len)}" if present else ""
    return text if blocks_of(text, neighbourhood) == blocks else None
