"""One world's cells: reading, writing, counting, drawing and copying them."""

import io
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self, cast

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpuca.base.arguments import (
    check_states,
    checked_seed,
    grid,
    one_of,
    real_number,
    short,
    whole_number,
    width_and_height,
)
from gpuca.base.geometry import (
    DEFAULT_SIZE,
    MAX_SIDE,
    Box,
    Region,
    Size,
    View,
    array_region,
    region_within,
    world_size,
)
from gpuca.base.interrupts import uninterrupted
from gpuca.base.memory import check_memory
from gpuca.base.packing import Packed
from gpuca.cluster.team import Team
from gpuca.engines.protocol import Engine, PlaneEngine
from gpuca.engines.starting import ENGINES, check_seat, start_engine
from gpuca.engines.switching import ROOMY
from gpuca.formats.patterns.lookup import Source, as_source, find_pattern, is_source
from gpuca.formats.patterns.pattern import Notes, Pattern
from gpuca.formats.pictures import png
from gpuca.formats.pictures.look import USUAL_FIT, Look
from gpuca.formats.pictures.palettes import PaletteChoice, cell_marks
from gpuca.gl.discovery import DeviceChoice, Seat, find_device, find_seat
from gpuca.quadtrees import editing
from gpuca.quadtrees.tree import LEAF_SIDE, Quadtree
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import RuleSpec
from gpuca.rules.grids import INFINITE
from gpuca.worlds.automaton import Automaton
from gpuca.worlds.indexing import Axis, Selection, select, states_in
from gpuca.worlds.wrapping import wrapped

NOTEBOOK_SIZE = 640, 640
SMALL_EDIT = 1 << 21
"""Cells."""


class Board(Automaton):
    """All of a `World` but its files and its window, which are built on this."""

    _engine: Engine
    notes: Notes

    @classmethod
    def on(cls, engine: Engine, notes: Notes | None = None) -> Self:
        """The world that an engine holds."""
        board = object.__new__(cls)
        board._engine, board.notes = engine, notes or Notes()
        return board

    @classmethod
    def from_packed(
        cls,
        chunks: Iterable[tuple[int, Packed]],
        extent: Region,
        dynamics: Dynamics,
        generation: int,
        device: DeviceChoice = None,
        path: str | None = None,
    ) -> Self:
        """A world from pieces that `read_packed` gave, each with its first row. Not checked."""
        engine = start_engine(dynamics, extent, generation, device, path)
        engine.clear()
        for top, packed in chunks:
            engine.write_packed(top, packed)
        return cls.on(engine)

    def tree(self) -> Quadtree:
        """The cells of a world on the unbounded plane."""
        return cast(PlaneEngine, self._engine).tree()

    def plant(self, tree: Quadtree) -> None:
        """Replaces all the cells of a world on the unbounded plane. Not checked."""
        cast(PlaneEngine, self._engine).plant(tree.with_leaves(LEAF_SIDE), self.generation)

    def _edits_as_tree(self, box: Region) -> bool:
        """Whether that is quicker than writing each cell of the box."""
        if self.dynamics.grid != INFINITE or box.area <= SMALL_EDIT:
            return False
        is_far_larger = box.area > ROOMY + 4 * self._engine.room.area
        return self.engine == "hashlife" or is_far_larger or max(box[2:]) > MAX_SIDE

    @classmethod
    def from_tree(
        cls,
        tree: Quadtree,
        dynamics: Dynamics,
        generation: int,
        device: DeviceChoice = None,
        path: str | None = None,
    ) -> Self:
        """A world on the unbounded plane. Not checked."""
        board = cls.from_packed([], Region(0, 0, 1, 1), dynamics, generation, device, path)
        board.plant(tree)
        return board

    @property
    def engine(self) -> str:
        """Which has the cells now: "gpu" or "hashlife"."""
        return self._engine.name

    @property
    def seat(self) -> Seat:
        """As the `device` of another world, it passes on this one's choice of engine too."""
        return self._engine.seat

    @property
    def last_generation(self) -> int:
        return self._engine.last_generation

    @property
    def extent(self) -> Region:
        """The cells of the world's array: on an unbounded side, those round the live ones."""
        return self._engine.extent

    @property
    def origin(self) -> tuple[int, int]:
        """The coordinates of the array's first cell."""
        return self.extent[:2]

    @property
    def background(self) -> int:
        """The state of empty space now, which is 1 only under B0 and other flashing rules."""
        return self.dynamics.background(self.generation)

    @property
    def team(self) -> Team:
        """The processes that share it: `team.rank` of `team.size`."""
        return self._engine.team

    @property
    def device_bytes(self) -> int:
        """The memory that its cells take on the device, as a copy's would."""
        return self._engine.bytes

    @property
    def population(self) -> int:
        """How many cells are not 0."""
        return self._engine.population()

    def counts(self) -> dict[int, int]:
        """How many cells are in each state, 0 included."""
        counts = self._engine.counts(self.states[1:])
        return dict(zip(self.states, [self.extent.area - sum(counts), *counts], strict=True))

    def bounding_box(self) -> Region | None:
        """(x, y, width, height) round the cells that are not 0, or None if there are none."""
        return self._engine.bounding_box()

    def checksum(self) -> str:
        """16 hex digits that depend on the size and the cells alone."""
        return self._engine.checksum()

    def to_numpy(self, region: Box | None = None, *, hidden: bool = False) -> NDArray[np.uint8]:
        """The cells (height, width) of the world, or of the region (x, y, width, height).

        `hidden` adds the bit that holds a liquid's heading, as `gpuca.reference` takes it.
        """
        wanted = array_region(self.region(region))
        check_memory(wanted.area, f"an array of {wanted.width}x{wanted.height}", "give a region")
        return self._engine.read(wanted, hidden)

    def write(self, cells: ArrayLike, x: int = 0, y: int = 0) -> None:
        """Replaces a region with cells (height, width), the top-left one at (x, y)."""
        array = grid(cells)
        region = array_region(self.region((x, y, array.shape[1], array.shape[0])))
        check_states(array, self.states, self.rule)
        self._engine.write(region, array)

    def __getitem__(self, key: Any) -> Any:
        """`world[y, x]` is a copy of what NumPy would pick. On an unbounded side, an index is a
        coordinate, and a slice's missing ends are those of the extent.
        """
        selection = self._select(key)
        region = array_region(selection.region)
        return selection.picked(self.to_numpy(region) if region.area else selection.blank())

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        selection = self._select(key)
        if selection.is_whole and np.ndim(value) == 0 and selection.region.area:
            self.fill(int(states_in(value, self.dynamics.rule)), selection.region)
            return
        array_region(selection.region)
        cells, mask = selection.spread(value, self.dynamics.rule)
        if selection.region.area and (mask is None or mask.any()):
            self._engine.write(self.region(selection.region), cells, mask)

    __iter__ = None  # Python would otherwise index an unbounded world's rows for ever

    def _select(self, key: object) -> Selection:
        extent, (across, down) = self.extent, self.dynamics.grid.open
        rows, columns = range(extent.y, extent.bottom), range(extent.x, extent.right)
        return select(key, [Axis("row", rows, down), Axis("column", columns, across)])

    def place(
        self,
        pattern: ArrayLike | Source,
        x: int = 0,
        y: int = 0,
        *,
        rotate: int = 0,
        flip_x: bool = False,
        flip_y: bool = False,
    ) -> None:
        """Adds the live cells of an array, or of a pattern as `gpuca.load` takes one.

        It is mirrored left to right (`flip_x`) or top to bottom, then turned clockwise by `rotate`
        degrees, and then has its top-left corner at (x, y). On a torus it wraps.
        """
        if whole_number("rotate", rotate, -360, 360) % 90:
            raise ValueError(f"rotate must be a multiple of 90 degrees, not {rotate}")

        def turn(squares: NDArray[Any]) -> NDArray[Any]:
            mirrored = squares[..., :: -1 if flip_y else 1, :: -1 if flip_x else 1]
            return np.rot90(mirrored, -rotate // 90, (-2, -1))

        if is_source(pattern):
            found = find_pattern(as_source(pattern), RuleSpec(self.dynamics.rule))
            if not found.box.area:
                return
            if self._edits_as_tree(found.box):
                found = Pattern.from_tree(editing.turned(found.tree, turn))
                found = replace(found, box=self.region((x, y, *found.box[2:])))
                self.plant(editing.overlaid(self.tree(), found.tree))
                return
            pattern = found.to_numpy()
        cells = turn(grid(pattern))
        check_states(cells, self.states, self.rule)
        box = region_within((x, y, *cells.shape[::-1]), self._engine.room, (True, True))
        pieces = wrapped(box, self.dynamics.grid, self._engine.room[2:])
        with uninterrupted():
            for part, place in pieces:
                some = cells[part.y : part.bottom, part.x : part.right]
                self._engine.write(self.region(place), some, some != 0)

    def reserve(self, region: Region) -> None:
        """Has an unbounded world make room for a region at once, before many small writes."""
        if region.area:
            self._engine.reserve(region)

    def fill(self, state: int, region: Box | None = None) -> None:
        """Sets the world, or the region (x, y, width, height), to one state."""
        box, cell = (
            self.region(region),
            np.full((1, 1), whole_number("state", state, 0, 255), np.uint8),
        )
        if box.area:
            check_states(cell, self.states, self.rule)
        if not state and self.dynamics.grid.unbounded and box.area > SMALL_EDIT:
            box = box.overlap(self.extent) or Region(0, 0, 0, 0)
        if self._edits_as_tree(box):
            self.plant(editing.filled(self.tree(), box, state))
        elif box.area:
            self._engine.write(array_region(box), np.broadcast_to(cell, (box.height, box.width)))

    def region(self, region: Box | None) -> Region:
        """Checks (x, y, width, height) against the world's bounded sides. None is its extent."""
        bounds = self.extent if region is None else self._engine.room
        return region_within(region, bounds, self.dynamics.grid.open)

    def clear(self) -> None:
        self._engine.clear()

    def fill_soup(self, density: float = 0.5, seed: int = 0, size: Size = DEFAULT_SIZE) -> None:
        """Replaces every cell at random, and takes on the seed. `size` is for unbounded sides."""
        self.dynamics.rule.check_takes_patterns()
        density, seed = real_number("density", density, 0, 1), checked_seed(seed)
        self._engine.fill_soup(density, seed, Region(0, 0, *world_size(size)))

    def read_packed(self, top: int, end: int, for_all: bool = True) -> Packed:
        """Rows from `top` up to `end` as bit planes: see `gpuca.base.packing`.

        Without `for_all`, only rank 0 of a shared world gets them whole.
        """
        rows = whole_number("top", top), whole_number("end", end, top + 1, self.height)
        return self._engine.read_packed(*rows, for_all)

    def view(self, look: Look) -> View:
        """The region that a look shows now, and the size of its picture."""
        bounds = self.extent if look.region is None else self._engine.room
        return look.view(bounds, self.dynamics.grid.open)

    def render(
        self,
        scale: int = 1,
        *,
        fit: Size | None = None,
        region: Box | None = None,
        palette: PaletteChoice = None,
        grid: bool = False,
    ) -> NDArray[np.uint8]:
        """RGB (height, width, 3), at `scale` pixels a cell or as large as fits in `fit`.

        Where a pixel covers several cells, it is shaded by their density. `grid` draws lines
        between cells of 4 pixels or more.
        """
        view = self.view(Look(scale, fit, region))
        return self._engine.render(view, self.colours(palette), cell_marks(palette, grid))

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        viewport: Box | None = None,
        *,
        region: Box | None = None,
        palette: PaletteChoice = None,
        grid: bool = False,
    ) -> None:
        """Fills a viewport of a framebuffer of this world's device, with row 0 at the top.

        The region may reach outside the world, where it is drawn as empty. From 4 cells a pixel,
        HashLife may draw by blocks, which is quicker and coarser than `render`.
        """
        self._check_alone("draw")
        if framebuffer.ctx is not self.device.context:
            raise ValueError(
                "the framebuffer belongs to another context: "
                "first call world.move_to(gpuca.Device(context))"
            )
        x, y, width, height = framebuffer.viewport if viewport is None else viewport
        shown = self.view(Look(fit=USUAL_FIT)).region if region is None else region
        shown = region_within(shown, self._engine.room, (True, True))
        view = View(shown, *width_and_height("viewport", (width, height)))
        view, marks = view.checked(self.dynamics.grid.open), cell_marks(palette, grid)
        self._engine.draw(view, self.colours(palette), marks, framebuffer, (x, y))

    def _check_alone(self, action: str) -> None:
        if self.team.size > 1:
            raise ValueError(f"{action} is not supported on several ranks: use render or save")

    def statistics(self) -> dict[str, int | None]:
        """The generation, the population, each state's count and the bounding box: a CSV row."""
        counts = self.counts()
        box = self.bounding_box() or (None,) * 4
        return {
            "generation": self.generation,
            "population": sum(counts.values()) - counts[0],
            **{f"state_{state}": count for state, count in counts.items()},
            **{f"box_{name}": value for name, value in zip(Region._fields, box, strict=True)},
        }

    def copy(
        self, *, device: DeviceChoice = None, path: str | None = None, engine: str | None = None
    ) -> Self:
        """An independent world with the same future, by default on the same device and path.

        It has the same choice of engine too, unless it is given one, or a device or a path.
        """
        seat = self.seat if device is None else find_seat(device)._replace(team=self.team)
        if engine or (path and device is None):
            seat = seat._replace(engine=one_of("engine", engine or "gpu", ENGINES))
        check_seat(seat, self.dynamics)
        path = seat.device.choose_path((path or self.path) if device is None else path)
        return self.on(self._engine.copy(seat, path), self.notes)

    def restore(self, other: Self) -> None:
        """Takes the cells and the future of a world with the same rule, edges and size."""
        ours, theirs = self.dynamics, other.dynamics
        sides = zip(self._engine.room[2:], other._engine.room[2:], ours.grid.open, strict=True)
        alike = (ours.rule, ours.grid, self.team) == (theirs.rule, theirs.grid, other.team)
        if not alike or not all(is_open or one == another for one, another, is_open in sides):
            raise ValueError(f"{self!r} cannot be restored from {other!r}")
        if other is not self:
            self._engine.restore(other._engine)

    def move_to(self, device: DeviceChoice, path: str | None = None) -> None:
        """It keeps its choice of engine, unless a path is named."""
        engine = "gpu" if path else self.seat.engine
        self._engine = self.copy(device=find_device(device), path=path, engine=engine)._engine

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        png.write_png(file, self.render(fit=NOTEBOOK_SIZE))
        return file.getvalue()

    def __repr__(self) -> str:
        return (
            f"<gpuca.{type(self).__name__} {self.extent.dimensions}, {self.rule}, "
            f"{self.boundary} edges, generation {short(self.generation)}>"
        )
