"""The shapes and the costs that suit a kind of driver. They decide speed, and never a result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

WORTHWHILE = 1.04
"""How much faster a change to a profile must be timed. A smaller gain is more likely noise."""


@dataclass(frozen=True)
class Profile:
    """docs/design.md has a glossary. The defaults are the plainest that a GPU can be given."""

    name: str
    word_runs: int = 1
    """2 has the kernels work on 64-bit words, if the driver has them."""
    ternary: bool = False
    """Whether any gate of three inputs is one instruction."""

    # Passes that walk down their strips

    depths: tuple[int, ...] = (1,)
    """Generations a pass, falling to 1."""
    pairs: int = 1
    """The most pairs of rows in each turn of the kernel's loop."""
    column_words: int = 4
    """How many words of a row an invocation takes, over all planes."""
    group_size: int = 64
    invocations: int = 1 << 17
    """How many keep the device busy. Strips are shortened to get them."""
    strip_rows: tuple[int, int] = (16, 256)
    """The shortest strip and the longest."""
    hooks: str = "driver_plain.glsl"
    prefetch: bool = False
    """For the hooks, as PREFETCH."""
    fragment_depth: int = 1

    # Passes that hold their strips

    held_words: int = 0
    """The registers that an invocation can give to its rows and its stage."""
    resides: bool = True
    holds_large: bool = False
    """Whether a world that one group can hold whole is held, and whether a larger one is."""
    held_runs: int = 4
    """The most words in a row of a column, in each plane."""
    held_group: int = 128
    held_lanes: int = 1
    """The most invocations in a group, and how many the device works on in one cycle."""

    # Costs

    pass_cells: int = 1 << 20
    """Starting a pass costs about as much as this many cell updates."""
    gate_rate: float = 1e14
    least_cells: int = 1 << 22
    """A hopeful guess at the gates a second, over all cells, and at the cells that a generation of
    a tiny unbounded world is worth. It stands until a run has measured its own pace."""
    turn_gates: int = 1100
    """A word's gates in a turn of the loop. Past this, compiling is slow and a pass no faster."""
    work_per_stage: float = 1e9
    """Cell updates that must be asked of a rule before a stage is worth compiling."""
    sleep_cells: int = 1 << 62
    """In a smaller world, looking for tiles that can sleep costs more than it saves."""

    # Finding out

    proves: bool = True
    """Whether each new stepping kernel is first held to the reference."""
    rivals: Sequence[Mapping[str, Any]] = ()
    race_after: float = 10
    """Changes to these fields, which a run times once it has stepped for that many seconds."""
    choices: Mapping[str, Sequence[Any]] = field(default_factory=dict, repr=False)
    """What `gpuca tune` tries for some of these fields, and all that it may remember."""

    place_threads: Callable[[set[int]], None] | None = field(default=None, repr=False)
    """Gets the threads that the driver started as its context was made."""
    band_rows: int = 1 << 14
    band_bytes: int = 1 << 28
    halo_rows: int = 64
