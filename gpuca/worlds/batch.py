"""Many worlds of one size, stepped together."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpuca.base.arguments import Numbers, check_states, checked_seed, grid, whole_number
from gpuca.base.files import FileName, ending, replacing
from gpuca.base.packing import pack, unpack_into
from gpuca.engines.protocol import BatchEngine
from gpuca.engines.starting import start_batch
from gpuca.formats.patterns.pattern import Notes
from gpuca.formats.pictures.look import Look
from gpuca.formats.pictures.palettes import PaletteChoice
from gpuca.formats.pictures.png import write_png
from gpuca.formats.snapshot import Header, chunk_rows_for, digest, spans, write_snapshot
from gpuca.rules.families import spelled
from gpuca.rules.randomness import seal
from gpuca.rules.rule import Rule
from gpuca.worlds.automaton import Automaton
from gpuca.worlds.board import Board
from gpuca.worlds.diagrams import side_by_side
from gpuca.worlds.indexing import Axis, Selection, plain, select
from gpuca.worlds.settings import RuleChoice, find_rule
from gpuca.worlds.settling import Settling, settling
from gpuca.worlds.stability import LONGEST_PERIOD

Kind = TypeVar("Kind", bound=Board, covariant=True)

AXES = "worlds", "height", "width"
PICTURE_SIDE = 16


class Batch(Automaton, Generic[Kind]):
    """World i has the future that it would have alone, by default with the seed `seed + i`."""

    _engine: BatchEngine
    _kind: type[Kind]
    _count: int

    def __init__(
        self,
        like: Kind,
        cells: ArrayLike,
        *,
        seed: Sequence[int] | None = None,
        rule: Sequence[RuleChoice] | None = None,
    ) -> None:
        """From cells (worlds, height, width), with any lists of one seed or one rule for each.

        All else comes from `like`.
        """
        cells = starts(cells, {k: v for k, v in (("seed", seed), ("rule", rule)) if v is not None})
        if like.dynamics.grid.unbounded or cells.shape[1:] != (like.height, like.width):
            raise ValueError("a batch's worlds must be bounded, and as large as their arrays")
        check_states(cells, like.states, like.rule)
        seeds = like.dynamics.seeds_of(len(cells))
        if seed is not None:
            seeds = np.array([*map(checked_seed, seed)], np.uint64)
        rules = [like.dynamics.rule] if rule is None else [rule_beside(like, one) for one in rule]
        dynamics = like.dynamics.varied(seeds, rules)
        self._kind, self._count = type(like), len(cells)
        self._engine = start_batch(
            dynamics, dynamics.packed(cells), like.width, 0, like.device, like.path
        )

    @classmethod
    def on(cls, engine: BatchEngine, kind: type[Kind], count: int) -> Self:
        """The batch that an engine holds."""
        batch = object.__new__(cls)
        batch._engine, batch._kind, batch._count = engine, kind, count
        return batch

    @property
    def seeds(self) -> list[int]:
        return [*map(int, self.dynamics.seeds_of(self._count))]

    @property
    def rules(self) -> list[str]:
        return [rule.name for rule in self.dynamics.rules] or [self.rule] * self._count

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

    def run_until_stable(self, steps: int, longest_period: int = LONGEST_PERIOD) -> Settling:
        """Stops once every world is stable, or after `steps`. Says when each became so."""
        steps, longest = self._checked(steps), whole_number("longest_period", longest_period, 1)
        found = settling(self._engine, self._count, steps, longest)
        self.step(steps if found.steps.min() < 0 else found.steps.max())
        return found

    def render(
        self,
        scale: int = 1,
        *,
        columns: int | None = None,
        palette: PaletteChoice = None,
        grid: bool = False,
    ) -> NDArray[np.uint8]:
        """RGB (height, width, 3): the worlds in reading order, with a grey line between them."""
        return side_by_side(self, columns, Look(scale, None, None, palette, grid))

    def save(
        self,
        path: FileName,
        scale: int = 1,
        *,
        columns: int | None = None,
        palette: PaletteChoice = None,
        grid: bool = False,
    ) -> None:
        """Writes all of it for `gpuca.load_batch` (.npz), its cells (.npy), or `render`'s .png."""
        kind, look = ending(path), Look(scale, None, None, palette, grid)
        if kind not in (".npz", ".npy", ".png"):
            raise ValueError(f"{path}: a batch is saved as .npz, .npy or .png")
        for option in look.given() + ["columns"] * (columns is not None) if kind != ".png" else ():
            raise ValueError(f"{path}: this kind of file takes no {option}")
        with replacing(path) as file:
            if kind == ".png":
                write_png(file, side_by_side(self, columns, look))
            elif kind == ".npy":
                np.save(file, self.to_numpy())
            else:
                state = self.generation, self.dynamics, digest(self.checksum()), (0, 0), Notes()
                header = Header(self.width, self.height, *state, worlds=self._count)
                rows = (frame := self._engine.frame()).reshape(-1, *frame.shape[2:])
                chunks = (rows[top:end] for top, end in spans(header, chunk_rows_for(header)))
                write_snapshot(file, header, chunks)

    def copy(self) -> Self:
        return self.on(self._engine.copy(), self._kind, self._count)

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, key: int | np.integer) -> Kind: ...
    @overload
    def __getitem__(self, key: slice | list[int] | NDArray[Any]) -> Self: ...
    @overload
    def __getitem__(self, key: tuple[Any, ...]) -> Any: ...

    def __getitem__(self, key: Any) -> Any:
        """A copy: one world for a number, and a batch for a slice, a list or a mask of worlds.

        `batch[worlds, y, x]` is the cells that NumPy would pick.
        """
        key = key if isinstance(key, tuple) else plain(key)
        selection = self._select(key)
        if isinstance(key, int):
            index = selection.spans[0].start
            rows = [(0, self._engine.read_packed(np.array([index]))[0])]
            state = self._engine.room, self.dynamics.of_world(index), self.generation
            return self._kind.from_packed(rows, *state, self.device, self.path)
        if isinstance(key, slice) or (isinstance(key, np.ndarray) and key.ndim == 1):
            if not len(worlds := np.array(selection.spans[0], np.intp)[selection.key]):
                raise IndexError("that picks no world, and a batch has at least one")
            return self.on(self._engine.pick(worlds), self._kind, len(worlds))
        cells, (x, y, width, height) = selection.blank(), selection.region
        if cells.size:
            packed = self._engine.read_packed(np.array(selection.spans[0]))
            whole = np.empty((*cells.shape[:2], self.width), np.uint8)
            unpack_into(whole, packed[:, y : y + height, : self.dynamics.shown_planes])
            cells = whole[..., x : x + width]
        return selection.picked(cells)

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        """Writes cells as NumPy would. Each world keeps its seed and its rule."""
        selection = self._select(key)
        given, mask = selection.spread(value, self.dynamics.rule)
        mask = np.ones(given.shape, bool) if mask is None else mask
        touched, (x, y, width, height) = np.flatnonzero(mask.any(axis=(1, 2))), selection.region
        if len(touched):
            worlds = selection.spans[0].start + touched
            margins = (0, 0), (y, self.height - y - height), (x, self.width - x - width)
            cells = np.pad(given.astype(np.uint8)[touched], margins)
            new = self.dynamics.of_worlds(worlds).packed(cells)
            taken = pack(np.pad(mask[touched], margins).view(np.uint8), 1)
            kept = self._engine.read_packed(worlds) & ~taken
            self._engine.write_packed(worlds, kept | new & taken)

    def _select(self, key: object) -> Selection:
        sides = zip(("world", "row", "column"), (len(self), self.height, self.width), strict=True)
        return select(key, [Axis(name, range(side)) for name, side in sides])

    def __repr__(self) -> str:
        rule = f"{len({*self.dynamics.rules})} rules" if self.dynamics.rules else self.rule
        return (
            f"<gpuca.Batch of {self._count} worlds of {self.width}x{self.height}, {rule}, "
            f"{self.boundary} edges, generation {self.generation}>"
        )


def starts(cells: ArrayLike, lists: Mapping[str, Sized]) -> Numbers:
    """(worlds, height, width). With a list of seeds or of rules, one world's may stand for all."""
    counts = [*map(len, lists.values())]
    if counts and np.ndim(cells) < len(AXES):
        cells = np.broadcast_to(one := grid(cells), (counts[0] or 1, *one.shape))
    array = grid(cells, AXES)
    for name, count in zip(lists, counts, strict=True):
        if count != len(array):
            raise ValueError(
                f"there are {count} {name}s for {len(array)} worlds: give one for each"
            )
    return array


def rule_beside(like: Board, rule: RuleChoice) -> Rule:
    """For a world that shares a batch with those like that one."""
    spec, own = find_rule(rule, row=like.height == 1), like.dynamics
    same_grid = (spec.grid, spec.size) in ((None, (0, 0)), (own.grid, like.extent[2:]))
    if not same_grid or (spec.rule.states, spec.rule.wall) != (own.rule.states, own.rule.wall):
        raise ValueError(
            f"a batch's rules must have the same states and the same grid, "
            f"and {spelled(spec)} is unlike {like.rule}"
        )
    return spec.rule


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
