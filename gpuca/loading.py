"""Turns the name of a scene into a world."""

from typing import Any

from gpuca.arguments import one_of, width_and_height
from gpuca.gpu.discovery import DeviceChoice
from gpuca.scenes import DEFAULT_SIZE, SCENES, Request
from gpuca.world import Size, World


def load(
    source: str,
    size: Size | None = None,
    seed: int | None = None,
    *,
    rule: str | None = None,
    boundary: str | None = None,
    density: float | None = None,
    device: DeviceChoice = None,
    path: str | None = None,
) -> World:
    """The scene of that name. `size` is (width, height), and the seed defaults to 0."""
    scene = SCENES[one_of("scene", source, SCENES)]
    options: dict[str, Any] = {"rule": rule, "boundary": boundary, "density": density}
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - set(scene.options):
        raise ValueError(f"the {source} scene takes no {name}")
    size = width_and_height("size", DEFAULT_SIZE if size is None else size)
    return scene.build(Request(size, 0 if seed is None else seed, device, path, **given))
