"""All that the viewer is and does, with no window in sight."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from gpuca import Life, Region, World, load
from gpuca.formats.files import FileName, ending
from gpuca.geometry import Size
from gpuca.palettes import NAMED, PaletteChoice
from gpuca.placing import world_of
from gpuca.scenes import SCENES
from gpuca.viewer import capture, edits, recovery
from gpuca.viewer.camera import ZOOMS, Camera, Point
from gpuca.viewer.chooser import Chooser
from gpuca.viewer.clipboard import Clipboard, library_cells
from gpuca.viewer.document import Document
from gpuca.viewer.history import Edit, History
from gpuca.viewer.meters import Meters
from gpuca.viewer.notices import MISTAKES, Notice, explain
from gpuca.viewer.pacing import BUSY_SECONDS, LIFE_SPEED, SAND_SPEED, Pacing
from gpuca.viewer.tools import Tool, Tools

PATTERN_SCALE = 16
"""The most pixels a cell at which an unbounded pattern is fitted."""
FURTHEST_BRUSH = 16
"""Cells a pixel. Further out, one stroke would have an unbounded world take gigabytes."""


@dataclass(frozen=True)
class Settings:
    palette: PaletteChoice = None
    density: float | None = None
    """Of a new soup."""
    budget: int | None = None
    """The history's, in bytes."""


def name_of(source: FileName) -> str:
    return os.path.basename(source)


def opens_paused(source: FileName) -> bool:
    """A scene is for watching, and anything else for looking at first."""
    return not (isinstance(source, str) and source.lower() in SCENES) and ending(source) != ".toml"


class Session:
    def __init__(
        self,
        world: World,
        name: str,
        paused: bool,
        canvas: Region,
        settings: Settings,
        clipboard: Clipboard,
    ) -> None:
        world.colours(settings.palette)  # a bad palette is reported before any drawing
        self.settings, self.clipboard, self.palette = settings, clipboard, settings.palette
        self.camera = Camera(canvas)
        self.grid = self.panel_shown = True
        self.help_shown = self.full_screen = self.wants_rule = self.closing = False
        self.pointer: Point | None = None
        self.notice: Notice | None = None
        self.chooser: Chooser | None = None
        self.recording: capture.Recording | None = None
        self.on_leave: Callable[[World], object] | None = None
        """Gets the first world, when that is closed or replaced."""
        self.kept: list[Path] = []
        """The files that unsaved work has gone to."""
        self._folder, self._panning, self._warned = Path(), False, False
        self._begin(Document(world, name, settings.budget), paused)

    def _begin(self, document: Document, paused: bool) -> None:
        self.document, self.meters = document, Meters()
        self.tools = Tools(document, self.clipboard)
        self.pacing = Pacing(LIFE_SPEED if isinstance(self.world, Life) else SAND_SPEED, paused)
        self.fit()

    @property
    def world(self) -> World:
        return self.document.world

    @property
    def history(self) -> History:
        return self.document.history

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows a mistake, in the file box if that is open, instead of raising it."""
        try:
            yield
        except MISTAKES as error:
            self.tools.release()
            if self.chooser:
                self.chooser.error = explain(error)
            else:
                self.notice = Notice(explain(error), is_error=True)

    def title(self) -> str:
        world, document = self.world, self.document
        return (
            f"gpuca | {document.name}{'*' * document.unsaved} | {world.rule:.40} | generation "
            f"{world.generation} | population {self.meters.population} | {self.pacing}"
        )

    # Time

    def tick(self, now: float, drawing: float = 0) -> int:
        """Takes the steps that are due, or goes on with a rewind. Returns how many were taken."""
        total, deadline = 0, time.perf_counter() + BUSY_SECONDS[1]
        try:
            while not self.history.settled and time.perf_counter() < deadline:
                self.document.revision += 1
                total += self._timed(
                    lambda: self.history.catch_up(self.pacing.affordable, deadline), drawing
                )
            free = not total and self.history.settled and not self.chooser
            if free and (steps := self.pacing.steps_due(now)):
                total = self._timed(
                    lambda: self._advance(steps, deadline + BUSY_SECONDS[1]), drawing
                )
                self._record()
        except MISTAKES:
            self.pacing.pause()
            raise
        return total

    def _timed(self, work: Callable[[], int], drawing: float) -> int:
        started = time.perf_counter()
        if steps := work():
            self.world.wait()
            self.pacing.took(steps, time.perf_counter() - started, drawing)
        return steps

    def _advance(self, steps: int, deadline: float = math.inf) -> int:
        self.tools.pour()
        return self.document.change(
            lambda history: history.advance(steps, deadline), by_hand=self.tools.painting
        )

    def step(self) -> None:
        self.pacing.pause()
        self._advance(1)
        self._record()

    def travel(self, move: Callable[[History], object], by_hand: bool = False) -> None:
        if not self.history.has_room:
            raise ValueError("this world is too large for the history's budget: raise --history")
        self.pacing.pause()
        self.tools.release()
        self.document.change(move, by_hand)

    def seek(self, generation: int) -> None:
        self.travel(lambda history: history.seek(generation))

    def rewrite(self, edit: Edit) -> None:
        """An edit of the whole world, which is not drawing."""
        self.tools.release()
        self.document.change(lambda history: history.edit(edit))

    def refill(self, edit: Edit) -> None:
        """With a soup or the square."""
        edits.as_life(self.world)
        self.rewrite(edit)
        if self.world.dynamics.grid.unbounded:
            self.fit()

    def set_rule(self, text: str) -> None:
        extent = self.world.extent
        self.rewrite(edits.change_rule(text))
        if self.world.extent != extent:
            self.fit()

    # Looking

    def fit(self) -> None:
        x, y, width, height = extent = self.world.extent
        if not self.world.dynamics.grid.unbounded:
            self.camera.fit(extent)
            self.camera.furthest = self.camera.zoom / 8
            return
        self.camera.furthest = ZOOMS[0]
        dx, dy = (
            (side // 4 + 2) * is_open
            for side, is_open in zip((width, height), self.world.dynamics.grid.open, strict=True)
        )
        self.camera.fit(Region(x - dx, y - dy, width + 2 * dx, height + 2 * dy), PATTERN_SCALE)

    def frame_view(self, canvas: Region) -> None:
        """Before drawing: follows a change in the window, or a pattern that outgrows the view."""
        camera, extent = self.camera, self.world.extent
        resized, camera.canvas = canvas != camera.canvas, canvas
        escaped = extent.area and extent.overlap(camera.visible) != extent
        if camera.following and (resized or escaped):
            self.fit()
        elif not self.world.dynamics.grid.unbounded:
            camera.keep_in_sight(extent)

    def next_theme(self) -> None:
        themes, current = list(NAMED), self.theme
        self.palette = themes[(themes.index(current) + 1) % len(themes) if current in themes else 0]

    @property
    def theme(self) -> str:
        name = "default" if self.palette is None else self.palette
        return name.lower() if isinstance(name, str) and name.lower() in NAMED else "custom"

    def check_palette(self) -> None:
        """The user's own colours may not suit a new world or a new rule."""
        if self.theme == "custom":
            try:
                self.world.colours(self.palette)
            except MISTAKES:
                self.palette = None

    # The mouse

    def press(self, point: Point, button: str) -> None:
        """`button` is left, right or middle."""
        self.pointer, tools = point, self.tools
        hand = tools.tool is Tool.PAN and button == "left" and tools.stamp is None
        self._panning = hand or button == "middle"
        if not self._panning:
            self.history.settle()
            if self.world.dynamics.grid.unbounded:
                self.camera.following = False
                selects = tools.tool is Tool.SELECT and button == "left"
                if self.camera.zoom < 1 / FURTHEST_BRUSH and not selects and tools.stamp is None:
                    raise ValueError(
                        f"zoom in to 1:{FURTHEST_BRUSH} or closer to draw on an unbounded plane"
                    )
            tools.press(self.camera.cell_at(point), button == "left")

    def move(self, point: Point) -> None:
        before, self.pointer = self.pointer or point, point
        if self._panning:
            self.camera.pan(int(point[0]) - int(before[0]), int(point[1]) - int(before[1]))
        else:
            self.tools.drag(self.camera.cell_at(point))

    def release(self) -> None:
        self._panning = False
        self.tools.release()

    def pick_stamp(self, name: str) -> None:
        edits.as_life(self.world)
        self.tools.stamp = library_cells(name)

    # Files

    def open(self, source: FileName, size: Size | None = None) -> None:
        world = load(source, size, device=self.world.device, path=self.world.path)
        self._replace(world, name_of(source), opens_paused(source))

    def open_clipboard(self) -> None:
        world = world_of(
            self.clipboard.pattern(), None, None, 0, self.world.device, self.world.path
        )
        self._replace(world, world.notes.name or "clipboard", paused=True)

    def _replace(self, world: World, name: str, paused: bool) -> None:
        document = Document(world, name, self.settings.budget)
        self.stop_recording()
        kept = self._keep_unsaved()
        self._hand_back()
        self._begin(document, paused)
        self.notice = Notice("Your unsaved drawing is under Recovered") if kept else None

    def _keep_unsaved(self) -> bool:
        try:
            paths = self.document.keep_unsaved()
        except OSError as error:
            raise OSError(
                f"your drawing is not saved, and cannot be kept: {explain(error)}"
            ) from None
        self.kept += paths
        return bool(paths)

    def _hand_back(self) -> None:
        if self.on_leave:
            self.history.settle()
            self.on_leave(self.world)
            self.on_leave = None

    def _choose(
        self, verb: str, hint: str, action: Callable[[Path], object], ending: str = ""
    ) -> None:
        name = (
            ending
            and recovery.unused_name(self._folder, recovery.plain(self.document.name), ending).name
        )
        self.release()
        self.chooser = Chooser(verb, hint, action, self._folder, name)
        self.chooser.enter(self._folder)

    def answer(self, reply: Callable[[Chooser], bool]) -> None:
        """Closes the file box if the reply has done its action."""
        if self.chooser and reply(self.chooser):
            self._folder, self.chooser = self.chooser.folder, None

    def ask_to_open(self) -> None:
        self._choose("Open", "A pattern, a snapshot, an array, a scene or a picture", self.open)

    def ask_to_save(self) -> None:
        if isinstance(self.world, Life):
            self._choose("Save", ".rle, .npz, .cells, .lif, .npy or .png", self.save, ".rle")
        else:
            self._choose("Save", ".npz, .npy or .png", self.save, ".npz")

    def save(self, path: Path) -> None:
        self.document.save(path)
        self.notice = Notice(f"Saved {path}")

    def screenshot(self) -> None:
        look = capture.look_through(self.camera, self.world, self.palette)
        path = capture.screenshot(self.world, look, self._folder, self.document.name)
        self.notice = Notice(f"Saved {path.resolve()}")

    def toggle_recording(self) -> None:
        if self.recording:
            self.stop_recording()
        else:
            self._choose("Record", ".gif, .mp4 or .webm", self.record, ".gif")

    def record(self, path: Path) -> None:
        look = capture.look_through(self.camera, self.world, self.palette)
        self.recording = capture.Recording(self.world, look, path)

    def _record(self) -> None:
        if self.recording and self.recording.world is self.world:
            self.recording.sample()
        else:
            self.stop_recording()

    def stop_recording(self) -> None:
        recording, self.recording = self.recording, None
        if recording:
            recording.finish()
            self.notice = Notice(f"Saved {recording.frames:,} frames to {recording.path}")

    # Leaving

    def escape(self) -> None:
        """Closes whatever is on top, and last of all the viewer."""
        if self.chooser and self.chooser.existing:
            self.chooser.existing = None
        elif self.chooser or self.help_shown:
            self.chooser, self.help_shown = None, False
        elif not self.tools.put_away():
            self.quit()

    def quit(self) -> None:
        """If unsaved work cannot be kept, says so and stays, the first time."""
        self.chooser = None
        try:
            self._keep_unsaved()
        except OSError as error:
            if not self._warned:
                self._warned = True
                raise OSError(f"{error}. Save it, or quit again to lose it") from None
        self.closing = True

    def close(self) -> None:
        """Loses nothing, however the viewer has ended."""
        with ExitStack() as each:
            each.callback(self._hand_back)
            each.callback(self.stop_recording)
            if not self.closing:
                each.callback(self._keep_unsaved)
