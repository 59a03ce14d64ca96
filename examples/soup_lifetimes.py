"""How long do small random soups last, and what period do they end in?"""

from collections import Counter

import gpuca

lifetimes: list[int] = []
periods: Counter[int] = Counter()
for seed in range(12):
    soup = gpuca.load("life", size=(48, 48), seed=seed, density=0.35)
    world = gpuca.Life(soup.to_numpy())
    if period := world.run_until_stable(20_000, longest_period=64):
        lifetimes.append(world.generation - period)
        periods[period] += 1

print(f"{len(lifetimes)} soups settled, after {min(lifetimes)} to {max(lifetimes)} generations")
print("periods:", dict(periods.most_common()))
