"""Pours two colours of sand, stops halfway, and shows that the snapshot has the same future."""

import gpuca

brown = gpuca.Source(row=0, centre=70, spread=9, rate=0.6, material="brown_sand")
white = gpuca.Source(row=0, centre=130, sweep=30, spread=5, rate=0.6, material="white_sand")
world = gpuca.Sand(gpuca.Blank(200, 120), seed=7, sources=[brown, white])
world.step(1500)
world.save("halfway.npz")

resumed = gpuca.load("halfway.npz")
for one in (world, resumed):
    one.step(1500)
print("same future:", world.checksum() == resumed.checksum())
print("grains by colour:", {state: n for state, n in resumed.counts().items() if state and n})
resumed.save("two_piles.png", scale=4)
