"""Randomness as a pure function of seed, purpose, generation and position.

Seeded results are part of gpuca's interface, so nothing here may change. The host hashes the
first three to a 64-bit key; shaders/random.glsl hashes that with the position.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Purpose(IntEnum):
    SOUP = 1
    BLOCKS = 2
    SOURCE = 3
    CHECKSUM = 4


def hash64(*numbers: ArrayLike) -> NDArray[np.uint64]:
    """Chains its arguments through SplitMix64's finaliser. They broadcast, to one axis at least."""
    state = np.zeros(1, np.uint64)
    for number in numbers:
        state = (state ^ np.asarray(number, np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return state


def keys(seed: int, purpose: Purpose, first: int, count: int) -> NDArray[np.uint32]:
    """(count, 2): the low and high halves of the keys for `first` and the numbers after it."""
    numbers = np.uint64(first) + np.arange(count, dtype=np.uint64)
    return hash64(seed, purpose, numbers).astype("<u8").view("<u4").reshape(count, 2)


def scramble(words: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A well-mixed permutation of 32-bit words, with Chris Wellons's lowbias32 constants."""
    words = (words ^ (words >> np.uint32(16))) * np.uint32(0x7FEB352D)
    words = (words ^ (words >> np.uint32(15))) * np.uint32(0x846CA68B)
    return words ^ (words >> np.uint32(16))


def scatter(half_key: np.uint32, positions: ArrayLike) -> NDArray[np.uint32]:
    """The hash of coordinates along one axis. Negative ones wrap, as they do in GLSL."""
    return scramble(np.atleast_1d(positions).astype(np.uint32) + half_key)


def random_words(key: NDArray[np.uint32], x: ArrayLike, y: ArrayLike) -> NDArray[np.uint32]:
    """32 fair coins for each (x, y)."""
    return scramble(scatter(key[0], x) + scatter(key[1], y))


def seal(low: int, high: int, width: int, height: int) -> str:
    """A checksum, from its two sums and the world's size."""
    return f"{int(hash64(width, height, (high % 2**32) << 32 | low % 2**32)[0]):016x}"
