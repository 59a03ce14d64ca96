"""Reads the sections @COLORS and @NAMES. As in Golly, a line that makes no sense is ignored."""

import re
from collections.abc import Iterable

import numpy as np

BACKGROUND, GRADIENT = (48, 48, 48), [255, 0, 0, 255, 255, 0]
"""Golly's, for the states that a file leaves out. Files' colours are chosen to go with these."""
NUMBERS = re.compile(r"(?:[a-z]+\s*=)?([\d\s,]*)", re.IGNORECASE)
"""A .colors file starts each line with color= or gradient=."""


def colours_in(lines: Iterable[str], states: int) -> dict[int, tuple[int, ...]]:
    """A line is a state and its red, green and blue, or the two ends of a gradient."""
    colours = {0: BACKGROUND, **gradient(GRADIENT, states)}
    for match in filter(None, map(NUMBERS.match, lines)):
        numbers = [int(word[:9]) for word in re.findall(r"\d+", match[1])]
        if len(numbers) >= 6:
            colours |= gradient([number & 255 for number in numbers], states)
        elif len(numbers) >= 4 and numbers[0] < states:
            colours[numbers[0]] = tuple(number & 255 for number in numbers[1:4])
    return colours


def gradient(ends: list[int], states: int) -> dict[int, tuple[int, ...]]:
    steps = np.rint(np.linspace(ends[:3], ends[3:6], states - 1)).astype(int)
    return dict(enumerate(map(tuple, steps.tolist()), 1))


def names_in(lines: Iterable[str], states: int) -> dict[int, str]:
    """A name that two states have gets their numbers, so that it tells them apart."""
    matches = filter(None, (re.fullmatch(r"(\d{1,3})\s+(.+)", line) for line in lines))
    names = {int(match[1]): match[2] for match in matches if int(match[1]) < states}
    listed = [*names.values()]
    return {state: name + f" ({state})" * (listed.count(name) > 1) for state, name in names.items()}
