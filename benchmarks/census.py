"""Races `gpuca.census` against a loop over python-lifelib. Each run has soups of its own."""

from collections import Counter
from importlib import import_module
from itertools import count
from typing import Any

import gpuca
from gpuca.bench.harness import Contender, Trial

SOUPS, PEERS_SOUPS = 20_000, 400
GENERATIONS = 8192
"""One leap, which all but a few soups settle in, is quicker for lifelib than looking on the way."""
NEAR = "5o$5o$5o$5o$5o!"
GLIDER = "xq4_153"


def lifelibs_census(tree: Any, seed: int, names: dict[str, str]) -> Counter[str]:
    """It names each shape only once, and does not split pseudo-objects."""
    counts = Counter[str]()
    for soup in range(PEERS_SOUPS):
        ash = tree.hashsoup("b3s23", "C1", f"{seed}_{soup}")[GENERATIONS]
        for part in ash.components(halo=NEAR):
            if (shape := part.wechsler) not in names:
                found = part.oscar(8, False, verbose=False, return_apgcode=True, allow_guns=False)
                names[shape] = found.get("apgcode", "other")
            counts[names[shape]] += 1
    return counts


def match() -> tuple[Contender, Contender]:
    seeds, names = count(), dict[str, str]()

    def ours() -> Trial:
        found: list[gpuca.SoupCensus] = []
        return Trial(
            lambda: found.append(gpuca.census(SOUPS, seed=next(seeds))),
            lambda: abs(found[0].objects / SOUPS - 21.8) < 0.7,
        )

    def lifelibs() -> Trial:
        tree = import_module("lifelib").load_rules("b3s23").lifetree(n_layers=1)
        seed, counts = next(seeds), Counter[str]()
        return Trial(
            lambda: counts.update(lifelibs_census(tree, seed, names)),
            lambda: (
                abs(counts[GLIDER] / gpuca.census(PEERS_SOUPS, seed=seed).counts[GLIDER] - 1) < 0.03
            ),
        )

    return Contender("census", SOUPS, "soups", ours), Contender(
        "lifelib-census", PEERS_SOUPS, "soups", lifelibs
    )
