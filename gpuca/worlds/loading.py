"""Turns a name or a file into a world."""

import os
from contextlib import suppress
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from gpuca.base.arguments import checked_seed, grid, suggestion
from gpuca.base.errors import FileFormatError, GpucaError
from gpuca.base.files import FileName, ending
from gpuca.base.geometry import Region, Size, world_size
from gpuca.cluster.mpi import Communicator, team_on
from gpuca.formats.contents import Content, Readable, kind_of, opened
from gpuca.formats.npy import read_npy
from gpuca.formats.patterns.library import LIBRARY
from gpuca.formats.patterns.lookup import (
    Source,
    as_source,
    find_pattern,
    is_pattern_name,
    is_source,
)
from gpuca.formats.pictures.label import Label
from gpuca.formats.pictures.paintings import painted_cells
from gpuca.formats.pictures.png import read_png
from gpuca.formats.sand.tables import TableChoice, built_in, find_table
from gpuca.formats.snapshot import SnapshotReader
from gpuca.gl.discovery import DeviceChoice, find_seat, seat_in
from gpuca.rules.families import parse_rule
from gpuca.rules.rule import Rule
from gpuca.rules.sand.materials import KINDS
from gpuca.rules.sand.rule import SandRule
from gpuca.worlds.from_pattern import world_of
from gpuca.worlds.life import Life
from gpuca.worlds.sand import Sand
from gpuca.worlds.scenes import SCENES, Request, Scene, sand_scene
from gpuca.worlds.world import World

Options = dict[str, Any]

KINDS_BY_OPTION: dict[str, type[Life | Sand]] = {"rule": Life, "materials": Sand}


def load(
    source: Source,
    size: Size | None = None,
    seed: int | None = None,
    *,
    rule: str | None = None,
    boundary: str | None = None,
    density: float | None = None,
    materials: TableChoice | None = None,
    device: DeviceChoice = None,
    path: str | None = None,
    comm: "Communicator | None" = None,
) -> World:
    """A scene or a pattern by name, an apgcode, a pattern's text, or a file, open or by name.

    docs/files.md has the formats. `size` is (width, height). A scene has its own size and seed 0
    unless told otherwise. An option that the source cannot honour is an error. The ranks of `comm`
    share the world: see docs/cluster.md.
    """
    if not is_source(source):
        raise ValueError(
            "load takes a scene's name, a pattern's text or a file: give an array to World or Sand"
        )
    source = as_source(source)
    if comm is not None:
        device = seat_in(team_on(comm), device)
    options: Options = {
        "size": None if size is None else world_size(size),
        "seed": None if seed is None else checked_seed(seed),
        "rule": rule,
        "boundary": boundary,
        "density": density,
        "materials": None if materials is None else find_table(materials),
    }
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(source, str) and source.lower() in SCENES:
        return load_scene(source, SCENES[source.lower()], given, device, path)
    if not isinstance(source, Content) and ending(source) == ".toml":
        return load_scene(source, sand_scene(source), given, device, path)
    if kind_of(source) not in READERS:
        return load_pattern(source, given, device, path)

    world = READERS[kind_of(source)](source, given, device, path)
    actual = dict([world.dynamics.rule.option]) | {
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


def load_scene(
    name: FileName, scene: Scene, given: Options, device: DeviceChoice, path: str | None
) -> World:
    for option in given.keys() - {"size", "seed", *scene.options}:
        raise ValueError(f"the {name} scene takes no {option}")
    return scene.build(Request(device=device, path=path, **{"seed": 0, "size": None, **given}))


def check_named(source: FileName, device: DeviceChoice) -> None:
    name = os.fspath(source)
    if not is_pattern_name(source) and not os.path.exists(name) and not ending(name):
        hint = suggestion(name, [*SCENES, *LIBRARY], otherwise="see `gpuca list`")
        with suppress(ValueError):
            hint = (
                f"for a soup under that rule, load life with the rule {parse_rule(name).rule.name}"
            )
        raise ValueError(f"{name!r} is not a scene, a pattern or a file: {hint}")
    if name == "-" and find_seat(device).team.size > 1:
        raise ValueError("standard input is not supported on several ranks: name a file")


def load_pattern(source: Readable, given: Options, device: DeviceChoice, path: str | None) -> World:
    if not isinstance(source, Content):
        check_named(source, device)
    for option in given.keys() & {"density", "materials"}:
        raise ValueError(f"{source} takes no {option}")
    pattern = find_pattern(source, parse_rule(given["rule"]) if "rule" in given else None)
    return world_of(
        pattern, given.get("size"), given.get("boundary"), given.get("seed", 0), device, path
    )


def load_array(source: Readable, given: Options, device: DeviceChoice, path: str | None) -> World:
    """Unless it is told, sand if it has one of classic sand's states but 0. Otherwise Life."""
    array = read_npy(source)
    parse_rule(given.get("rule", "Life"))  # a fault in it is not the file's
    told = given.keys() & {"rule", "materials"}
    try:
        cells = grid(array)
        if not told and cells.max() in built_in("classic").of_kind(*KINDS):
            given = {"materials": built_in("classic"), **given}
        return world_from(cells, given, device, path)
    except GpucaError:
        raise
    except ValueError as error:
        advice = (
            ": an array names no rule, so give its --rule, or its --materials, such as elements"
        )
        raise FileFormatError(
            f"{source}: {error}{advice * (not told and array.ndim == 2)}"
        ) from None


def load_picture(source: Readable, given: Options, device: DeviceChoice, path: str | None) -> World:
    """The world that gpuca drew, if it did and no other rule is asked for; else a painted one."""
    image, text = read_png(source, given.get("size"))
    label, asked = Label.read(text, str(source)) if text else None, rule_asked(given)
    if label and asked not in (None, label.dynamics.rule):
        label = None
    rule = asked or (label.dynamics.rule if label else SandRule(built_in("elements")))
    cells = painted_cells(
        image, str(source), rule, label, given.get("size"), insisted=asked is not None
    )

    if label and label.region[2:] == cells.shape[::-1]:
        dynamics = replace(label.dynamics, seed=given.get("seed", label.dynamics.seed))
        same_edges = given.get("boundary", dynamics.boundary) == dynamics.boundary
        if same_edges and ":" not in given.get("rule", ""):
            state = label.region, dynamics, label.generation
            world = kind_for(rule).from_packed([], *state, device, path)
            world.write(cells, *label.region[:2])
            return world
    return world_from(cells, dict([rule.option]) | given, device, path)


def rule_asked(given: Options) -> Rule | None:
    if "rule" in given:
        return parse_rule(given["rule"]).rule
    return SandRule(given["materials"]) if "materials" in given else None


def kind_for(rule: Rule) -> type[Life | Sand]:
    return KINDS_BY_OPTION[rule.option[0]]


def world_from(cells: ArrayLike, given: Options, device: DeviceChoice, path: str | None) -> World:
    names = ["materials"] if "materials" in given else ["rule", "boundary"]
    settings = {name: given[name] for name in ("seed", *names) if name in given}
    return KINDS_BY_OPTION[names[0]](cells, **settings, device=device, path=path)


def load_snapshot(
    source: Readable, given: Options, device: DeviceChoice, path: str | None
) -> World:
    with opened(source) as file:
        reader = SnapshotReader(file, str(source))
        header = reader.header
        kind = kind_for(header.dynamics.rule)
        # An empty unbounded world still needs some storage.
        extent = Region(*header.origin, header.width or 1, header.height or 1)
        chunks = reader.chunks(find_seat(device).team.share(header.height))
        world = kind.from_packed(chunks, extent, header.dynamics, header.generation, device, path)
        world.notes = header.notes
    if world.checksum() != header.checksum:
        raise reader.damaged("the cells do not match their checksum")
    if world.width * world.height - world.counts()[0] != world.population:
        raise reader.damaged("it has states that its rule lacks")
    return world


READERS = {".npz": load_snapshot, ".npy": load_array, ".png": load_picture}
