"""Random soups."""

import numpy as np
from numpy.typing import NDArray

from gpuca.rules.randomness import Purpose, keys, random_words


def soup(width: int, height: int, density: float, seed: int) -> NDArray[np.uint8]:
    """(height, width): a cell lives if its 32 coins, read as a fraction, are below `density`."""
    x, y = np.arange(width, dtype=np.uint32), np.arange(height)[:, None]
    fraction = np.zeros((height, width), np.uint32)
    for key in keys(seed, Purpose.SOUP, 0, 32):
        words = random_words(key, x[::32] // 32, y).astype("<u4")
        coins = np.unpackbits(words.view(np.uint8), axis=1, count=width, bitorder="little")
        fraction <<= 1
        fraction |= coins
    return (fraction < round(density * 2**32)).view(np.uint8)
