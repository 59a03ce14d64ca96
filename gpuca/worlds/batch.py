"""Many worlds of one size and rule, stepped together."""

import operator
from typing import Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpuca.base.arguments import Numbers, check_states, grid
from gpuca.base.packing import unpack_into
from gpuca.engines.protocol import BatchEngine
from gpuca.engines.starting import start_batch
from gpuca.rules.randomness import seal
from gpuca.worlds.automaton import Automaton
from gpuca.worlds.board import Board

Kind = TypeVar("Kind", bound=Board, covariant=True)

AXES = "worlds", "height", "width"
PICTURE_SIDE = 16


class Batch(Automaton, Generic[Kind]):
    """World i has the future that it would have alone, with the seed `seed + i`."""

    _engine: BatchEngine

    def __init__(self, like: Kind, cells: ArrayLike) -> None:
        """From cells (worlds, height, width). All else comes from `like`."""
        cells = grid(cells, AXES)
        if like.dynamics.grid.unbounded or cells.shape[1:] != (like.height, like.width):
            raise ValueError("a batch's worlds must be bounded, and as large as their arrays")
        check_states(cells, like.states, like.rule)
        self._kind, self._count = type(like), len(cells)
        self._engine = start_batch(
            like.dynamics, like.dynamics.packed(cells), like.width, 0, like.device, like.path
        )

    @property
    def _worlds_shape(self) -> tuple[int, ...]:
        return (self._count,)

    @property
    def population(self) -> NDArray[np.int64]:
        """(worlds,)."""
        return self._engine.populations()

    def counts(self) -> dict[int, NDArray[np.int64]]:
        """For each state, 0 included, how many cells of each world are in it."""
        counts = self._engine.counts(self.states[1:])
        empty = self.width * self.height - counts.sum(axis=0)
        return dict(zip(self.states, [empty, *counts], strict=True))

    def checksum(self) -> list[str]:
        """Each world's."""
        return seal(self._engine.checksum_sums(), self.width, self.height)

    def to_numpy(self) -> NDArray[np.uint8]:
        """(worlds, height, width)."""
        cells = np.empty((self._count, self.height, self.width), np.uint8)
        unpack_into(cells, self._engine.frame()[:, :, : self.dynamics.shown_planes])
        return cells

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _engine=self._engine.copy())
        return twin

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Kind:
        """An independent copy of one world, to draw, save or edit."""
        if not -self._count <= operator.index(index) < self._count:
            raise IndexError(f"a batch of {self._count} worlds has no world {index}")
        index = operator.index(index) % self._count
        rows = [(0, self._engine.read_packed(np.array([index]))[0])]
        state = self._engine.room, self.dynamics.of_world(index), self.generation
        return self._kind.from_packed(rows, *state, self.device, self.path)

    def __repr__(self) -> str:
        return (
            f"<gpuca.Batch of {self._count} worlds of {self.width}x{self.height}, {self.rule}, "
            f"{self.boundary} edges, generation {self.generation}>"
        )


def check_not_picture(cells: Numbers) -> None:
    """Libraries keep a picture as (height, width, channels), and a grey one's are all alike."""
    worlds, height, width = cells.shape
    in_colour = width in (3, 4) and min(worlds, height) >= PICTURE_SIDE
    if width == 1 or (in_colour and cells.any() and (cells[..., 1:3] == cells[..., :1]).all()):
        raise ValueError(
            f"is an array of shape {cells.shape} one world of {height}x{worlds}, or {worlds} "
            f"worlds of {width}x{height}? For one, pass cells[..., 0]; for many, call "
            "gpuca.Life.batch(cells) or gpuca.Sand.batch(cells)"
        )
