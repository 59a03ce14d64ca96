"""Cars speed up, keep their distance and dawdle, and so jam (Nagel and Schreckenberg, 1992).

Each row is a lane. A cell is 0, or 1 more than its car's speed.
"""

import numpy as np

import gpuca

FASTEST = 5


@gpuca.rule(states=FASTEST + 2, colours="#101418 #ff3b30 #ff8c2b #ffd23f #b5e655 #4cd97b #3fd0e0")
def traffic(cells: np.ndarray, rng: np.random.Generator, dawdling: float = 0.2) -> np.ndarray:
    car = cells > 0
    speed = np.minimum(cells, FASTEST)
    for gap in reversed(range(FASTEST)):
        speed[np.roll(car, -1 - gap, -1) & (speed > gap)] = gap
    speed[(speed > 0) & (rng.random(cells.shape) < dawdling)] -= 1
    new = np.zeros_like(cells)
    for ahead in range(FASTEST + 1):
        new[np.roll(car & (speed == ahead), ahead, -1)] = ahead + 1
    return new
