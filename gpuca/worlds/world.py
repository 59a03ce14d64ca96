"""A whole world, as users hold it: its cells, with files, recordings and a window."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpuca.base.arguments import grid, whole_number
from gpuca.base.files import FileName
from gpuca.base.geometry import Box, Region, Size, centred, world_size
from gpuca.base.packing import pack
from gpuca.engines.starting import start_engine, with_engine
from gpuca.formats.patterns.pattern import Notes
from gpuca.formats.patterns.rle import write_rle
from gpuca.formats.pictures.look import Look
from gpuca.formats.pictures.palettes import PaletteChoice
from gpuca.formats.text import decoded
from gpuca.gl.discovery import DeviceChoice
from gpuca.quadtrees.editing import combined
from gpuca.rules.dynamics import Dynamics
from gpuca.worlds import diagrams, recording, saving
from gpuca.worlds.batch import AXES, Batch, Kind, check_not_picture, starts
from gpuca.worlds.board import Board
from gpuca.worlds.settings import RuleChoice, SeedChoice, dynamics_for, find_rule, is_list
from gpuca.worlds.stability import LONGEST_PERIOD, RepeatSearch, Search
from gpuca.worlds.vastness import reads_best_as_tree

if TYPE_CHECKING:
    from gpuca.analysis.identity import Identity

Settings = ParamSpec("Settings")


@dataclass(frozen=True)
class Blank:
    """Stands for an array of zeros that would be too large to make."""

    width: int
    height: int


class World(Board):
    """A rule on cells (height, width), with row 0 on top, or on a single row (width,).

    The rule is Golly's spelling, a name, a `gpuca.rule` or a Python file with one. The edges are
    dead, unless `boundary` or a suffix on the rule says otherwise. Given cells (worlds, height,
    width), it makes a `Batch` instead.
    """

    def __new__(cls, cells: ArrayLike | Blank, *settings: Any, **named: Any) -> Any:
        if isinstance(cells, Blank | World) or np.ndim(cells) != len(AXES):
            return super().__new__(cls)
        check_not_picture(array := grid(cells, AXES))
        return cls.batch(array, *settings, **named)

    def __init__(
        self,
        cells: ArrayLike | Blank,
        rule: RuleChoice | Sequence[RuleChoice] = "B3/S23",
        boundary: str | None = None,
        *,
        seed: SeedChoice = 0,
        device: DeviceChoice = None,
        path: str | None = None,
        engine: str = "auto",
    ) -> None:
        cells = cells if isinstance(cells, Blank) else grid(cells)
        height = cells.height if isinstance(cells, Blank) else len(cells)
        dynamics, size = dynamics_for(rule, boundary, seed, row=height == 1)
        self._start(cells, dynamics, with_engine(device, engine), path, size)

    @classmethod
    def batch(
        cls: Callable[Concatenate[Blank, Settings], Kind],
        cells: ArrayLike,
        *settings: Settings.args,
        **named: Settings.kwargs,
    ) -> Batch[Kind]:
        """The same, in a way that type checkers follow, and for worlds of any shape.

        The seed or the rule may be a list, with one for each world. Then `cells` may be a single
        world's, from which they all start.
        """
        call = inspect.signature(cast(Any, cls).__init__).bind(None, cells, *settings, **named)
        given = call.arguments
        lists = {name: [*given[name]] for name in ("seed", "rule") if is_list(given.get(name))}
        array = starts(cells, lists)
        _, height, width = array.shape
        if "rule" in lists:
            lists["rule"] = [find_rule(rule, row=height == 1) for rule in lists["rule"]]
        given |= {name: values[0] for name, values in lists.items()}
        like = cast(Callable[..., Kind], cls)(Blank(width, height), *call.args[2:], **call.kwargs)
        return Batch(like, array, **lists)

    def _start(
        self,
        cells: ArrayLike | Blank,
        dynamics: Dynamics,
        device: DeviceChoice,
        path: str | None,
        size: Size = (0, 0),
    ) -> None:
        """`size` asks for a larger grid, with the cells in its middle. A side of 0 is theirs."""
        if isinstance(cells, Blank):
            array, shape = None, (cells.width, cells.height)
        else:
            array = grid(cells)
            shape = array.shape[1], array.shape[0]
        box = Region(0, 0, *world_size(shape))
        size = size[0] or box.width, size[1] or box.height
        if box.width > size[0] or box.height > size[1]:
            raise ValueError(
                f"{box.width}x{box.height} cells do not fit a grid of {size[0]}x{size[1]}"
            )
        self._engine, self.notes = (
            start_engine(dynamics, Region(0, 0, *size), 0, device, path),
            Notes(),
        )
        if array is None or size != box[2:]:
            self.clear()
        if array is not None:
            if size != box[2:] and not dynamics.grid.unbounded and dynamics.background(0):
                self.fill(1)
            self.write(array, *centred(box, size, dynamics.rule.checkered)[:2])

    def plain(self) -> Self:
        """A copy without History, Super or Investigator: its live cells, under the rule beneath."""
        if (plain := self.dynamics.rule.plain) is None:
            return self.copy()
        dynamics, (x, y, width, height) = replace(self.dynamics, rule=plain.rule), self.extent
        inverted = not dynamics.grid.unbounded and dynamics.background(self.generation)
        states = np.array(plain.states, np.uint8) ^ np.uint8(inverted)
        state = dynamics, self.generation, self.seat, self.path
        if reads_best_as_tree(self):
            world = self.from_tree(combined(states.__getitem__, self.tree()), *state)
        else:
            chunks = (
                (strip.y - y, pack(states[self.to_numpy(strip)], dynamics.planes))
                for strip in self.extent.strips(saving.SLICE_CELLS)
            )
            world = self.from_packed(chunks, Region(x, y, width or 1, height or 1), *state)
        world.notes = self.notes
        return world

    def run_until_stable(self, steps: int, longest_period: int = LONGEST_PERIOD) -> int | None:
        """Stops at the first generation that repeats an earlier one, and returns the period.

        Returns None if that does not happen within `steps`, with a period up to `longest_period`.
        """
        search = self.stability_search(steps, longest_period)
        return search.period if search.advance(steps) else None

    def stability_search(self, steps: int, longest_period: int = LONGEST_PERIOD) -> Search[Any]:
        """What `run_until_stable` does, for a caller that goes there a few steps at a time."""
        return RepeatSearch(self, steps, longest_period)

    def identify(self, limit: int = 100_000) -> "Identity":
        """Whether it is a still life, an oscillator or a spaceship, and if not, how long it lives.

        It looks `limit` generations ahead, on copies. See docs/identify.md.
        """
        from gpuca.analysis.identity import identify

        return identify(self, limit)

    def census(self, longest_period: int = 1024) -> dict[str, int]:
        """Its separate objects by apgcode, commonest first. What does not repeat is "other"."""
        from gpuca.analysis.survey import census

        return census(self, longest_period)

    def show(self, *, palette: PaletteChoice = None, paused: bool = True) -> None:
        """Opens the viewer, and returns when it closes, with the world as it was left there."""
        self._check_alone("show")
        from gpuca.viewer.window import show_world

        def take(left: World) -> None:
            self._engine = left.copy(device=self.seat, path=self.path)._engine

        show_world(self, take, palette, paused)

    def save(
        self,
        path: FileName,
        scale: int = 1,
        *,
        fit: Size | None = None,
        region: Box | None = None,
        palette: PaletteChoice = None,
        grid: bool = False,
    ) -> None:
        """Writes a snapshot (.npz), an array (.npy), a pattern (.rle, .mc, .cells, .lif) or a PNG.

        A picture takes `render`'s options, and an array or a pattern takes a region.
        """
        look = Look(scale, fit, region, palette, grid)
        for option in saving.options_unused(path, look):
            raise ValueError(f"{path}: this kind of file takes no {option}")
        saving.save(self, path, look)

    def to_rle(self, region: Box | None = None) -> str:
        """The text that `save` puts in an .rle file, and that `gpuca.load` takes."""
        saving.check_text(self, "RLE", region)
        return decoded(b"".join(write_rle(saving.pattern_of(self, region))))

    def record(
        self,
        path: FileName,
        steps: int,
        every: int = 1,
        *,
        fps: float = recording.DEFAULT_FPS,
        scale: int = 1,
        fit: Size | None = None,
        region: Box | None = None,
        palette: PaletteChoice = None,
        grid: bool = False,
    ) -> None:
        """Advances `steps`, with a frame at the start, after each `every` steps and at the end.

        `path` is a .gif, .mp4 or .webm, or numbered PNG files such as frame-%04d.png.
        """
        steps = self._checked(steps)
        look = Look(scale, fit, region, palette, grid)
        recording.record(self, path, steps, whole_number("every", every, 1), look, fps)

    def spacetime(self, steps: int, every: int = 1) -> NDArray[np.uint8]:
        """Advances a world of one row, and returns its `history` as (time, width)."""
        diagrams.check_row(self)
        return self.history(steps, every)[:, 0]

    def record_spacetime(
        self,
        path: FileName,
        steps: int,
        every: int = 1,
        *,
        scale: int = 1,
        fit: Size | None = None,
        palette: PaletteChoice = None,
        grid: bool = False,
    ) -> None:
        """Advances a world of one row, and draws that in a .png, with time going down."""
        steps, every = self._checked(steps), whole_number("every", every, 1)
        diagrams.record_spacetime(self, path, steps, every, Look(scale, fit, None, palette, grid))
