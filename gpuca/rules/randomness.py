"""Randomness as a pure function of seed, purpose, generation and position.

Seeded results are part of gpuca's interface, so nothing here may change. The host hashes the
first three to a 64-bit key; shaders/random_hash.glsl hashes that with the position.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Purpose(IntEnum):
    SOUP = 1
    STEP = 2
    SOURCE = 3
    CHECKSUM = 4
    HEADING = 5
    SCENE = 6


MULTIPLIERS = np.uint32(0x7FEB352D), np.uint32(0x846CA68B)
"""Those of Chris Wellons's lowbias32."""
FIRST_RUN = 4
"""Runs are hashed as if they were this far east, which leaves places for coins of whole rows."""
RUN_SLOTS = 8
"""A checksum hashes plane p of run r at RUN_SLOTS * r + p."""
TOSS_STEP, COIN_MULTIPLIER, COIN_TURN = 0x9E3779B9, np.uint32(0xC61D672B), 13
FRACTION_BITS = 27
TURN_ORDER = (
    17, 3, 26, 9, 22, 0, 13, 30, 19, 6, 11, 28, 24, 2, 15, 20,
    8, 31, 5, 18, 12, 27, 23, 1, 10, 16, 29, 7, 21, 25, 4, 14,
)  # fmt: skip
"""The order in which a word's cells start to win, as the odds rise."""

HASH_DEFINES = {
    "MULTIPLIERS": tuple(f"{multiplier}u" for multiplier in MULTIPLIERS),
    "FIRST_RUN": FIRST_RUN,
    "RUN_SLOTS": RUN_SLOTS,
    "FRACTION_BITS": FRACTION_BITS,
}
"""For every shader that includes random_hash.glsl."""


def hash64(*numbers: ArrayLike) -> NDArray[np.uint64]:
    """Chains its arguments through SplitMix64's finaliser. They broadcast, to one axis at least."""
    state = np.zeros(1, np.uint64)
    for number in numbers:
        state = (state ^ np.asarray(number, np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return state


def keys(seed: ArrayLike, purpose: Purpose, first: int, count: int) -> NDArray[np.uint32]:
    """(count, 2): the low and high halves of the keys for `first` and the numbers after it.

    Seeds (worlds, 1) give (worlds, count, 2).
    """
    numbers = np.uint64(first) + np.arange(count, dtype=np.uint64)
    return hash64(seed, purpose, numbers)[..., None].astype("<u8").view("<u4")


def scramble(words: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A well-mixed permutation of 32-bit words."""
    words = (words ^ (words >> np.uint32(16))) * MULTIPLIERS[0]
    words = (words ^ (words >> np.uint32(15))) * MULTIPLIERS[1]
    return words ^ (words >> np.uint32(16))


def scatter(half_key: np.uint32, positions: ArrayLike) -> NDArray[np.uint32]:
    """The hash of coordinates along one axis. Negative ones wrap, as they do in GLSL."""
    return scramble(np.atleast_1d(positions).astype(np.uint32) + half_key)


def random_words(key: NDArray[np.uint32], x: ArrayLike, y: ArrayLike) -> NDArray[np.uint32]:
    """32 fair coins for each (x, y)."""
    return scramble(scatter(key[0], x) + scatter(key[1], y))


def coins(
    key: NDArray[np.uint32], x: NDArray[np.integer], y: ArrayLike, toss: int | None = None
) -> NDArray[np.bool_]:
    """A fair coin for each cell. `x` has one axis, and `y` broadcasts against it."""
    return (draws(key, x, y, toss) >> (x & 31).astype(np.uint32) & 1).astype(bool)


def fractions(
    key: NDArray[np.uint32], toss: int, x: NDArray[np.integer], y: ArrayLike
) -> NDArray[np.uint32]:
    """A uniform number below 2^32 for each cell, to compare with a `threshold`.

    A run of 32 cells shares one draw. Its top five bits turn `TURN_ORDER` round the run, which
    gives each cell its own top five, and its other bits follow.
    """
    draw = draws(key, x, y, toss)
    turns = np.array(TURN_ORDER, np.uint32)[x.astype(np.uint32) - (draw >> FRACTION_BITS) & 31]
    fraction: NDArray[np.uint32] = turns << FRACTION_BITS | draw & (1 << FRACTION_BITS) - 1
    return fraction


def draws(
    key: NDArray[np.uint32], x: NDArray[np.integer], y: ArrayLike, toss: int | None
) -> NDArray[np.uint32]:
    runs, run_of = np.unique(x >> 5, return_inverse=True)
    words = random_words(key, runs + FIRST_RUN, y)
    if toss is not None:
        words *= scramble(np.array([toss + 1], np.uint32)) | 1
    return words[..., run_of]


def own_fractions(
    key: NDArray[np.uint32], toss: int, x: NDArray[np.integer], y: ArrayLike
) -> NDArray[np.uint32]:
    """Like `fractions`, but each cell's is independent: every binary digit is a coin of its own.

    A run's coins come from a small generator, which two hashes start. It has the form of Mark
    Overton's RomuDuoJr, and takes three operations for 32 coins, where a hash takes nine.
    """
    runs, run_of = np.unique(x >> 5, return_inverse=True)
    down = scatter(key[1], y)
    coins = scramble(scatter(key[0], runs) + down + np.uint32(toss * TOSS_STEP % 2**32))
    spare = scramble(coins + down)
    fraction = np.zeros((*coins.shape[:-1], 32 * len(runs)), np.uint32)
    for _ in range(32):
        fraction <<= 1
        fraction |= np.unpackbits(coins.astype("<u4").view(np.uint8), -1, bitorder="little")
        coins, spare = spare * COIN_MULTIPLIER, spare - coins
        spare = spare << np.uint32(COIN_TURN) | spare >> np.uint32(32 - COIN_TURN)
    return fraction.take(32 * run_of + (x & 31), -1)


def threshold(odds: float) -> int:
    """In units of 2^-32, and never 0 for odds that are not."""
    return max(round(odds * 2**32), odds > 0)


def chance(odds: float) -> str:
    """The odds as an `Odds` of shaders/random_chance.glsl."""
    count, fraction = divmod(threshold(odds), 1 << FRACTION_BITS)
    sure, maybe = (
        sum(1 << bit for bit, turn in enumerate(TURN_ORDER) if turn < turns)
        for turns in (count, count + 1)
    )
    return f"Odds({sure}u, {maybe}u, {fraction}u)"


def seal(sums: ArrayLike, width: int, height: int) -> list[str]:
    """A checksum for each world, from their two sums (2, worlds) and their size."""
    low, high = np.asarray(sums, np.uint64) & np.uint64(0xFFFFFFFF)
    return [
        f"{hashed:016x}" for hashed in hash64(width, height, high << np.uint64(32) | low).tolist()
    ]
