"""The neighbourhoods of Larger than Life and HROT: what each cell within range adds to a count."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_RANGE = 500
LESSER_RANGES = {"L": 250, "G": 50}

SHAPES: dict[str, Callable[[Any, Any, int], Any]] = {
    "M": lambda x, y, r: True,  # Moore's square
    "N": lambda x, y, r: abs(x) + abs(y) <= r,  # von Neumann's diamond
    "C": lambda x, y, r: x * x + y * y <= r * (r + 1),  # circular
    "2": lambda x, y, r: x * x + y * y <= r * r,  # L2
    "B": lambda x, y, r: (x + y) % 2 == 1,  # checkerboard
    "D": lambda x, y, r: (x + y) % 2 == 0,  # aligned checkerboard
    "+": lambda x, y, r: x * y == 0,  # cross
    "X": lambda x, y, r: abs(x) == abs(y),  # saltire
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),  # star
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),  # hash
    "H": lambda x, y, r: abs(x - y) <= r,  # hexagonal
    "A": lambda x, y, r: (x * y == 0) | (x == y),  # asterisk
    "3": lambda x, y, r: (x * y == 0) & (x + y < 0) | (x == y) & (x >= 0),  # tripod
    "L": lambda x, y, r: abs(x) + abs(y) <= 2 * r + (y < 0),  # triangular
    "G": lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y)),  # Gaussian
}
"""The weight of the cell that is x to the east and y to the south, at range r."""

LISTED = r"(?P<shape>[@W])(?P<cells>[\dA-F]+)(?:,(?P<states>[\dA-F]+))?(?P<tiling>[HL]?)"


class Stretch(NamedTuple):
    """Cells of one row that have one weight. They are every `step`th, from `west` to `east`."""

    down: int
    west: int
    east: int
    weight: int


@dataclass(frozen=True)
class Neighbourhood:
    range: int
    shape: str = "M"
    """One of `SHAPES`, or @ for a custom one, or W for a weighted one."""
    cells: str = ""
    """Those two have hexadecimal digits."""
    state_weights: tuple[int, ...] = ()
    """With none, only state 1 is counted."""
    tiling: str = ""
    """L is triangular. H is hexagonal, which makes no difference to the cells."""

    def __post_init__(self) -> None:
        if not 1 <= self.range <= (most := LESSER_RANGES.get(self.shape, MAX_RANGE)):
            raise ValueError(f"the range must be from 1 to {most}")
        area = (2 * self.range + 1) ** 2
        lengths = {"@": [area // 4], "W": [area, 2 * area]}.get(self.shape, [0])
        if len(self.cells) not in lengths:
            raise ValueError(
                f"at range {self.range}, N{self.shape} takes {' or '.join(map(str, lengths))} "
                f"hexadecimal digits, and not {len(self.cells)}"
            )

    @classmethod
    def named(cls, reach: int, text: str) -> "Neighbourhood":
        """From what follows a rule's N."""
        if text.upper() in SHAPES:
            return cls(reach, text.upper())
        match = re.fullmatch(LISTED, text.upper())
        if match is None or (match["states"] and match["shape"] != "W"):
            raise ValueError(f"N is followed by one of {' '.join(SHAPES)}, or by @ or W and digits")
        states = tuple(int(digit, 16) for digit in match["states"] or "")
        return cls(reach, match["shape"], match["cells"].lower(), states, match["tiling"])

    @property
    def name(self) -> str:
        states = "".join(f"{weight:x}" for weight in self.state_weights)
        return f"N{self.shape}{self.cells}{',' * bool(states)}{states}{self.tiling}"

    @property
    def reach(self) -> int:
        return 2 * self.range if self.shape == "L" else self.range

    @property
    def triangular(self) -> bool:
        """If so, the cells whose x + y is odd have it upside down."""
        return "L" in (self.shape, self.tiling)

    @cached_property
    def weights(self) -> NDArray[np.int16]:
        """(2 * range + 1, 2 * reach + 1), with the cell itself in the middle."""
        y, x = np.ogrid[-self.range : self.range + 1, -self.reach : self.reach + 1]
        shape = y.size, x.size
        if self.shape in SHAPES:
            return np.broadcast_to(SHAPES[self.shape](x, y, self.range), shape).astype(np.int16)
        if self.shape == "@":
            bits = np.unpackbits(np.frombuffer(bytes.fromhex(self.cells), np.uint8))
            return np.insert(bits, bits.size // 2, 1).reshape(shape).astype(np.int16)
        digits = len(self.cells) // x.size**2
        codes = np.array([int(code, 16) for code in re.findall("." * digits, self.cells)])
        negative, size = np.divmod(codes.reshape(shape), 16**digits // 2)
        return np.where(negative, -size, size).astype(np.int16)

    @property
    def uncounted(self) -> int:
        """What the cell itself weighs that HROT leaves out of its count."""
        return 0 if self.shape in "GW" else int(self.weights[self.range, self.reach])

    @cached_property
    def extremes(self) -> tuple[int, int]:
        """The least that the weights can add up to, and the greatest."""
        weights, heaviest = self.weights, max(self.state_weights, default=1)
        least, most = (heaviest * int(weights[side].sum()) for side in (weights < 0, weights > 0))
        return least, most

    def sum_amid(self, state: int) -> int:
        """Where every cell is dead, or every cell alive."""
        return (self.state_weights or (0, 1))[state] * int(self.weights.sum())

    @property
    def step(self) -> int:
        return 2 if self.shape in "BD" else 1

    def stretches(self) -> Iterator[Stretch]:
        """They add up to the weights. A long one runs on under any heavier cells."""
        step = self.step
        for down, row in enumerate(self.weights, -self.range):
            for start, sign in ((start, sign) for start in range(step) for sign in (1, -1)):
                west = start - self.reach
                for first, end, weight in layers(np.maximum(0, sign * row[start::step])):
                    yield Stretch(down, west + step * first, west + step * (end - 1), sign * weight)


def layers(heights: NDArray[np.int16]) -> Iterator[tuple[int, int, int]]:
    """A skyline as level slabs, each with its first place, its end and its thickness."""
    rises, begun = np.diff(heights, prepend=0, append=0), []
    for place in np.flatnonzero(rises).tolist():
        if (rise := int(rises[place])) > 0:
            begun.append((place, rise))
        while rise < 0:
            first, thickness = begun.pop()
            yield first, place, min(thickness, -rise)
            if (rise := rise + thickness) > 0:
                begun.append((first, rise))
