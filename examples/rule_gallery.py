"""Runs one soup under four rules, and shows each whole, shaded by density, in gallery.png."""

import numpy as np
from PIL import Image

import gpuca

tiles = []
for rule in ("B3/S23", "B3678/S34678", "B4678/S35678", "B3/S45678"):
    world = gpuca.load("life", size=(1024, 1024), rule=rule, boundary="torus")
    world.step(600)
    print(f"{rule:14} density {world.population / 1024**2:.3f}")
    tiles.append(world.render(fit=(256, 256), palette="phosphor"))

Image.fromarray(np.hstack(tiles)).save("gallery.png")
