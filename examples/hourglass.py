"""Builds an hourglass from arrays, times it, and records it to hourglass.gif."""

import numpy as np

import gpuca

y, x = np.ogrid[-60:61, -40:41]
glass = abs(x) > abs(y) // 2 + 1
layers = np.array([6, 14, 15, 14])[y // 5 % 4]
cells = np.where(glass, 7, np.where((y < 0) & (y > -50), layers, 0))

world = gpuca.Sand(cells, seed=1)
trial = world.copy()
trial.run_until_stable(100_000)
print(f"the sand runs for {trial.generation} steps")

world.record("hourglass.gif", trial.generation, every=10, scale=4, palette="dusk")
