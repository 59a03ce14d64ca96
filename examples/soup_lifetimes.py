"""How long do small random soups last, and what period do they end in?"""

from collections import Counter

import numpy as np

import gpuca

soups = np.random.default_rng(0).random((100, 32, 32)) < 0.35
steps, periods = gpuca.Life.batch(soups).run_until_stable(20_000, longest_period=64)
lifetimes = (steps - periods)[steps >= 0]

print(f"{len(lifetimes)} soups settled, after {min(lifetimes)} to {max(lifetimes)} generations")
print("periods:", dict(Counter(periods.tolist()).most_common()))
