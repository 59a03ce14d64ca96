"""Steps a world or a batch, and keeps its frames in an array.

Frames are gathered packed and unpacked together, so that the array is filled in long stretches.
"""

import math
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuca.base.memory import check_memory
from gpuca.base.packing import runs_in, unpack_into
from gpuca.engines.protocol import Clockwork

REEL_BYTES = 1 << 24
"""Of packed frames, between two unpackings."""


def gaps_between(steps: int, every: int) -> Iterator[int]:
    """The steps before each frame."""
    whole, rest = divmod(steps, every)
    return chain([0], repeat(every, whole), [rest] * (rest > 0))


def fill_frames(engine: Clockwork, steps: int, every: int, out: NDArray[Any]) -> None:
    """`out` is (worlds, time, height, width)."""
    (worlds, _, height, width), planes = out.shape, engine.dynamics.shown_planes
    most = max(1, REEL_BYTES // (4 * worlds * height * planes * runs_in(width)))
    unpack_into(out[:, 0], engine.frame()[:, :, :planes])
    done, (whole, rest) = 1, divmod(steps, every)
    for gap, end in (every, 1 + whole), (rest, out.shape[1]):
        while done < end:
            reel = engine.film(min(end - done, most), gap)
            unpack_into(out[:, done : done + reel.shape[1]], reel)
            done += reel.shape[1]


def room_for(
    out: NDArray[Any] | None, shape: tuple[int, ...], dtype: DTypeLike, largest: int
) -> NDArray[Any]:
    """The user's array if it will do, or a new one of `dtype` if there is none."""
    if out is None:
        advice = "raise `every`, ask for populations=True, or give a numpy.memmap as `out`"
        check_memory(math.prod(shape) * np.dtype(dtype).itemsize, f"a history of {shape}", advice)
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray) or out.shape != shape or not out.flags.writeable:
        raise ValueError(f"out must be a writable array of shape {shape}")
    with np.errstate(all="ignore"):
        ends = np.array([largest - 1, largest])
        if out.dtype.kind not in "biuf" or not np.array_equal(ends.astype(out.dtype), ends):
            raise ValueError(f"out must hold values up to {largest}, and {out.dtype} cannot")
    return out
