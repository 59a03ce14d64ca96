"""Life-like rules, and the random soups that they start from."""

import numpy as np
from numpy.typing import NDArray

from gpuca.rules.lifelike import LifeLike
from gpuca.rules.randomness import Purpose, keys, random_words


def life_step(cells: NDArray[np.uint8], rule: LifeLike, boundary: str) -> NDArray[np.uint8]:
    """The next generation of cells (height, width), each 0 or 1."""
    padded = np.pad(cells, 1, mode="wrap" if boundary == "torus" else "constant")
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    neighbours = across[:-2] + across[1:-1] + across[2:] - cells
    lives = np.zeros(cells.shape, bool)
    for count in rule.birth:
        lives |= (cells == 0) & (neighbours == count)
    for count in rule.survival:
        lives |= (cells == 1) & (neighbours == count)
    return lives.view(np.uint8)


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
