"""Follows the R-pentomino until it settles, and draws its debris and gliders in r_pentomino.png."""

import gpuca

world = gpuca.load("r-pentomino")

for generation in (100, 500, 1103):
    world.step(generation - world.generation)
    print(f"generation {generation}: {world.population} cells in {world.bounding_box()}")

world.save("r_pentomino.png", scale=2, palette="paper")
