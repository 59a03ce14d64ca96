"""What a rule gives the GPU: a shader, and the numbers and the circuits that fill it in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.circuits.circuit import Circuit
from gpuca.circuits.glsl import function_of
from gpuca.rules.randomness import HASH_DEFINES

TABLE_WIDTH = 4096


class Slide(NamedTuple):
    """The turns of a shader's loops in the first row of a strip, and in each further one."""

    first_turns: int
    further_turns: int


@dataclass(frozen=True)
class Kernel:
    shader: str
    """A file in shaders/, or lines of GLSL: a stage (pass_stage.glsl), unless it is `wide`."""
    gates: int
    """About how many a word takes. It sets a pass's depth, and the parts that it is cut into."""
    defines: Mapping[str, object] = field(default_factory=dict)
    """Numbers, text or tuples of those. `#include NAME` takes in one that names a file."""
    circuits: Mapping[str, Circuit] = field(default_factory=dict)
    """Each becomes a function of its name, where the shader has `#include CIRCUITS`."""
    uniforms: Mapping[str, int | bytes] = field(default_factory=dict)
    table: NDArray[np.integer] | None = field(default=None, compare=False)
    """Unsigned numbers that it looks up, in a texture with `TABLE_WIDTH` in a row."""
    keeps: int = 4
    """The words that its stage keeps for each word of a row, beside one row of cells."""
    spread: int = 1
    """How many cells sideways a change can travel in a generation, on average over any two."""
    lag: int = 1
    """How many rows its stage's results are behind those that it is fed."""
    loop_turns: int = 0
    """The most for each row, if its stage has loops that cannot be unrolled."""
    survey: str = ""
    """The shader that finds restless tiles, if running them two generations on does not."""
    loose: str = ""
    """The shader that counts the cells that could still change, if the rule can come to rest."""
    slide: Slide | None = None
    """Set if a `wide` shader gains from long strips. `gates` is then for a strip's first row."""

    @cached_property
    def all_defines(self) -> tuple[tuple[str, object], ...]:
        code = "".join(function_of(*named) for named in self.circuits.items()) + "\n"
        own = {"RULE": self.shader, "CIRCUITS": code, "LAG": self.lag, "TABLE_WIDTH": TABLE_WIDTH}
        if self.table is not None:
            own["TABLE_FORMAT"] = f"r{8 * self.table.itemsize}ui"
        return tuple({**own, **HASH_DEFINES, **self.defines}.items())


def decay_defines(count: int) -> dict[str, object]:
    """The shader for states where 1 is alive, and any above it are dying."""
    if not 2 <= count <= 256:
        raise ValueError(f"it has {count} states, and a rule can have from 2 to 256")
    if count == 2:
        return {"STATES": "states_two.glsl"}
    return {"STATES": "states_generations.glsl", "LAST_STATE": count - 1}
