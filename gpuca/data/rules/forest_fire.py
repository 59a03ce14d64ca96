"""Trees grow at random, lightning strikes, and fire spreads (Drossel and Schwabl, 1992)."""

import numpy as np

import gpuca

EMPTY, TREE, FIRE = range(3)


@gpuca.rule(states=["empty", "tree", "fire"], colours=["#14100c", "#2e8b3e", "#ffb030"])
def forest_fire(
    cells: np.ndarray, rng: np.random.Generator, growth: float = 0.01, lightning: float = 1e-5
) -> np.ndarray:
    fire = cells == FIRE
    near = np.roll(fire, 1, 0) | np.roll(fire, -1, 0) | np.roll(fire, 1, 1) | np.roll(fire, -1, 1)
    luck = rng.random(cells.shape)
    new = np.zeros_like(cells)
    new[(cells == TREE) | ((cells == EMPTY) & (luck < growth))] = TREE
    new[(cells == TREE) & (near | (luck < lightning))] = FIRE
    return new
