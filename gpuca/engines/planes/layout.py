"""Where a world's bits lie: words in a texture's row, and rows in bands. No OpenGL calls."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import MAX_SIDE, Size
from gpuca.base.packing import Packed, runs_in
from gpuca.cluster.team import Team
from gpuca.gl.assembly import Defines
from gpuca.gl.profiles.profile import Profile
from gpuca.rules.dynamics import Dynamics

SHEET_WIDTH = 16
"""Texels. A narrower texture is slow to read."""


@dataclass(frozen=True)
class Layout:
    """See shaders/cells_planes.glsl for a diagram."""

    width: int
    height: int
    planes: int
    torus: bool = False
    reach: int = 1
    """How many rows of halo a generation uses up."""
    one_band: bool = False
    hidden_planes: int = 0
    sheet: tuple[int, int] = (1, 1)
    """How many worlds of a batch share the texture, across and down."""

    @cached_property
    def worlds(self) -> int:
        return self.sheet[0] * self.sheet[1]

    @cached_property
    def stride(self) -> int:
        """Words for each run of 32 cells."""
        return 1 << (self.planes - 1).bit_length()

    @cached_property
    def runs(self) -> int:
        return runs_in(self.width)

    @cached_property
    def texels(self) -> int:
        return self.texels_for(self.runs)

    @cached_property
    def texel_runs(self) -> int:
        """The fewest runs that fill whole texels."""
        return max(1, 4 // self.stride)

    @cached_property
    def seam(self) -> bool:
        """Whether a torus's rows end inside a texel."""
        return self.torus and self.width % (32 * self.texel_runs) != 0

    @cached_property
    def tiling(self) -> int:
        """A bit at each multiple of the width, in a run."""
        return sum(1 << x for x in range(0, 32, self.width))

    @cached_property
    def defines(self) -> Defines:
        shown = self.planes - self.hidden_planes
        planes = ("PLANES", self.planes), ("SHOWN_PLANES", shown), ("STRIDE", self.stride)
        return *planes, ("BATCH", self.worlds > 1), ("TORUS", self.torus and self.worlds > 1)

    def texels_for(self, runs: int) -> int:
        return -(-runs * self.stride // 4)

    def to_texels(self, packed: Packed) -> NDArray[np.uint32]:
        """(rows, texels, 4), from packed rows that start on a texel."""
        rows, _, runs = packed.shape
        texels = np.zeros((rows, self.texels_for(runs), 4), np.uint32)
        words = texels.reshape(rows, -1, self.stride)
        for plane in range(self.planes):
            words[:, :runs, plane] = packed[:, plane]
        return texels

    def from_texels(self, texels: NDArray[np.uint32], runs: int) -> Packed:
        words = texels.reshape(len(texels), -1, self.stride)
        return words[:, :runs, : self.planes].transpose(0, 2, 1)

    def to_sheet(self, each: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """Lays (worlds, rows, texels, components) out in the sheet's rows and columns."""
        across, (_, rows, texels, components) = self.sheet[0], each.shape
        sheet = each.reshape(-1, across, rows, texels * components).swapaxes(1, 2)
        return np.ascontiguousarray(sheet).reshape(-1, across * texels, components)

    def from_sheet(self, sheet: NDArray[np.uint32]) -> Packed:
        """A view (down, across, height, planes, runs) of some of the sheet's rows of worlds."""
        shape = -1, self.height, self.sheet[0], 4 * self.texels // self.stride, self.stride
        return sheet.reshape(shape)[..., : self.runs, : self.planes].transpose(0, 2, 1, 4, 3)


def max_width(planes: int, max_texture_side: int) -> int:
    return min(MAX_SIDE, max_texture_side * 128 // Layout(1, 1, planes).stride)


def cut_into_sheets(
    layout: Layout, worlds: int, profile: Profile, max_texture_side: int, table_rows: int
) -> Iterator[tuple[range, tuple[int, int]]]:
    """A batch's worlds, and the sheet that each lot of them shares.

    Each world also needs `table_rows` in another texture that is laid out alike.
    """
    most_down = max_texture_side // max(layout.height, table_rows)
    most = min(
        max_texture_side // layout.texels * most_down,
        profile.band_bytes // (16 * layout.texels * layout.height),
    )
    if layout.one_band or layout.width * layout.height >= profile.sleep_cells:
        most = 1
    for first in range(0, worlds, max(1, most)):
        count = max(1, min(most, worlds - first))
        across = max(-(-count // max(1, most_down)), min(count, SHEET_WIDTH // layout.texels))
        yield range(first, first + count), (across, -(-count // across))


@dataclass(frozen=True)
class BandRows:
    """A band's texture also holds a halo of its neighbours' rows, on each side."""

    owned: range
    held: range


def cut_into_bands(
    layout: Layout, profile: Profile, max_texture_side: int, team: Team
) -> tuple[list[BandRows], int]:
    """This process's bands from the top down, and the depth of all halos: 0 if there are none."""
    widest = max_width(layout.planes, max_texture_side)
    if layout.width > widest:
        raise TooLargeError(
            f"a world of {layout.width}x{layout.height} is past the limit, "
            f"a width of {widest} for this rule on this device"
        )
    if layout.one_band and layout.height > max_texture_side:
        raise TooLargeError(
            f"with these edges a world has at most {max_texture_side} rows, less a margin"
        )
    most = min(max_texture_side, profile.band_rows, profile.band_bytes // (16 * layout.texels))
    most = max(4 * layout.reach, most)
    if team.size == 1 and (layout.height <= most or layout.one_band or layout.worlds > 1):
        return [BandRows(range(layout.height), range(layout.height))], 0

    halo = max(layout.reach, min(profile.halo_rows, most // 4))
    each = -(-layout.height // (team.size * (most - 2 * halo)))
    count = each * team.size
    halo = min(halo, layout.height // count)  # a halo comes from one neighbour alone
    if halo < layout.reach:
        raise ValueError(f"{layout.height} rows are too few to share among {team.size} ranks")
    bands = []
    for top, end in pairwise(
        layout.height * i // count for i in range(team.rank * each, (team.rank + 1) * each + 1)
    ):
        above = halo if layout.torus or top > 0 else 0
        below = halo if layout.torus or end < layout.height else 0
        bands.append(BandRows(range(top, end), range(top - above, end + below)))
    return bands, halo


def layout_for(dynamics: Dynamics, size: Size, sheet: Size = (1, 1)) -> Layout:
    rule, framed = dynamics.rule, dynamics.grid.needs_frame
    torus = dynamics.grid.kind == "T" and not framed
    return Layout(*size, dynamics.planes, torus, rule.reach, framed, rule.hidden_planes, sheet)
