"""Checks on what callers pass in, with messages that name the argument."""

import difflib
import operator
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_SEED = MAX_GENERATION = 2**64 - 1
MAX_HASHED_GENERATION = 2**512
"""For the worlds that HashLife can run."""

Item = TypeVar("Item")
Numbers = NDArray[np.integer | np.floating | np.bool_]


def whole_number(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if number < least or (most is not None and number > most):
        allowed = f"at least {short(least)}"
        if most is not None:
            allowed = f"from {short(least)} to {short(most)}"
        raise ValueError(f"{name} must be {allowed}, not {short(number)}")
    return number


def short(number: int) -> str:
    """With all its digits, unless they are too many to read."""
    return str(number) if abs(number) < 10**24 else f"{Decimal(number):.3g}"


def checked_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def real_number(name: str, value: object, least: float, most: float) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float | np.integer | np.floating)
        or not least <= value <= most
    ):
        raise ValueError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}")
    return float(value)


def width_and_height(name: str, value: object) -> tuple[int, int]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise ValueError(f"{name} must be (width, height), not {value!r}")
    return whole_number("width", value[0], 1), whole_number("height", value[1], 1)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"unknown {name} {value!r}: {suggestion(str(value), choices)}")
    return value


def list_of(name: str, value: Iterable[Item], kind: type[Item]) -> tuple[Item, ...]:
    if isinstance(value, Iterable):
        items = tuple(value)
        if all(isinstance(item, kind) for item in items):
            return items
    raise ValueError(f"{name} must be a list of gpuca.{kind.__name__}, not {value!r}")


def suggestion(word: str, choices: Collection[str], otherwise: str = "") -> str:
    lowered = {choice.lower(): choice for choice in choices}
    close = [lowered[one] for one in difflib.get_close_matches(word.lower(), lowered, n=1)]
    return (
        f"did you mean {close[0]}?" if close else otherwise or f"choose from {', '.join(choices)}"
    )


def grid(cells: ArrayLike, axes: tuple[str, ...] = ("height", "width")) -> Numbers:
    """`cells` as an array with those axes, not copied if it is one already. A row is a world."""
    array = np.asarray(cells)
    if array.ndim == 1 and len(axes) == 2:
        array = array[None]
    if array.ndim != len(axes) or array.size == 0:
        shape, least = ", ".join(axes), "x".join("1" * len(axes))
        raise ValueError(f"cells must have a shape ({shape}) from {least} up, not {array.shape}")
    return numbers(array)


def numbers(cells: ArrayLike) -> Numbers:
    array = np.asarray(cells)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"cells must be bool or real numbers, not {array.dtype}")
    return array


def check_states(cells: Numbers, states: Sequence[int], rule: str) -> None:
    """Names the first cell that is not in `states`. Works in slices, to keep memory flat."""
    cells = cells[tuple(slice(None if stride else 1) for stride in cells.strides)]  # if broadcast
    rows = max(1, 2**18 // cells[0].size)
    for top in range(0, len(cells), rows):
        part = cells[top : top + rows]
        if cells.dtype.kind == "f":
            known = np.isin(part, states)
        elif len(states) > states[-1]:
            if part.min() >= 0 and part.max() <= states[-1]:
                continue
            known = (part >= 0) & (part <= states[-1])
        else:
            known = np.logical_or.reduce([part == state for state in states])
        if not known.all():
            first, *rest = np.argwhere(~known)[0].tolist()
            value = part[first, *rest] + 0  # a number, even if it is a bool
            raise ValueError(
                f"cells{[top + first, *rest]} is {value}, and {rule} has only "
                f"the states {listed(states)}"
            )


def listed(states: Sequence[int]) -> str:
    return f"0 to {states[-1]}" if len(states) > max(3, states[-1]) else ", ".join(map(str, states))
