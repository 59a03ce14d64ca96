"""Turns a scene's name or a file into a world."""

import os
from typing import Any

from gpuca.arguments import checked_seed, grid, suggestion
from gpuca.automata import Life, Sand
from gpuca.errors import FileFormatError, GpucaError
from gpuca.formats.files import FileName, ending
from gpuca.formats.npy import read_npy
from gpuca.formats.snapshot import SnapshotReader
from gpuca.geometry import Size, world_size
from gpuca.gpu.discovery import DeviceChoice
from gpuca.rules.lifelike import LifeLike
from gpuca.rules.sand import ClassicSand
from gpuca.scenes import DEFAULT_SIZE, SCENES, Request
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
    """A scene by name, a snapshot (.npz) or an array (.npy).

    `size` is (width, height). A scene is 320x200 with seed 0 unless told otherwise. An option
    that the source cannot honour is an error.
    """
    if not isinstance(source, str | os.PathLike):
        raise ValueError("load takes a scene's name or a file: give an array to Life or Sand")
    options: Options = {
        "size": None if size is None else world_size(size),
        "seed": None if seed is None else checked_seed(seed),
        "rule": None if rule is None else LifeLike.parse(rule).name,
        "boundary": boundary,
        "density": density,
    }
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(source, str) and source.lower() in SCENES:
        return load_scene(source.lower(), given, device, path)
    if ending(source) not in READERS:
        raise ValueError(
            f"{os.fspath(source)!r} is not a scene or a {' or '.join(READERS)} file: "
            + suggestion(os.fspath(source), SCENES)
        )

    world = READERS[ending(source)](source, given, device, path)
    actual = {
        "size": (world.width, world.height),
        "seed": world.seed,
        "rule": world.rule,
        "boundary": world.boundary,
    }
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
    return scene.build(
        Request(device=device, path=path, **{"size": DEFAULT_SIZE, "seed": 0, **given})
    )


def load_array(source: FileName, given: Options, device: DeviceChoice, path: str | None) -> World:
    """Sand if it has one of sand's states but 0, which Life lacks. Otherwise Life."""
    array = read_npy(source)
    try:
        cells = grid(array)
        if int(cells.max()) in ClassicSand.states[1:] and "rule" not in given:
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
        size = header.width, header.height
        world = kind.from_packed(
            reader.chunks(), size, header.dynamics, header.generation, device, path
        )
    if world.checksum() != header.checksum:
        raise reader.damaged("the cells do not match their checksum")
    if world.width * world.height - world.counts()[0] != world.population:
        raise reader.damaged("it has states that its rule lacks")
    return world


READERS = {".npz": load_snapshot, ".npy": load_array}
