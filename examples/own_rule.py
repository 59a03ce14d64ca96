"""An epidemic, written in numpy: how far does it get at each rate of infection?"""

from typing import Any

import numpy as np

import gpuca

WELL, ILL, IMMUNE = range(3)


@gpuca.rule(states=["well", "ill", "immune"], colours=["white", "crimson", "steelblue"])
def epidemic(cells: Any, rng: np.random.Generator, infection: float = 0.5) -> Any:
    contacts = gpuca.convolve(cells == ILL, [[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    catches = rng.random(cells.shape) < 1 - (1 - infection) ** contacts
    return np.where(cells == WELL, catches, IMMUNE)


start = np.zeros((128, 128), np.uint8)
start[60:68, 60:68] = ILL
rates = 0.4, 0.45, 0.5, 0.55, 0.6
batch = gpuca.World.batch(start, [epidemic.using(infection=rate) for rate in rates])
batch.step(300)
for rate, count in zip(rates, batch.counts()[IMMUNE], strict=True):
    print(f"infection {rate:.2f}: {count / start.size:.0%} have had it")
batch.save("epidemics.png", scale=2, columns=len(rates))
