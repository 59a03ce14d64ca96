"""Worlds that gpuca makes by name, at any size."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from gpuca.base.files import FileName, ending
from gpuca.base.geometry import DEFAULT_SIZE, Region, Size, centred
from gpuca.formats.contents import Content, Readable
from gpuca.formats.sand.blueprints import read_scene
from gpuca.formats.sand.tables import DATA, TableChoice
from gpuca.gl.discovery import DeviceChoice
from gpuca.rules.families import bare, spelled
from gpuca.rules.randomness import Purpose, keys, random_words
from gpuca.worlds.building import build
from gpuca.worlds.kinds import kind_for
from gpuca.worlds.rule_files import WOLFRAM
from gpuca.worlds.saving import SLICE_CELLS
from gpuca.worlds.settings import RuleChoice, find_rule
from gpuca.worlds.world import Blank, World


@dataclass(frozen=True)
class Request:
    device: DeviceChoice
    path: str | None
    size: Size | None = None
    seed: int = 0
    rule: RuleChoice = "B3/S23"
    boundary: str | None = None
    density: float = 0.5
    materials: TableChoice | None = None


def blank(request: Request) -> tuple[World, Region]:
    """An empty world, and the part to draw in, which is all of it unless it is unbounded."""
    spec = find_rule(request.rule, row=request.size is not None and request.size[1] == 1)
    size = request.size or (spec.size[0] or DEFAULT_SIZE[0], spec.size[1] or DEFAULT_SIZE[1])
    if any(side not in (0, asked) for side, asked in zip(spec.size, size, strict=True)):
        raise ValueError(f"the rule {spelled(spec)} has another size than {size[0]}x{size[1]}")
    where: dict[str, Any] = {"seed": request.seed, "device": request.device, "path": request.path}
    return kind_for(spec.rule)(Blank(*size), spec, request.boundary, **where), Region(0, 0, *size)


def life(request: Request) -> World:
    world, region = blank(request)
    world.fill_soup(request.density, request.seed, region[2:])
    return world


def noise(request: Request) -> World:
    world, region = blank(request)
    key, count = keys(request.seed, Purpose.SCENE, 0, 1)[0], np.uint64(len(world.states))
    world.reserve(region)
    for strip in region.strips(SLICE_CELLS):
        y, x = np.ogrid[strip.y : strip.bottom, : strip.width]
        world.write((random_words(key, x, y) * count >> 32).astype(np.uint8), 0, strip.y)
    return world


def dot(request: Request) -> World:
    world, region = blank(request)
    world.fill(1, middle(region, region.area))
    return world


def heap(request: Request) -> World:
    world, region = blank(request)
    world.fill(world.states[-1], middle(region, 2))
    return world


def burst(request: Request) -> World:
    world = noise(request)
    world.fill(world.states[-1], middle(world.extent, 4))
    return world


def middle(region: Region, parts: int) -> Region:
    """A square whose side is one in that many parts of the shorter side."""
    side = max(1, min(region[2:]) // parts)
    return centred(Region(0, 0, side, side), region[2:], keep_parity=False)


def draw_square(world: World, size: Size) -> None:
    """Leaves only the outermost ring of cells alive."""
    width, height = size
    world.clear()
    for y in (0, height - 1):
        world.fill(1, (0, y, width, 1))
    for x in (0, width - 1):
        world.fill(1, (x, 0, 1, height))


def square(request: Request) -> World:
    world, region = blank(request)
    draw_square(world, region[2:])
    return world


def from_file(file: FileName, request: Request) -> World:
    blueprint = read_scene(file, request.materials)
    return build(blueprint, request.size, request.seed, request.device, request.path)


@dataclass(frozen=True)
class Scene:
    summary: str
    build: Callable[[Request], World]
    options: tuple[str, ...] = ()
    """What it takes beside a size and a seed."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Its own, for fields of a `Request`."""


def sand_scene(file: FileName, summary: str = "") -> Scene:
    return Scene(summary, partial(from_file, file), ("materials",))


SAND = {
    "sand": "sand pouring onto two walls",
    "hourglass": "layers of sand run through a glass",
    "volcano": "lava flows down to the sea",
    "galton": "grains bounce off pegs into a bell curve",
    "dam": "a wall of water and oil collapses",
    "forest": "a fire spreads through the trees",
}

ANY_RULE, SOUP = ("rule", "boundary"), ("rule", "boundary", "density")
TORUS = {"boundary": "torus"}

RULE_SCENES = {
    "forest-fire": Scene("trees grow, and lightning strikes", life, SOUP, TORUS),
    "ising": Scene("a magnet's spins line up", life, SOUP, TORUS),
    "sandpile": Scene("a heap topples into a fractal", heap, ANY_RULE),
    "cyclic": Scene("noise turns into spirals", noise, ANY_RULE, TORUS),
    "hpp": Scene("a wave spreads through a gas", burst, ANY_RULE, TORUS),
    "traffic": Scene("cars jam, in a lane each row", life, SOUP, TORUS | {"density": 0.18}),
    "rule30": Scene("a row, under rule0 to rule255", dot, ANY_RULE, TORUS | {"size": (1024, 1)}),
}
"""Each has the gallery's rule of its name."""

SCENES = {
    "life": Scene("a random soup", life, SOUP),
    "square": Scene("the outermost ring of cells alive", square, ANY_RULE),
    **{name: sand_scene(DATA / "scenes" / f"{name}.toml", text) for name, text in SAND.items()},
    **RULE_SCENES,
    "noise": Scene("every state at random", noise, ANY_RULE),
    "dot": Scene("one live cell in the middle", dot, ANY_RULE),
}


def find_scene(source: Readable) -> Scene | None:
    """A .toml file's, or a named one. A gallery rule's name may have parameters after it."""
    if isinstance(source, Content):
        return None
    if ending(source) == ".toml":
        return sand_scene(source)
    if not isinstance(source, str):
        return None
    name, comma, _ = source.lower().partition(",")
    if comma and os.path.lexists(source):
        return None
    ruled = {bare(known): scene for known, scene in RULE_SCENES.items()}
    is_wolframs = WOLFRAM.fullmatch(bare(name)) or name == "wolfram"
    if scene := ruled.get("rule30" if is_wolframs else bare(name)):
        return replace(scene, defaults={**scene.defaults, "rule": source})
    return SCENES.get(source.lower())
