"""Hensel's letters for the arrangements of a cell's neighbours.

A 3x3 block is a 9-bit number, read like a page: NW is the highest bit, and SE the lowest.
"""

import re
from functools import cache

CENTRE = 0b000_010_000
MOORE, HEXAGONAL, VON_NEUMANN = 0b111_101_111, 0b110_101_011, 0b010_101_010
RING = (7, 6, 3, 0, 1, 2, 5, 8)
"""The bits of the neighbours, clockwise from north."""

ARRANGEMENTS = {
    1: "c01000000 e10000000",
    2: "a11000000 c01010000 e10100000 i10001000 k10010000 n01000100",
    3: "a11100000 c01010100 e10101000 i01110000 j10110000 k10100100 n11010000 q11000100 "
    "r11001000 y10010100",
    4: "a11110000 c01010101 e10101010 i11011000 j10101100 k10110100 n01110100 q11100100 "
    "r11101000 t10011100 w01101100 y11010100 z11001100",
}
"""One ring for each letter. Those of 5 to 7 neighbours are the complements of 3 to 1."""


@cache
def classes(count: int) -> dict[str, frozenset[int]]:
    """The blocks of each letter, with the centre empty."""
    if count > 4:
        return {k: frozenset(MOORE ^ b for b in blocks) for k, blocks in classes(8 - count).items()}
    found = {}
    for entry in ARRANGEMENTS.get(count, "_00000000").split():
        rings = entry[1:], entry[1] + entry[:1:-1]
        turned = [ring[turn:] + ring[:turn] for ring in rings for turn in (0, 2, 4, 6)]
        found[entry[0]] = frozenset(
            sum(int(digit) << bit for digit, bit in zip(ring, RING, strict=True)) for ring in turned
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
        if letters and neighbourhood != MOORE:
            raise ValueError("letters need the Moore neighbourhood")
        for letter in set(letters) - classes(count).keys():
            raise ValueError(f"there is no arrangement {digit}{letter}")
        named = frozenset().union(*(classes(count)[letter] for letter in letters))
        blocks |= with_count(count, neighbourhood) - named if minus or not letters else named
    return blocks


def spelling(blocks: frozenset[int], neighbourhood: int) -> str | None:
    """The shortest text for these blocks, or None if only a MAP rule can name them."""
    text = ""
    for count in range(neighbourhood.bit_count() + 1):
        if with_count(count, neighbourhood) <= blocks:
            text += str(count)
        elif neighbourhood == MOORE:
            present = "".join(k for k, some in classes(count).items() if some <= blocks)
            absent = "".join(letter for letter in classes(count) if letter not in present)
            text += f"{count}{min(present, '-' + absent, key=len)}" if present else ""
    return text if blocks_of(text, neighbourhood) == blocks else None
