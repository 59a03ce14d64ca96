"""The commands that ask for a file or write one: open, save, screenshot and record."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gpuca.base.files import unused_name
from gpuca.viewer.model import capture
from gpuca.viewer.model.chooser import Chooser
from gpuca.viewer.model.notices import Notice
from gpuca.viewer.model.recovery import plain
from gpuca.viewer.model.session import Session
from gpuca.worlds.vastness import is_vast


def ask(
    session: Session, verb: str, hint: str, action: Callable[[Path], object], ending: str = ""
) -> None:
    name = ending and unused_name(session.folder, plain(session.document.name), ending).name
    session.mouse.release()
    session.chooser = Chooser(verb, hint, action, session.folder, name)
    session.chooser.enter(session.folder)


def answer(session: Session, reply: Callable[[Chooser], bool]) -> None:
    """Closes the file box if the reply has done its action."""
    if session.chooser and reply(session.chooser):
        session.folder, session.chooser = session.chooser.folder, None


def ask_to_open(session: Session) -> None:
    ask(session, "Open", "A pattern, a snapshot, an array, a scene or a picture", session.open)


def ask_to_save(session: Session) -> None:
    patterns = session.world.dynamics.rule.has_notation
    hint = ".rle, .mc, .npz, .cells, .lif, .npy or .png" if patterns else ".npz, .npy or .png"
    ending = ".npz" if not patterns else ".mc" if is_vast(session.world) else ".rle"
    ask(session, "Save", hint, partial(save, session), ending)


def save(session: Session, path: Path) -> None:
    if lost := session.document.save(path):
        advice = "The work is still unsaved: .npz keeps everything" * session.document.unsaved
        session.notice = Notice(f"Saved {path}, but {lost}. {advice}".strip(), bool(advice))
    elif session.document.unsaved:
        text = f"Saved {path}. A drawing that is not in this picture is still unsaved"
        session.notice = Notice(text, is_error=True)
    else:
        session.notice = Notice(f"Saved {path}")


def screenshot(session: Session) -> None:
    look = capture.look_through(session.camera, session.world, session.theme.palette)
    path = capture.screenshot(session.world, look, session.folder, session.document.name)
    session.notice = Notice(f"Saved {path.resolve()}")


def toggle_recording(session: Session) -> None:
    if session.recording:
        session.stop_recording()
    else:
        ask(session, "Record", ".gif, .mp4 or .webm", partial(record, session), ".gif")


def record(session: Session, path: Path) -> None:
    look = capture.look_through(session.camera, session.world, session.theme.palette)
    session.recording = capture.Recording(session.world, look, path)
