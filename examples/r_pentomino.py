"""Follows the R-pentomino until it settles, and draws its debris and gliders in r_pentomino.png."""

import gpuca

world = gpuca.Life(gpuca.Blank(1024, 1024))
world.write([[0, 1, 1], [1, 1, 0], [0, 1, 0]], x=512, y=512)

for generation in (100, 500, 1103):
    world.step(generation - world.generation)
    print(f"generation {generation}: {world.population} cells in {world.bounding_box()}")

world.save("r_pentomino.png", scale=2, region=world.bounding_box(), palette="paper")
