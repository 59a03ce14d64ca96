"""Catagolue's apgcodes, such as xq4_153: strips of five rows, with a digit for each column.

With more than two states, each binary digit of them has a layer, and `_` parts the layers.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gpuca.formats.patterns.metadata import Heading
from gpuca.formats.patterns.pattern import Notes, Pattern
from gpuca.formats.patterns.text import Text, default_corner
from gpuca.rules.rule import Rule

APGCODE = re.compile(r"x([spq])(\d{1,18})_((?:[0-9a-xz_]|y[0-9a-z]){1,100000})")
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
BLANKS = {"0": 1, "w": 2, "x": 3} | {f"y{digit}": 4 + more for more, digit in enumerate(DIGITS)}
GAPS = {length: gap for gap, length in BLANKS.items()}
STRIP = 5
AGING = ("moore", "larger")
"""The families whose further states are those of Generations."""


@cache
def layers_of(rule: Rule) -> NDArray[np.int64]:
    """For each state, the layers that it is in, as bits.

    A dying cell is in layer 1, and the layers above count the generations that it has left.
    """
    states = np.arange(rule.states[-1] + 1)
    if rule.family in AGING:
        states[2:] = 4 * (len(states) - states[2:]) - 2
    return states


def spelled(cells: NDArray[np.uint8], rule: Rule) -> str:
    """What follows an apgcode's first `_`, for cells (height, width) as they lie."""
    layers = layers_of(rule)[cells]
    count = max(1, int(layers.max(initial=0)).bit_length())
    return "_".join(spelled_layer(layers >> layer & 1) for layer in range(count))


def spelled_layer(bits: NDArray[np.int64]) -> str:
    strips = (bits[top : top + STRIP] for top in range(0, len(bits), STRIP))
    columns = ((1 << np.arange(len(strip))) @ strip for strip in strips)
    text = "z".join("".join(DIGITS[n] for n in some.tolist()).rstrip("0") for some in columns)
    return re.sub(f"0{{2,{max(GAPS)}}}", lambda gap: GAPS[len(gap[0])], text.rstrip("z")) or "0"


def points_in(layer: str) -> Iterator[tuple[int, int]]:
    x = top = 0
    for item in re.findall("y.|.", layer):
        if item == "z":
            x, top = 0, top + STRIP
        elif item in BLANKS:
            x += BLANKS[item]
        else:
            yield from ((x, top + row) for row in range(STRIP) if int(item, 32) >> row & 1)
            x += 1


def read_apgcode(text: Text) -> Pattern:
    (line, code), *others = islice(((n, words.strip()) for n, words in text.lines() if words), 2)
    match = APGCODE.fullmatch(code)
    if match is None:
        raise text.error(line, "this is not the apgcode of a still life, oscillator or spaceship")
    if others:
        raise text.error(others[0][0], "an apgcode stands alone, on one line")
    (kind, number, layers), spec = match.groups(), Heading(text).spec()
    found: dict[tuple[int, int], int] = {}
    for place, layer in enumerate(layers.split("_")):
        for point in points_in(layer):
            found[point] = found.get(point, 0) | 1 << place
    if kind == "s" and len(found) != int(number):
        raise text.error(
            line, f"xs{number} stands for {number} cells, and this code has {len(found)}"
        )
    if re.findall("y.|.", layers)[-1][0] in "wxyz_":
        raise text.error(line, "the code is cut off after a gap")
    states = {bits: state for state, bits in enumerate(layers_of(spec.rule).tolist())}
    if not states.keys() >= {*found.values()}:
        raise text.error(
            line, f"its layers spell a state that {spec.rule.name} lacks: give its rule"
        )
    xs, ys = np.reshape([*found], (-1, 2)).T
    pattern = Pattern.from_points(xs, ys, [states[bits] for bits in found.values()])
    corner = default_corner(spec, pattern.box.right, pattern.box.bottom)
    return pattern.placed(*corner, spec=spec, notes=Notes(code))
