"""What a world asks of its engine. Worlds check their users' arguments, and engines trust them.

Regions are in the world's own coordinates. On an unbounded side they may reach anywhere.
"""

from collections.abc import Callable, Sequence
from typing import Protocol, Self

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import Numbers
from gpuca.base.geometry import Region, View
from gpuca.base.packing import Packed, Worlds
from gpuca.cluster.team import Team
from gpuca.gl.device import Device
from gpuca.gl.discovery import Seat
from gpuca.quadtrees.tree import Quadtree
from gpuca.rules.dynamics import Dynamics

Watch = Callable[[], object] | None
"""A caller's function, to be called about 20 times a second. It may read the world, or raise."""


class Clockwork(Protocol):
    """What the engines of one world and of many have in common."""

    device: Device
    path: str

    @property
    def dynamics(self) -> Dynamics: ...

    @property
    def generation(self) -> int: ...

    @property
    def extent(self) -> Region:
        """The cells of the world's array: on an unbounded side, those round the live ones."""

    @property
    def room(self) -> Region:
        """Like `extent`, but quick: on an unbounded side it may be larger."""

    def advance(self, steps: int, watch: Watch) -> None:
        """If `watch` raises, or on Ctrl-C, the world is whole at some generation on the way."""

    def wait(self) -> None:
        """Returns when all that was asked is done."""

    def frame(self) -> Packed:
        """All the cells of bounded worlds, as (worlds, height, planes, runs)."""

    def film(self, frames: int, every: int) -> Packed:
        """Advances bounded worlds by `every`, and keeps the cells, from 1 to `frames` times.

        Returns (worlds, frames taken, height, shown planes, runs). Bits past the width may be set.
        """


class Engine(Clockwork, Protocol):
    seat: Seat
    team: Team
    name: str
    """Of the one that has the cells now: "gpu" or "hashlife"."""
    last_generation: int

    @property
    def bytes(self) -> int:
        """The memory that a copy would take."""

    def read(self, region: Region, hidden: bool) -> NDArray[np.uint8]:
        """(height, width), with the rule's hidden planes if they are asked for."""

    def write(self, region: Region, cells: Numbers, mask: NDArray[np.bool_] | None = None) -> None:
        """With a mask, the other cells stay as they are, hidden planes and all."""

    def reserve(self, region: Region) -> None:
        """A hint that there will be many writes there."""

    def read_packed(self, top: int, end: int, for_all: bool) -> Packed:
        """Rows of the extent. Without `for_all`, only the team's leader needs them whole."""

    def write_packed(self, top: int, packed: Packed) -> None:
        """Whole rows of the region that it was started with, before it has stepped."""

    def clear(self) -> None: ...

    def fill_soup(self, density: float, seed: int, region: Region) -> None:
        """Replaces every cell, and takes on the seed. `region` is for the unbounded sides."""

    def population(self) -> int: ...

    def counts(self, states: Sequence[int]) -> list[int]:
        """None of the states is 0."""

    def bounding_box(self) -> Region | None: ...

    def checksum(self) -> str: ...

    def loose_cells(self) -> int:
        """For a rule that can come to rest: how many cells could still change."""

    def render(self, view: View, colours: NDArray[np.uint8], marks: str) -> NDArray[np.uint8]:
        """RGB (height, width, 3). `marks` is "grid", "discs" or empty."""

    def draw(
        self,
        view: View,
        colours: NDArray[np.uint8],
        marks: str,
        target: moderngl.Framebuffer,
        corner: tuple[int, int],
    ) -> None:
        """The same into a framebuffer of its device, with the bottom-left pixel at `corner`."""

    def copy(self, seat: Seat, path: str) -> Self: ...

    def restore(self, other: Self) -> None:
        """Takes the cells, the generation and the dynamics of one with its rule, grid and size."""


class PlaneEngine(Engine, Protocol):
    """That of a world which is unbounded both ways."""

    def tree(self) -> Quadtree: ...

    def plant(self, tree: Quadtree, generation: int) -> None:
        """Replaces every cell, and the generation."""


class BatchEngine(Clockwork, Protocol):
    """Many bounded worlds of one size. Each result has an entry for each."""

    def read_packed(self, worlds: Worlds) -> Packed:
        """Part of a `frame`."""

    def write_packed(self, worlds: Worlds, packed: Packed) -> None:
        """No world comes twice."""

    def pick(self, worlds: Worlds) -> Self:
        """A copy of those, each with its own seed and rule. One may come twice."""

    def populations(self) -> NDArray[np.int64]: ...

    def counts(self, states: Sequence[int]) -> NDArray[np.int64]:
        """(states, worlds). None of the states is 0."""

    def checksum_sums(self) -> NDArray[np.int64]:
        """(2, worlds), for `seal`."""

    def loose_cells(self) -> NDArray[np.int64]:
        """For a rule that can come to rest: how many cells could still change."""

    def copy(self) -> Self: ...
