"""The worlds that `gpuca verify` runs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from gpuca import reference
from gpuca.formats.sand.tables import built_in
from gpuca.formats.tabled.sections import rule_in
from gpuca.gl.device import PATHS
from gpuca.rules.families import FAMILIES, parse_rule
from gpuca.rules.rule import Rule
from gpuca.rules.sources import Drain, Source
from gpuca.worlds.life import Life
from gpuca.worlds.loading import load
from gpuca.worlds.sand import Sand
from gpuca.worlds.settings import RuleChoice
from gpuca.worlds.world import World

CALLS = (1, 1, 4, 16, 37, 100)
"""Steps for each call: every depth of pass alone, then mixed, from odd and even generations."""
SEED = 0xFEDCBA9876543210


def scattered_sand(width: int, height: int, **settings: Any) -> Sand:
    states = np.array([0] * 12 + [6, 14, 14, 15, 7], np.uint8)
    return Sand(np.random.default_rng(0).choice(states, (height, width)), SEED, **settings)


def scattered_elements(width: int, height: int, **settings: Any) -> Sand:
    states = np.array([0] * 15 + [*built_in("elements").values()], np.uint8)
    cells = np.random.default_rng(0).choice(states, (height, width))
    return Sand(cells, SEED, materials="elements", **settings)


def soup(width: int, height: int, **settings: Any) -> World:
    return load("life", (width, height), SEED, density=0.4, **settings)


def noise(rule: RuleChoice, width: int, height: int, **settings: Any) -> World:
    return load("noise", (width, height), SEED, rule=rule, **settings)


def random_tree(states: int, neighbours: int, nodes: int = 40) -> Rule:
    """With that many nodes at each level. It leaves empty space as it is."""
    random, lines = np.random.default_rng(states), []
    for level in range(neighbours + 1):
        first = nodes * (level - 1) if level else 0
        branches = first + random.integers(nodes if level else states, size=(nodes, states))
        branches[:, 0] = first
        lines += [f"{level + 1} {' '.join(map(str, row))}" for row in branches]
    head = f"num_states={states}", f"num_neighbors={neighbours}", f"num_nodes={len(lines)}"
    return rule_in("\n".join([*head, *lines]), f"Random{states}", "a random tree")


def tree_noise(states: int, neighbours: int, **settings: Any) -> World:
    return noise(random_tree(states, neighbours), 161, 97, **settings)


def all_states(rule: str, size: tuple[int, int], **settings: Any) -> World:
    """Mostly 0 and 1, with every other state here and there."""
    random, shape = np.random.default_rng(0), size[::-1]
    rare = random.choice(parse_rule(rule).rule.states, shape) * (random.random(shape) < 0.2)
    return Life(np.maximum(rare, random.random(shape) < 0.4), rule, **settings)


def island(make: Callable[..., World], **settings: Any) -> World:
    """A small lively patch, on a corner of four tiles of an empty world."""
    patch, world = make(40, 40, **settings).to_numpy(), make(800, 200, **settings)
    world.clear()
    world.write(patch, 236, 12)
    return world


def loose_fault(world: Sand) -> str | None:
    got, wanted = world.loose_grains(), reference.loose_grains(world.to_numpy(), world.dynamics)
    wrong = f"the count of loose grains is {got}, and should be {wanted}"
    return None if got == wanted else f"generation {world.generation}: {wrong}"


@dataclass(frozen=True)
class Case:
    name: str
    build: Callable[..., World]
    tuning: Mapping[str, Any] = field(default_factory=dict)
    calls: tuple[int, ...] = CALLS
    paths: tuple[str, ...] = PATHS
    more: Callable[[Any], str | None] = lambda world: None
    """A further check of the world at the end."""


SandCase = partial(Case, more=loose_fault)
COMPUTE = ("compute",)
# Long kernels take seconds to compile, and every rule shares the code that makes them long.
SHORT = {"pairs": 1}
SHALLOW = {**SHORT, "depths": (3, 1)}
RESIDENT = {"resides": True}
BANDS, SLEEP = {**SHORT, "band_rows": 80}, {"sleep_cells": 0}
CASES = (
    Case("life", partial(soup, 417, 301)),
    Case(
        "life, in long strips", partial(soup, 300, 600), {**SHORT, "invocations": 1}, (32,), COMPUTE
    ),
    Case("life, torus", partial(soup, 256, 129, boundary="torus"), SHALLOW),
    Case("life, odd torus in bands", partial(soup, 133, 211, boundary="torus"), BANDS),
    Case("life, sleeping tiles", partial(island, soup), SLEEP, (16, 64, 37), COMPUTE),
    Case("life, small and long", partial(soup, 97, 61), RESIDENT, (1, 600), COMPUTE),
    Case(
        "life, a small torus", partial(soup, 100, 61, boundary="torus"), RESIDENT, (1, 600), COMPUTE
    ),
    Case("life, a new rule", partial(soup, 97, 61, rule="B35/S236"), {"work_per_stage": 1e30}),
    Case("life, infinite", partial(soup, 97, 61, boundary="infinite")),
    *(
        Case(f"life on {grid}", partial(all_states, f"Life{grid}", (61, 61)))
        for grid in (":T61+7,61", ":K61*,61", ":C61", ":S61")
    ),
    *(
        Case(rule, partial(all_states, rule, (161, 97)), SHALLOW)
        for family in FAMILIES
        for rule in family.samples
    ),
    Case("cyclic, torus", partial(noise, "cyclic", 161, 97, boundary="torus"), SHALLOW),
    Case("hpp, small and long", partial(noise, "hpp", 60, 27), RESIDENT, (1, 99), COMPUTE),
    Case("forest-fire, in bands", partial(noise, "forest-fire", 161, 211), BANDS),
    Case("ising, torus", partial(noise, "ising", 160, 98, boundary="torus"), SHALLOW),
    Case("traffic, torus", partial(noise, "traffic", 161, 23, boundary="torus"), SHALLOW),
    Case(
        "sandpile, sleeping tiles",
        partial(island, partial(noise, "sandpile")),
        SLEEP | SHALLOW,
        (16, 64, 37),
        COMPUTE,
    ),
    Case("a rule tree, torus", partial(tree_noise, 9, 4, boundary="torus"), SHALLOW),
    Case("a rule tree of many states", partial(tree_noise, 200, 8), SHALLOW),
    SandCase("sand", partial(scattered_sand, 417, 151)),
    SandCase("sand, small and long", partial(scattered_sand, 60, 27), RESIDENT, (1, 99), COMPUTE),
    SandCase("sand, sleeping tiles", partial(island, scattered_sand), SLEEP, (16, 64, 37), COMPUTE),
    SandCase(
        "sand with a source, in bands",
        partial(scattered_sand, 161, 211, sources=[Source(41, 80, 50, spread=70, rate=2.5)]),
        BANDS | SHALLOW,
    ),
    SandCase(
        "elements, a source, a drain",
        partial(
            scattered_elements,
            161,
            97,
            sources=[Source(3, 80, 50, 70, 2.5, "water")],
            drains=[Drain(96, 20, 99)],
        ),
        SHALLOW,
    ),
)


def hashlife_cases() -> Iterator[Case]:
    for rule in ("Life", *(rule for family in FAMILIES for rule in family.samples)):
        found = parse_rule(rule).rule
        if found.update and not found.needs_bounds:
            yield Case(rule, partial(all_states, rule, (47, 33)), calls=(1, 2, 21))
    yield Case("hpp", partial(noise, "hpp", 47, 33))
    yield Case("a rule tree", partial(tree_noise, 200, 8))
