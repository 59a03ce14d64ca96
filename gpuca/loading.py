"""Turns a name or a file into a world."""

import os
from typing import Any

from gpuca.arguments import checked_seed, grid, suggestion
from gpuca.automata import Life, Sand
from gpuca.errors import FileFormatError, GpucaError
from gpuca.finding import find_pattern, is_pattern_name
from gpuca.formats.files import FileName, ending
from gpuca.formats.npy import read_npy
from gpuca.formats.snapshot import SnapshotReader
from gpuca.geometry import DEFAULT_SIZE, Region, Size, world_size
from gpuca.gpu.discovery import DeviceChoice
from gpuca.library import LIBRARY
from gpuca.placing import world_of
from gpuca.rules.families import parse_rule
from gpuca.rules.sand import ClassicSand
from gpuca.scenes import SCENES, Request
from gpuca.world import World

Options = dict[str, Any]


def load(
    source: FileName,
    size: Size | None = None,
    seed: int | None = None,
    *,
    rule: str | None = None,
    boundary: str | None = None,
    density: float | None = None,
    device: DeviceChoice = None,
    path: str | None = None,
) -> World:
    """A scene or a pattern by name, an apgcode, a pattern file, a snapshot or a .npy array.

    `size` is (width, height). A scene is 320x200 with seed 0 unless told otherwise. An option
    that the source cannot honour is an error.
    """
    if not isinstance(source, str | os.PathLike):
        raise ValueError("load takes a scene's name or a file: give an array to Life or Sand")
    options: Options = {
        "size": None if size is None else world_size(size),
        "seed": None if seed is None else checked_seed(seed),
        "rule": None if rule is None else rule,
        "boundary": boundary,
        "density": density,
    }
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(source, str) and source.lower() in SCENES:
        return load_scene(source.lower(), given, device, path)
    if ending(source) not in READERS:
        return load_pattern(source, given, device, path)

    world = READERS[ending(source)](source, given, device, path)
    actual = {
        "size": (world.width, world.height),
        "seed": world.seed,
        "rule": world.rule
        + world.dynamics.grid.suffix(world.width, world.height) * (":" in (rule or "")),
        "boundary": world.boundary,
    }
    if rule is not None:
        spec = parse_rule(rule)
        given["rule"] = spec.rule.name + (spec.grid.suffix(*spec.size) if spec.grid else "")
    for name, value in given.items():
        if name not in actual:
            raise ValueError(f"{source} takes no {name}")
        if value != actual[name]:
            raise ValueError(f"{source} has the {name} {actual[name]}, which cannot become {value}")
    return world


def load_scene(name: str, given: Options, device: DeviceChoice, path: str | None) -> World:
    scene = SCENES[name]
    for option in given.keys() - {"size", "seed", *scene.options}:
        raise ValueError(f"the {name} scene takes no {option}")
    named = parse_rule(given.get("rule", "Life")).size if "rule" in scene.options else (0, 0)
    size = given.get("size") or (named[0] or DEFAULT_SIZE[0], named[1] or DEFAULT_SIZE[1])
    if any(side not in (0, asked) for side, asked in zip(named, size, strict=True)):
        raise ValueError(f"the rule {given['rule']} has another size than {size[0]}x{size[1]}")
    return scene.build(Request(device=device, path=path, **{"seed": 0, **given, "size": size}))


def load_pattern(source: FileName, given: Options, device: DeviceChoice, path: str | None) -> World:
    name = os.fspath(source)
    if not is_pattern_name(source) and not os.path.exists(name) and not ending(name):
        hint = suggestion(name, [*SCENES, *LIBRARY], otherwise="see `gpuca list`")
        raise ValueError(f"{name!r} is not a scene, a pattern or a file: {hint}")
    if "density" in given:
        raise ValueError(f"{name} takes no density")
    pattern = find_pattern(source, parse_rule(given["rule"]) if "rule" in given else None)
    return world_of(
        pattern, given.get("size"), given.get("boundary"), given.get("seed", 0), device, path
    )


def load_array(source: FileName, given: Options, device: DeviceChoice, path: str | None) -> World:
    """Sand if it has one of sand's states but 0, which Life lacks. Otherwise Life."""
    array = read_npy(source)
    parse_rule(given.get("rule", "Life"))  # a fault in it is not the file's
    try:
        cells = grid(array)
        if int(cells.max()) in ClassicSand().states[1:] and "rule" not in given:
            return Sand(cells, given.get("seed", 0), device=device, path=path)
        settings = {name: given[name] for name in ("rule", "boundary", "seed") if name in given}
        return Life(cells, **settings, device=device, path=path)
    except GpucaError:
        raise
    except ValueError as error:
        raise FileFormatError(f"{source}: {error}") from None


def load_snapshot(
    source: FileName, given: Options, device: DeviceChoice, path: str | None
) -> World:
    with open(source, "rb") as file:
        reader = SnapshotReader(file, source)
        header = reader.header
        kind = Sand if isinstance(header.dynamics.rule, ClassicSand) else Life
        # An empty unbounded world still needs some storage.
        extent = Region(*header.origin, header.width or 1, header.height or 1)
        world = kind.from_packed(
            reader.chunks(), extent, header.dynamics, header.generation, device, path
        )
        world.notes = header.notes
    if world.checksum() != header.checksum:
        raise reader.damaged("the cells do not match their checksum")
    if world.width * world.height - world.counts()[0] != world.population:
        raise reader.damaged("it has states that its rule lacks")
    return world


READERS = {".npz": load_snapshot, ".npy": load_array}
