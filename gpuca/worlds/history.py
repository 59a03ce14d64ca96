"""Steps a world or a batch, and keeps its frames in an array.

Frames are gathered packed and unpacked together, so that the array is filled in long stretches.
"""

import math
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuca.base.arguments import short
from gpuca.base.memory import check_memory
from gpuca.base.packing import Packed, runs_in, unpack_into
from gpuca.engines.protocol import Clockwork

REEL_BYTES = 1 << 24
"""Of packed frames, between two unpackings."""
LONG_ROW = 256
"""Cells. NumPy is slow to unpack many shorter rows, unless it can take them as one."""


def gaps_between(steps: int, every: int) -> Iterator[int]:
    """The steps before each frame."""
    whole, rest = divmod(steps, every)
    return chain([0], repeat(every, whole), [rest] * (rest > 0))


def reels(engine: Clockwork, steps: int, every: int) -> Iterator[tuple[slice, Packed]]:
    """Some of the times, and their frames as (worlds, times, height, shown planes, runs)."""
    start = engine.frame()[:, None, :, : engine.dynamics.shown_planes]
    yield slice(0, 1), start
    most, done, (whole, rest) = max(1, REEL_BYTES // start.nbytes), 1, divmod(steps, every)
    for gap, end in (every, 1 + whole), (rest, 1 + whole + (rest > 0)):
        while done < end:
            reel = engine.film(min(end - done, most), gap)
            yield slice(done, done + reel.shape[1]), reel
            done += reel.shape[1]


def frames_of(
    engine: Clockwork, steps: int, every: int, shape: tuple[int, ...], out: NDArray[Any] | None
) -> NDArray[Any]:
    """`shape` is (worlds, time, height, width), with no first axis for a single world."""
    *rows, width = shape
    worlds, largest = (
        np.s_[...] if len(shape) == 4 else np.s_[None],
        engine.dynamics.rule.states[-1],
    )
    if out is None and largest == 1 and (width % 32 == 0 or width >= LONG_ROW):
        # One call then unpacks all of it into its place, which saves a copy.
        check_room(shape, 1.25)
        packed = np.empty((*rows, runs_in(width)), "<u4")
        for times, reel in reels(engine, steps, every):
            packed[worlds][:, times] = reel[..., 0, :]
        axis, count = (-1, width) if width % 32 else (None, None)
        return np.unpackbits(packed.view(np.uint8), axis, count, "little").reshape(shape)
    out = room_for(out, shape, np.uint8, largest)
    for times, reel in reels(engine, steps, every):
        unpack_into(out[worlds][:, times], reel)
    return out


def check_room(shape: tuple[int, ...], item_bytes: float) -> None:
    advice = "raise `every`, ask for populations=True, or give a numpy.memmap as `out`"
    lengths = ", ".join(map(short, shape))
    check_memory(int(math.prod(shape) * item_bytes), f"a history of ({lengths})", advice)


def room_for(
    out: NDArray[Any] | None, shape: tuple[int, ...], dtype: DTypeLike, largest: int
) -> NDArray[Any]:
    """The user's array if it will do, or a new one of `dtype` if there is none."""
    if out is None:
        check_room(shape, np.dtype(dtype).itemsize)
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray) or out.shape != shape or not out.flags.writeable:
        raise ValueError(f"out must be a writable array of shape {shape}")
    check_holds(out, largest)
    return out


def holds(array: NDArray[Any], largest: int) -> bool:
    """Whether it keeps the whole numbers up to that one apart."""
    kind = array.dtype.kind
    if kind == "f":
        return largest <= 2 << int(np.finfo(array.dtype).nmant)
    if kind in "iu":
        return largest <= np.iinfo(array.dtype).max
    return kind == "O" or (kind == "b" and largest <= 1)


def check_holds(out: NDArray[Any], largest: int) -> None:
    if not holds(out, largest):
        raise ValueError(f"out must hold values up to {short(largest)}, and {out.dtype} cannot")


def gathered(
    counts: Iterator[int | NDArray[np.int64]], out: NDArray[Any], may_widen: bool
) -> NDArray[Any]:
    """Along the last axis. An unbounded world's may outgrow the array."""
    for time, count in enumerate(counts):
        if isinstance(count, int) and not holds(out, count):
            out = out.astype(object) if may_widen else out
            check_holds(out, count)
        out[..., time] = count
    return out
