"""Holds the viewer's parts together, from one opened world to the next, with no window."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from gpuca import Region, World, load
from gpuca.base.arguments import short
from gpuca.base.errors import MISTAKES, explain
from gpuca.base.files import FileName, ending
from gpuca.base.geometry import Size
from gpuca.base.interrupts import uninterrupted
from gpuca.formats.pictures.palettes import PaletteChoice
from gpuca.formats.tabled.finding import ENDINGS as RULE_ENDINGS
from gpuca.viewer.model import capture, edits, following, recovery
from gpuca.viewer.model.camera import Camera, Point
from gpuca.viewer.model.chooser import Chooser
from gpuca.viewer.model.clipboard import Clipboard
from gpuca.viewer.model.document import Document, NotKept
from gpuca.viewer.model.edits import Edit
from gpuca.viewer.model.meters import Meters
from gpuca.viewer.model.mouse import Mouse
from gpuca.viewer.model.notices import Notice
from gpuca.viewer.model.pacing import Pacing
from gpuca.viewer.model.playback import Playback
from gpuca.viewer.model.theme import Theme
from gpuca.viewer.model.timeline import Timeline
from gpuca.viewer.model.tools import Tools
from gpuca.worlds.from_pattern import world_of
from gpuca.worlds.scenes import find_scene


@dataclass(frozen=True)
class Settings:
    palette: PaletteChoice = None
    density: float | None = None
    """Of a new soup."""
    budget: int | None = None
    """The timeline's, in bytes."""


def name_of(source: FileName) -> str:
    return os.path.basename(source)


def opens_paused(source: FileName) -> bool:
    """A scene is for watching, and anything else for looking at first."""
    return find_scene(source) is None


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
        self.settings, self.clipboard = settings, clipboard
        self.camera, self.theme = Camera(canvas), Theme(settings.palette)
        self.panel_shown = True
        self.help_shown = self.full_screen = self.wants_rule = self.closing = False
        self.notice: Notice | None = None
        self.chooser: Chooser | None = None
        self.recording: capture.Recording | None = None
        self.on_leave: Callable[[World], object] | None = None
        """Gets the first world, when that is closed or replaced."""
        self.on_opening: Callable[[str], object] = lambda _: None
        """Gets the name of what is about to be opened, which may take long."""
        self.kept: list[Path] = []
        """The files that unsaved work has gone to."""
        self.folder = Path()
        """Where the file box was last used."""
        self._warned: int | None = None
        """The document's revision when the user was told that quitting would lose it."""
        self._begin(Document(world, name, settings.budget), paused)

    def _begin(self, document: Document, paused: bool, pointer: Point | None = None) -> None:
        self.document, self.meters, self._warned = document, Meters(), None
        document.is_running = lambda: self.pacing.running
        document.on_kept, document.on_not_kept = self._note_kept, self._report
        self.tools = Tools(document, self.clipboard)
        self.mouse = Mouse(document, self.camera, self.tools, pointer)
        self.playback = Playback(document, self.tools, paused, self._record)
        self.fit()

    @property
    def world(self) -> World:
        return self.document.world

    @property
    def timeline(self) -> Timeline:
        return self.document.timeline

    @property
    def pacing(self) -> Pacing:
        return self.playback.pacing

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows a mistake, in the file box if that is open, instead of raising it."""
        try:
            yield
        except MISTAKES as error:
            self.tools.release()
            self._report(error)

    def _report(self, error: Exception) -> None:
        if self.chooser:
            self.chooser.error = explain(error)
        else:
            self.notice = Notice(explain(error), is_error=True)

    def _note_kept(self, path: Path) -> None:
        self.kept.append(path)
        self.notice = Notice("Your earlier drawing is under Recovered")

    def title(self) -> str:
        world, document = self.world, self.document
        return (
            f"gpuca | {document.name}{'*' * document.unsaved} | {world.rule:.40} | generation "
            f"{short(world.generation)} | population {short(self.meters.population)} | "
            f"{self.pacing}"
        )

    def fit(self) -> None:
        following.fit(self.camera, self.world)

    def zoom(self, notches: int, about: Point | None = None) -> None:
        following.zoom(self.camera, self.world, notches, about)

    # Edits of the whole world

    def rewrite(self, edit: Edit) -> None:
        """These do not count as drawing."""
        self.tools.release()
        self.document.rewrite(edit)

    def refill(self, edit: Edit) -> None:
        """With a soup or the square."""
        self.world.dynamics.rule.check_takes_patterns()
        self.rewrite(edit)
        if self.world.dynamics.grid.unbounded:
            self.fit()

    def set_rule(self, text: str) -> None:
        extent = self.world.extent
        row = extent.height == 1 and not self.world.dynamics.grid.open[1]
        self.rewrite(edits.change_rule(text, row))
        if self.world.extent != extent:
            self.fit()

    # Opening

    def open(self, source: FileName, size: Size | None = None) -> None:
        """A rule's file becomes the rule of the world that is open."""
        if ending(source) in RULE_ENDINGS:
            self.set_rule(os.fspath(source))
            return
        self.on_opening(name_of(source))
        world = load(source, size, device=self.world.seat, path=self.world.path)
        recovery.renew(Path(source))
        self._replace(world, name_of(source), opens_paused(source))

    def open_clipboard(self) -> None:
        world = world_of(self.clipboard.pattern(), None, None, 0, self.world.seat, self.world.path)
        self._replace(world, world.notes.name or "clipboard", paused=True)

    def _replace(self, world: World, name: str, paused: bool) -> None:
        document = Document(world, name, self.settings.budget)
        self.notice = None
        self.stop_recording()
        self.document.keep_unsaved()
        self._finish_rewind()
        self._hand_back()
        self._begin(document, paused, self.mouse.pointer)

    def _finish_rewind(self) -> None:
        """Only a world that is handed back is worth the wait."""
        if self.on_leave:
            self.timeline.settle()

    @uninterrupted()
    def _hand_back(self) -> None:
        if self.on_leave:
            self.on_leave(self.world)
            self.on_leave = None

    def _record(self) -> None:
        if self.recording and self.recording.world is self.world:
            self.recording.sample()
        else:
            self.stop_recording()

    @uninterrupted()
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
        elif not (self.playback.cancel() or self.tools.put_away()):
            self.quit()

    def quit(self) -> None:
        """If unsaved work cannot be kept, says so and stays, unless it has just said so."""
        self.chooser = None
        try:
            self.document.keep_unsaved()
        except NotKept as error:
            if self._warned != self.document.revision:
                self.pacing.pause()
                self._warned = self.document.revision
                raise NotKept(f"{error}. Save it, or quit again to lose it") from None
        self.closing = True

    def close(self) -> None:
        """Loses nothing, however the viewer has ended. Each part is tried, whichever fails."""
        with ExitStack() as each:
            each.callback(self._hand_back)
            each.callback(self.stop_recording)
            each.callback(self._finish_rewind if self.closing else self._keep_anywhere)

    def _keep_anywhere(self) -> None:
        """There is nobody to ask for another place."""
        try:
            self.document.keep_unsaved()
        except NotKept:
            self.document.keep_unsaved(Path(tempfile.mkdtemp(prefix="gpuca-")))
