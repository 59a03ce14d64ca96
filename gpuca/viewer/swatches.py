"""What a world's brush can draw."""

from typing import NamedTuple

from gpuca import Sand, World


class Swatch(NamedTuple):
    state: int
    name: str
    pours: bool = False
    """Whether it fills only empty cells, and goes on doing so while the button is held."""


def swatches_of(world: World) -> list[Swatch]:
    if isinstance(world, Sand):
        return [Swatch(s, "wall" if s == 7 else f"sand {s}", s != 7) for s in world.states[1:]]
    if len(world.states) == 2:
        return [Swatch(1, "alive")]
    return [Swatch(state, f"state {state}") for state in world.states[1:]]
