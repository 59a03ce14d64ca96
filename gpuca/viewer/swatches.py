"""What a world's brush can draw."""

from typing import NamedTuple

from gpuca import Sand, World


class Swatch(NamedTuple):
    state: int
    name: str
    pours: bool = False
    """Whether it fills only empty cells. Otherwise it replaces what is there."""


def swatches_of(world: World) -> list[Swatch]:
    if isinstance(world, Sand):
        return [
            Swatch(material.index, material.name.replace("_", " "), material.kind != "solid")
            for material in world.materials.listed
            if material.index
        ]
    if len(world.states) == 2:
        return [Swatch(1, "alive")]
    return [Swatch(state, f"state {state}") for state in world.states[1:]]
