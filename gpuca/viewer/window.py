"""Opens the viewer, and closes it so that no work is lost, however it ends."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from gpuca import Device, DeviceError, MissingExtraError, World, find_device
from gpuca.base.interrupts import uninterrupted
from gpuca.formats.pictures.palettes import PaletteChoice
from gpuca.gl import binding
from gpuca.gl.device import claim_process
from gpuca.gl.discovery import matches
from gpuca.gl.threads import foreign_threads
from gpuca.viewer import x11
from gpuca.viewer.model.session import Session, Settings

try:
    from gpuca.viewer.input.events import SystemClipboard
    from gpuca.viewer.loop import Viewer
    from gpuca.viewer.native import SIZE, hidden_window
    from gpuca.viewer.panel.interface import Interface, canvas_of
except ImportError as error:
    raise MissingExtraError(
        f"the viewer needs gpuca's `viewer` extra ({error}): "
        'run `pip install ".[viewer]"` in a clone. `gpuca run` needs no window'
    ) from error

ENDINGS = "SIGTERM", "SIGHUP", "SIGBREAK"
"""Signals that would end the process on the spot."""


def check_choice(device: Device, choice: str | None) -> None:
    """The window system picks a window's device, so a choice can only be confirmed."""
    if choice is None or matches(device, choice):
        return
    if not choice.isdecimal() or find_device(choice).renderer != device.renderer:
        raise DeviceError(f"windows open on {device.renderer} here, which is not {choice!r}")


@contextmanager
def opened(
    make_world: Callable[[Device], World], name: str, paused: bool, settings: Settings
) -> Iterator[Viewer]:
    """A viewer of the world that `make_world` puts on the window's device.

    Once that is made, signals are held until the viewer has closed, and are let through only
    between frames and in a long replay. So they cut no edit, callback of GLFW's, or file.
    """
    claim_process()
    if threading.current_thread() is not threading.main_thread():
        raise DeviceError("a window can only be opened from the main thread")
    with binding.set_aside(), ExitStack() as outer:
        with uninterrupted():
            earlier_threads = foreign_threads()
            window = outer.enter_context(hidden_window())
            device = Device(window.context)
            outer.callback(device.close)
        device.place_threads(earlier_threads)
        canvas, clipboard = canvas_of(SIZE, 1, panel_shown=True), SystemClipboard(window.handle)
        session = Session(make_world(device), name, paused, canvas, settings, clipboard)
        with endings_as_ctrl_c(), uninterrupted(), outer.pop_all() as closing:
            closing.enter_context(x11.errors_handled(lambda: close(session)))
            interface = Interface(device, session)
            closing.callback(interface.close)
            closing.callback(close, session)
            yield Viewer(window, session, interface)


@contextmanager
def endings_as_ctrl_c() -> Iterator[None]:
    """One that the program handles or ignores, as under nohup, is left alone."""
    with ExitStack() as undo:
        for number in (getattr(signal, name) for name in ENDINGS if hasattr(signal, name)):
            if signal.getsignal(number) == signal.SIG_DFL:
                undo.callback(signal.signal, number, signal.SIG_DFL)
                signal.signal(number, signal.default_int_handler)
        yield


def close(session: Session) -> None:
    try:
        session.close()
    finally:
        with suppress(OSError):  # after SIGHUP there may be no terminal
            for path in session.kept:
                print(f"gpuca: unsaved work is kept in {path}", file=sys.stderr)
            if session.document.unsaved:  # a later error, or a signal, can hide the reason
                print("gpuca: some unsaved work could not be kept", file=sys.stderr)


def show_world(
    world: World, take: Callable[[World], object], palette: PaletteChoice, paused: bool
) -> None:
    """Shows a copy, and gives it to `take` when it is closed or another world is opened."""

    def copy(device: Device) -> World:
        path = world.path if world.path in device.paths else None
        return world.copy(device=device, path=path, engine=world.seat.engine)

    name = world.notes.name or type(world).__name__.lower()
    with opened(copy, name, paused, Settings(palette)) as viewer:
        viewer.session.on_leave = take
        viewer.run()
