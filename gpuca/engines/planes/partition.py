"""How passes cut a world into columns, strips and tiles. No OpenGL calls."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gpuca.engines.planes.layout import Layout
from gpuca.gl.limits import Limits
from gpuca.gl.profiles.profile import Profile
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.kernel import Kernel

DEEP = 16
"""Generations a pass. Only a large world with a small circuit gains from more."""
TILE_ROWS, PIECE_TILES = 32, 4
"""A strip that is only partly awake is stepped in pieces of up to that many tiles."""
WAKING_TILES = 2
"""A restless tile keeps this many awake above it, and as many below."""


@dataclass(frozen=True, eq=False)
class Partition:
    """All that is fixed about the stepping of one set of planes."""

    layout: Layout
    dynamics: Dynamics
    path: str
    profile: Profile
    limits: Limits
    band_rows: tuple[int, ...]
    """Of each band, with its halos."""
    halo_rows: int = 0

    @property
    def in_strips(self) -> bool:
        """Whether its stages run in a compute shader."""
        return self.path == "compute" and not self.dynamics.rule.wide

    def kernel(self, own: bool) -> Kernel:
        """The rule's own, or the one that it shares with its family."""
        rule = self.dynamics.rule
        return rule.kernel if own else rule.family_kernel or rule.kernel


class Column(NamedTuple):
    """See shaders/cells_row.glsl."""

    runs: int
    word_runs: int = 1
    halo: bool = True

    @property
    def ring(self) -> int:
        """Its words in a row of a plane."""
        return self.runs // self.word_runs + self.halo

    def across(self, layout: Layout) -> int:
        return -(-layout.runs // self.runs)


class Shape(NamedTuple):
    """What a pass's program is compiled for."""

    own_kernel: bool
    column: Column
    group_size: int
    depth: int = 1
    pairs: int = 1
    held: bool = False
    """Whether it holds its strips (pass_held.comp). If so it can take any lesser depth too."""
    last_rows: int = 0
    """If one group holds the whole world (pass_resident.comp), those of its last holder."""
    counts: bool = False
    """Whether such a pass also counts each generation's population."""

    @property
    def resident(self) -> bool:
        return self.last_rows > 0


class Strips(NamedTuple):
    """Of one band of one world."""

    rows: int
    down: int
    across: int
    together: int
    """In a work group."""

    def groups(self, worlds: int) -> int:
        return -(-self.down * self.across * worlds // self.together)

    @property
    def uniforms(self) -> dict[str, int]:
        """See shaders/pass_strips.glsl."""
        rows, down, across, together = self
        return {"strip_rows": rows, "strips": down, "columns": across, "group_strips": together}

    @property
    def tiles(self) -> int:
        """In each."""
        return self.rows // TILE_ROWS

    @property
    def most_entries(self) -> int:
        """In the list of what is awake: room for every strip, whole and in pieces."""
        return self.down * self.across * (1 + -(-self.tiles // PIECE_TILES))

    @property
    def list_bytes(self) -> int:
        return 32 + 8 * self.most_entries


@lru_cache(maxsize=256)
def strips_of(partition: Partition, shape: Shape, tiled: bool = False) -> list[Strips]:
    """For each band. `tiled` ones are whole tiles, with a bit of a word for each."""
    if partition.dynamics.rule.wide:
        return [wide_strips(partition, rows) for rows in partition.band_rows]
    cut = held_strips if shape.held else walked_strips
    return [cut(partition, shape, rows, tiled) for rows in partition.band_rows]


def wide_strips(partition: Partition, rows: int) -> Strips:
    """A texel wide, and as long as leave the device busy and let a submission take two groups."""
    layout, profile, limits = partition.layout, partition.profile, partition.limits
    kernel, longest = partition.dynamics.rule.kernel, 1
    if slide := kernel.slide:
        longest = min(
            rows * layout.texels * layout.worlds // profile.invocations,
            1 + (limits.loop_turns - slide.first_turns) // slide.further_turns,
            limits.gates // (2 * kernel.gates * layout.texel_runs * profile.group_size),
        )
    down = -(-rows // max(1, longest))
    return Strips(-(-rows // down), down, layout.texels, profile.group_size)


def walked_strips(partition: Partition, shape: Shape, rows: int, tiled: bool) -> Strips:
    layout = partition.layout
    across = shape.column.across(layout)
    length = strip_rows(rows, across * layout.worlds, partition.profile)
    if turns := partition.kernel(shape.own_kernel).loop_turns:
        length = min(length, partition.limits.loop_turns // turns)
    if tiled:
        length = TILE_ROWS * min(32, max(WAKING_TILES, -(-length // TILE_ROWS)))
    return Strips(length, -(-rows // length), across, shape.group_size)


def strip_rows(rows: int, columns: int, profile: Profile) -> int:
    """For that many columns side by side, over all the worlds of a band."""
    shortest, longest = profile.strip_rows
    fewest = -(-columns * -(-rows // longest) // profile.invocations)

    def length(waves: int) -> int:
        """The device runs a wave of invocations at a time, and a part of one takes as long."""
        strips = max(1, waves * profile.invocations // columns)
        return max(shortest, -(-rows // strips))

    return length(
        min(range(fewest, fewest + 4), key=lambda waves: waves * (length(waves) + 2 * DEEP))
    )


def held_strips(partition: Partition, shape: Shape, rows: int, tiled: bool) -> Strips:
    """Every group takes as long as any other, so the fewest are the best."""
    across = shape.column.across(partition.layout)
    lost = 2 * shape.depth + 2 * partition.dynamics.rule.in_blocks  # a block may start a row higher

    def sharing(together: int, length: int = 0) -> Strips:
        length = length or shape.group_size // together * 2 * shape.pairs - lost
        return Strips(length, -(-rows // length), across, together)

    def most_together(length: int) -> int:
        return shape.group_size // -(-(length + lost) // (2 * shape.pairs))

    if tiled:
        return sharing(most_together(PIECE_TILES * TILE_ROWS), PIECE_TILES * TILE_ROWS)
    if shape.resident:
        return Strips(rows, 1, across, across)
    choices = map(sharing, range(1, most_together(1) + 1))
    return min(choices, key=lambda strips: strips.groups(partition.layout.worlds))
