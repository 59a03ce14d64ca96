"""Checks on what callers pass in, with messages that name the argument."""

import difflib
import operator
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_SEED = MAX_GENERATION = 2**64 - 1

Item = TypeVar("Item")


def whole_number(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if number < least or (most is not None and number > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be {allowed}, not {number}")
    return number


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
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return (
        f"did you mean {close[0]}?" if close else otherwise or f"choose from {', '.join(choices)}"
    )


def grid(
    cells: ArrayLike, axes: tuple[str, ...] = ("height", "width")
) -> NDArray[np.integer | np.bool_]:
    """`cells` as an array with those axes, not copied if it is one already."""
    array = np.asarray(cells)
    if array.ndim != len(axes) or array.size == 0:
        shape, least = ", ".join(axes), "x".join("1" * len(axes))
        raise ValueError(f"cells must have a shape ({shape}) from {least} up, not {array.shape}")
    if array.dtype.kind not in "biu":
        raise ValueError(f"cells must be bool or integers, not {array.dtype}: convert with astype")
    return array


def check_states(cells: NDArray[np.integer | np.bool_], states: Sequence[int], rule: str) -> None:
    """Names the first cell that is not in `states`. Works in slices, to keep memory flat."""
    rows = max(1, 2**18 // cells[0].size)
    for top in range(0, len(cells), rows):
        part = cells[top : top + rows]
        if len(states) > states[-1]:
            if part.min() >= 0 and part.max() <= states[-1]:
                continue
            known = (part >= 0) & (part <= states[-1])
        else:
            known = np.logical_or.reduce([part == state for state in states])
        if not known.all():
            first, *rest = np.argwhere(~known)[0].tolist()
            raise ValueError(
                f"cells{[top + first, *rest]} is {int(part[first, *rest])}, and {rule} has only "
                f"the states {listed(states)}"
            )


def listed(states: Sequence[int]) -> str:
    return f"0 to {states[-1]}" if len(states) > max(3, states[-1]) else ", ".join(map(str, states))
