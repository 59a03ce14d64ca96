"""The one table of keys, from which the help, the tooltips and `--help` are made too."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gpuca.viewer.model import edits, filing
from gpuca.viewer.model.document import Document
from gpuca.viewer.model.notices import Notice
from gpuca.viewer.model.session import Session
from gpuca.viewer.model.tools import Tool, turned, turned_back

PAN_SHARE = 8
ARROWS = {"Left": (1, 0), "Right": (-1, 0), "Up": (0, 1), "Down": (0, -1)}


@dataclass(frozen=True)
class Binding:
    keys: str
    """Separated by spaces. A row for the mouse has none."""
    meaning: str
    action: Callable[[Session, str], object] | None = None
    """Gets the key that was pressed."""
    label: str = ""
    """Stands for the keys, if they are too many to list."""
    repeats: bool = False

    @property
    def shown(self) -> str:
        return self.label or self.keys.split()[0]


def pan(session: Session, key: str) -> None:
    stride = min(session.camera.canvas[2:]) // PAN_SHARE
    session.camera.pan(*(stride * sign for sign in ARROWS[key]))


def toggle(flag: str) -> Callable[[Session, str], None]:
    return lambda session, _: setattr(session, flag, not getattr(session, flag))


def take(tool: Tool) -> Callable[[Session, str], None]:
    return lambda session, _: session.tools.take(tool)


def new_soup(session: Session, _: str) -> None:
    density = session.settings.density
    session.refill(edits.next_soup(0.5 if density is None else density))


def copy(session: Session, _: str) -> None:
    shared = session.tools.copy()
    session.notice = Notice(
        "Copied as RLE" if shared else "Copied, to paste here. For other programs, save a file"
    )


SECTIONS = {
    "Time": (
        Binding("Space", "pause or go on", lambda s, _: s.pacing.toggle()),
        Binding("N", "step once", lambda s, _: s.playback.step(), repeats=True),
        Binding(
            "J", "jump a frame's steps", lambda s, _: s.playback.step(s.pacing.stride), repeats=True
        ),
        Binding(
            "B",
            "step back",
            lambda s, _: s.playback.seek(s.timeline.target.generation - 1),
            repeats=True,
        ),
        Binding("+ =", "faster", lambda s, _: s.pacing.faster(), repeats=True),
        Binding("-", "slower", lambda s, _: s.pacing.slower(), repeats=True),
        Binding("M", "max speed, and back", lambda s, _: s.pacing.toggle_max()),
        Binding(
            "9 8 7 6 5 4 3 2 1",
            "0 to 800 ms a step",
            lambda s, key: s.pacing.choose(int(key)),
            "9 to 1",
        ),
        Binding("0", "single-step mode", lambda s, _: s.pacing.choose(0)),
        Binding("Home", "to the timeline's start", lambda s, _: s.playback.seek(0)),
        Binding("End", "to the timeline's end", lambda s, _: s.playback.seek(s.timeline.end)),
    ),
    "Look": (
        Binding("", "zoom about the pointer", label="Wheel"),
        Binding("", "pan", label="Middle drag"),
        Binding(" ".join(ARROWS), "pan", pan, "Arrows", repeats=True),
        Binding("I PageUp", "zoom in", lambda s, _: s.zoom(1), repeats=True),
        Binding("O PageDown", "zoom out", lambda s, _: s.zoom(-1), repeats=True),
        Binding("F", "fit and follow", lambda s, _: s.fit()),
        Binding("G", "grid lines, close up", lambda s, _: s.theme.toggle_grid()),
        Binding("T", "next theme", lambda s, _: s.theme.next()),
        Binding("Tab", "show or hide the panel", toggle("panel_shown")),
        Binding("F11", "full screen", toggle("full_screen")),
    ),
    "Draw": (
        Binding("", "use the tool", label="Left drag"),
        Binding("", "erase, or drop the stamp", label="Right drag"),
        Binding("D", "brush", take(Tool.DRAW)),
        Binding("E", "eraser", take(Tool.ERASE)),
        Binding("V", "select", take(Tool.SELECT)),
        Binding("H", "pan by hand", take(Tool.PAN)),
        Binding(
            "[ ]",
            "smaller, larger brush",
            lambda s, key: s.tools.grow(1 if key == "]" else -1),
            "[ ]",
            repeats=True,
        ),
        Binding("K", "next state or material", lambda s, _: s.tools.next_swatch()),
        Binding("C", "clear the world", lambda s, _: s.rewrite(edits.clear())),
        Binding("R", "in Life: a new soup", new_soup),
        Binding("S", "in Life: the square", lambda s, _: s.refill(edits.square())),
    ),
    "Edit": (
        Binding("Ctrl+Z", "undo", lambda s, _: s.playback.travel(Document.undo), repeats=True),
        Binding(
            "Ctrl+Y Ctrl+Shift+Z",
            "redo",
            lambda s, _: s.playback.travel(Document.redo),
            repeats=True,
        ),
        Binding("Ctrl+A", "select all", lambda s, _: s.tools.select_all()),
        Binding("Ctrl+C", "copy, in Life as RLE", copy),
        Binding("Ctrl+X", "cut", lambda s, _: s.tools.cut()),
        Binding("Ctrl+V", "paste as a stamp", lambda s, _: s.tools.paste()),
        Binding("Delete Backspace", "erase the selection", lambda s, _: s.tools.delete()),
        Binding("> .", "turn clockwise", lambda s, _: s.tools.transform(turned)),
        Binding("< ,", "turn anticlockwise", lambda s, _: s.tools.transform(turned_back)),
        Binding("X", "flip left to right", lambda s, _: s.tools.transform(np.fliplr)),
        Binding("Y", "flip top to bottom", lambda s, _: s.tools.transform(np.flipud)),
    ),
    "Files": (
        Binding("Ctrl+O", "open, or drop a file here", lambda s, _: filing.ask_to_open(s)),
        Binding("Ctrl+Shift+O", "open the clipboard", lambda s, _: s.open_clipboard()),
        Binding("Ctrl+S", "save", lambda s, _: filing.ask_to_save(s)),
        Binding("F12", "screenshot", lambda s, _: filing.screenshot(s)),
        Binding("Ctrl+R", "record, or stop", lambda s, _: filing.toggle_recording(s)),
    ),
    "Viewer": (
        Binding("Ctrl+L", "type a rule", toggle("wants_rule")),
        Binding("F1 ?", "help", toggle("help_shown")),
        Binding("Esc", "put away, or quit", lambda s, _: s.escape()),
        Binding("Ctrl+Q", "quit", lambda s, _: s.quit()),
    ),
}
BY_KEY = {key: row for rows in SECTIONS.values() for row in rows for key in row.keys.split()}


def press(session: Session, key: str, repeated: bool = False) -> None:
    row = BY_KEY.get(key)
    if row and row.action and (row.repeats or not repeated):
        with session.reporting():
            row.action(session, key)


def help_text() -> str:
    return "\n".join(
        f"{section.lower()}:\n" + "".join(f"  {row.shown:14}{row.meaning}\n" for row in rows)
        for section, rows in SECTIONS.items()
    )
