"""Turns a name or a file into a world."""

import os
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

import numpy as np

from gpuca.base.arguments import Numbers, checked_seed, grid, suggestion
from gpuca.base.errors import FileFormatError, GpucaError
from gpuca.base.files import FileName, ending
from gpuca.base.geometry import Region, Size, world_size
from gpuca.cluster.mpi import Communicator, team_on
from gpuca.engines.starting import start_batch, with_engine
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
from gpuca.formats.snapshot import SnapshotReader, digest
from gpuca.gl.discovery import DeviceChoice, find_seat, seat_in
from gpuca.rules.families import parse_rule, spelled
from gpuca.rules.sand.materials import KINDS
from gpuca.rules.sand.rule import SandRule
from gpuca.worlds.batch import Batch
from gpuca.worlds.from_pattern import world_of
from gpuca.worlds.kinds import kind_for
from gpuca.worlds.sand import Sand
from gpuca.worlds.scenes import SCENES, Request, find_scene
from gpuca.worlds.settings import RuleChoice, find_rule, read_rule
from gpuca.worlds.vastness import checksum_if_any
from gpuca.worlds.world import World

Options = dict[str, Any]


def load(
    source: Source,
    size: Size | None = None,
    seed: int | None = None,
    *,
    rule: RuleChoice | None = None,
    boundary: str | None = None,
    density: float | None = None,
    materials: TableChoice | None = None,
    plain: bool = False,
    device: DeviceChoice = None,
    path: str | None = None,
    engine: str = "auto",
    comm: "Communicator | None" = None,
) -> World:
    """A scene or a pattern by name, an apgcode, a pattern's text, or a file, open or by name.

    docs/files.md has the formats. `size` is (width, height). A scene has its own size and seed 0
    unless told otherwise. An option that the source cannot honour is an error. `plain` takes off
    History, Super or Investigator. The ranks of `comm` share the world: see docs/cluster.md.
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
        "rule": None if rule is None else read_rule(rule),
        "boundary": boundary,
        "density": density,
        "materials": None if materials is None else find_table(materials),
    }
    given = {name: value for name, value in options.items() if value is not None}
    world = load_source(source, given, with_engine(device, engine), path)
    return world.plain() if plain and world.dynamics.rule.plain else world


def load_source(source: Readable, given: Options, device: DeviceChoice, path: str | None) -> World:
    if scene := find_scene(source):
        for option in given.keys() - {"size", "seed", *scene.options}:
            raise ValueError(f"the {source} scene takes no {option}")
        return scene.build(Request(device, path, **{**scene.defaults, **given}))
    if kind_of(source) not in READERS:
        return load_pattern(source, given, device, path)
    world = READERS[kind_of(source)](source, given, device, path)
    check_honoured(given, world, source)
    return world


def check_honoured(given: Options, world: World, source: Readable) -> None:
    own, size = world.dynamics, (world.width, world.height)
    actual = dict([own.rule.option]) | {"size": size, "seed": world.seed, "boundary": own.boundary}
    if "rule" in given:
        spec = find_rule(given["rule"], row=world.height == 1)
        given = given | {"rule": spelled(spec)}
        actual["rule"] = world.rule + own.grid.suffix(*size) * (spec.grid is not None)
        if spec.rule.name == world.rule and spec.rule.definition != own.rule.definition:
            raise ValueError(f"{source} has another version of the rule {world.rule}")
    for name, value in given.items():
        if name not in actual:
            raise ValueError(f"{source} takes no {name}")
        if value != actual[name]:
            raise ValueError(f"{source} has the {name} {actual[name]}, which cannot become {value}")


def check_named(source: FileName, device: DeviceChoice) -> None:
    name = os.fspath(source)
    if not is_pattern_name(source) and not os.path.exists(name) and not ending(name):
        hint = suggestion(name, [*SCENES, *LIBRARY], otherwise="see `gpuca list`")
        with suppress(ValueError):
            hint = (
                f"for a soup under that rule, load life with the rule {parse_rule(name).rule.name}"
            )
        raise ValueError(f"{name!r} is not a scene, a pattern or a file: {hint}")
    if ending(name) == ".py":
        raise ValueError(
            f"{name} is Python, which runs only if it is given as the rule: "
            f"load life, noise or dot with the rule {name}"
        )
    if name == "-" and find_seat(device).team.size > 1:
        raise ValueError("standard input is not supported on several ranks: name a file")


def load_pattern(source: Readable, given: Options, device: DeviceChoice, path: str | None) -> World:
    if not isinstance(source, Content):
        check_named(source, device)
    for option in given.keys() & {"density", "materials"}:
        raise ValueError(f"{source} takes no {option}")
    row = given.get("size", (0, 0))[1] == 1
    pattern = find_pattern(source, find_rule(given["rule"], row) if "rule" in given else None)
    return world_of(
        pattern, given.get("size"), given.get("boundary"), given.get("seed", 0), device, path
    )


def load_array(source: Readable, given: Options, device: DeviceChoice, path: str | None) -> World:
    """Unless it is told, sand if it has one of classic sand's states but 0. Otherwise Life."""
    array = read_npy(source)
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
            f"{source}: {error}{advice * (not told and array.ndim in (1, 2))}"
        ) from None


def load_picture(source: Readable, given: Options, device: DeviceChoice, path: str | None) -> World:
    """The world that gpuca drew, if it did and no other rule is asked for; else a painted one."""
    image, text = read_png(source, given.get("size"))
    label = Label.read(text, str(source)) if text else None
    height = given.get("size", label.region[2:] if label else image.size)[1]
    spec = find_rule(given["rule"], row=height == 1) if "rule" in given else None
    asked = spec.rule if spec else SandRule(given["materials"]) if "materials" in given else None
    if label and asked not in (None, label.dynamics.rule):
        label = None
    rule = asked or (label.dynamics.rule if label else SandRule(built_in("elements")))
    cells = painted_cells(
        image, str(source), rule, label, given.get("size"), insisted=asked is not None
    )

    if label and label.region[2:] == cells.shape[::-1]:
        dynamics = replace(label.dynamics, seed=given.get("seed", label.dynamics.seed))
        same_edges = given.get("boundary", dynamics.boundary) == dynamics.boundary
        if same_edges and not (spec and spec.grid):
            state = label.region, dynamics, label.generation
            world = kind_for(rule).from_packed([], *state, device, path)
            world.write(cells, *label.region[:2])
            return world
    return world_from(cells, dict([rule.option]) | given, device, path)


def world_from(cells: Numbers, given: Options, device: DeviceChoice, path: str | None) -> World:
    where = {"seed": given.get("seed", 0), "device": device, "path": path}
    if "materials" in given:
        return Sand(cells, materials=given["materials"], **where)
    spec = find_rule(given.get("rule", "Life"), row=len(cells) == 1)
    return kind_for(spec.rule)(cells, spec, given.get("boundary"), **where)


def load_snapshot(
    source: Readable, given: Options, device: DeviceChoice, path: str | None
) -> World:
    with opened(source) as file:
        reader = SnapshotReader(file, str(source))
        header = reader.header
        kind = kind_for(header.dynamics.rule)
        state = header.dynamics, header.generation, device, path
        if header.tree:
            world = kind.from_tree(reader.tree(), *state)
            world.notes = header.notes
            return world
        # An empty unbounded world still needs some storage.
        extent = Region(*header.origin, header.width or 1, header.height or 1)
        chunks = reader.chunks(find_seat(device).team.share(header.height))
        world = kind.from_packed(chunks, extent, *state)
        world.notes = header.notes
    if checksum_if_any(world) not in (header.checksum, None):  # the zip has its own check too
        raise reader.damaged("the cells do not match their checksum")
    if world.width * world.height - world.counts()[0] != world.population:
        raise reader.damaged("it has states that its rule lacks")
    return world


def load_batch(
    source: FileName | IO[bytes], *, device: DeviceChoice = None, path: str | None = None
) -> Batch[World]:
    """What `Batch.save` wrote to an .npz file."""
    content = source if isinstance(source, str | os.PathLike) else Content.read(source)
    with opened(content) as file:
        reader = SnapshotReader(file, str(content), batch=True)
        header = reader.header
        rows = np.concatenate([chunk for _, chunk in reader.chunks(range(header.rows))])
    packed = rows.reshape(header.worlds, header.height, *rows.shape[1:])
    engine = start_batch(header.dynamics, packed, header.width, header.generation, device, path)
    batch = Batch.on(engine, kind_for(header.dynamics.rule), header.worlds)
    if digest(batch.checksum()) != header.checksum:
        raise reader.damaged("the cells do not match their checksum")
    if np.any(batch.width * batch.height - batch.counts()[0] != batch.population):
        raise reader.damaged("it has states that its rule lacks")
    return batch


READERS = {".npz": load_snapshot, ".npy": load_array, ".png": load_picture}
