"""Opens the window, and owns its loop."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import glfw
from moderngl_window.context.glfw.window import Window

from gpuca import Device, DeviceError, Region, World, find_device
from gpuca.geometry import Size
from gpuca.gpu import binding, workers
from gpuca.gpu.device import claim_process
from gpuca.gpu.discovery import matches
from gpuca.palettes import PaletteChoice
from gpuca.viewer import x11
from gpuca.viewer.edits import within
from gpuca.viewer.events import Events, SystemClipboard
from gpuca.viewer.following import follow
from gpuca.viewer.gui import style
from gpuca.viewer.gui.interface import Interface, canvas_of
from gpuca.viewer.session import Session, Settings

SIZE, SMALLEST = (1280, 800), (400, 240)
GRID_SCALE = 8
"""The fewest pixels a cell that get grid lines."""
WAKE_SECONDS = 0.25
"""Python sees Ctrl-C only between waits."""


def open_window() -> Window:
    glfw.ERROR_REPORTING = "ignore"
    if not glfw.init():
        raise DeviceError("there is no display for a window: `gpuca run` needs none")
    for version in (4, 3), (3, 3):
        with suppress(ValueError):
            return Window(title="gpuca", gl_version=version, size=SIZE, visible=False)
    raise DeviceError("the display has no OpenGL 3.3 driver: `gpuca run` needs no display")


def check_choice(device: Device, choice: str | None) -> None:
    """The window system picks a window's device, so a choice can only be confirmed."""
    if choice is None or matches(device, choice):
        return
    if not choice.isdecimal() or find_device(choice).renderer != device.renderer:
        raise DeviceError(f"windows open on {device.renderer} here, which is not {choice!r}")


@contextmanager
def opened(
    make_world: Callable[[Device], World], name: str, paused: bool, settings: Settings
) -> Iterator["Viewer"]:
    """A viewer of the world that `make_world` puts on the window's device."""
    claim_process()
    if threading.current_thread() is not threading.main_thread():
        raise DeviceError("a window can only be opened from the main thread")
    with binding.set_aside(), ExitStack() as closing:
        earlier_threads = workers.foreign_threads()
        window = open_window()
        # Window.destroy would end GLFW, and with it any windows of the caller's own.
        closing.callback(glfw.default_window_hints)
        closing.callback(glfw.poll_events)
        closing.callback(glfw.destroy_window, window._window)
        closing.enter_context(x11.errors_ignored())
        device = Device(window.ctx)
        closing.callback(device.close)
        if not device.hardware:
            workers.spread(workers.foreign_threads() - earlier_threads)
        canvas, clipboard = canvas_of(SIZE, 1, panel_shown=True), SystemClipboard(window._window)
        session = Session(make_world(device), name, paused, canvas, settings, clipboard)
        closing.callback(tell_of_kept_work, session)
        closing.callback(session.close)
        interface = Interface(window.ctx, session)
        closing.callback(interface.close)
        if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            closing.callback(signal.signal, signal.SIGTERM, signal.SIG_DFL)
        yield Viewer(window, session, interface)


def tell_of_kept_work(session: Session) -> None:
    for path in session.kept:
        print(f"gpuca: unsaved work is kept in {path}", file=sys.stderr)


def show_world(
    world: World, take: Callable[[World], object], palette: PaletteChoice, paused: bool
) -> None:
    """Shows a copy, and gives it to `take` when it is closed or another world is opened."""

    def copy(device: Device) -> World:
        return world.copy(device=device, path=world.path if world.path in device.paths else None)

    name = world.notes.name or type(world).__name__.lower()
    with opened(copy, name, paused, Settings(palette)) as viewer:
        viewer.session.on_leave = take
        viewer.run()


class Viewer:
    def __init__(self, window: Window, session: Session, interface: Interface) -> None:
        self.session, self.window, self._interface = session, window, interface
        self._events = Events(window._window, session, interface)
        self._title, self._drawing, self._stale = "", 0.0, True
        *_, across, down = glfw.get_monitor_workarea(glfw.get_primary_monitor())
        width, height = glfw.get_window_size(window._window)
        if 0 < across < width or 0 < down < height:
            window.size = min(width, across), min(height, down * 19 // 20)
        glfw.set_window_size_limits(window._window, *SMALLEST, glfw.DONT_CARE, glfw.DONT_CARE)
        window.fbo.depth_mask = False  # or each clear would fill a buffer that nothing reads
        session.on_opening = lambda name: self._set_title(f"gpuca | opening {name}")
        window.visible = True

    def run(self) -> None:
        session = self.session
        while not session.closing:
            self.turn()
            wait = WAKE_SECONDS if session.chooser else session.playback.seconds_to_wait()
            if wait > 0 and not self._stale:
                glfw.wait_events_timeout(min(wait, WAKE_SECONDS))

    def turn(self) -> None:
        """Takes the input and the steps that are due, and draws a frame if anything has changed."""
        session, window, steps = self.session, self.window, 0
        glfw.poll_events()
        size = glfw.get_framebuffer_size(window._window)
        self._interface.resize(size, glfw.get_window_content_scale(window._window)[0] or 1)
        revision, touched = session.document.revision, self._events.handle()
        if session.closing:
            return
        if session.full_screen != window.fullscreen:
            window.fullscreen = session.full_screen
        notice = session.notice
        if not session.chooser:  # what is about to be saved stands still
            with session.reporting():
                steps = session.playback.tick(time.monotonic(), self._drawing)
        if session.notice and session.notice.expired:
            session.notice = None
        changed = revision != session.document.revision or notice is not session.notice
        if touched or changed or self._stale:
            self._frame(size, steps)
        # ImGui sizes a tooltip in one frame, and shows it in the next.
        self._stale = touched

    def _frame(self, size: Size, steps: int) -> None:
        session, interface, started = self.session, self._interface, time.perf_counter()
        hurried = session.pacing.running or not session.history.settled
        recounted = session.meters.count(session.world, session.document.revision, hurried)
        follow(session.camera, session.world, interface.canvas)
        interface.lay_out()
        if min(size) > 0:
            self._draw_world(size)
            interface.draw(self.window.fbo)
            self.window.swap_buffers()
        self._drawing = time.perf_counter() - started
        if session.pacing.running:
            session.meters.frame(time.monotonic(), steps)
        else:
            session.meters.rest()
        if recounted or not hurried or not steps:
            self._set_title(session.title())

    def _set_title(self, title: str) -> None:
        if title != self._title:
            self._title, self.window.title = title, title.encode(errors="replace").decode()

    def _draw_world(self, size: Size) -> None:
        session, target = self.session, self.window.fbo
        world, camera = session.world, session.camera

        def viewport(pixels: Region) -> tuple[int, int, int, int]:
            return pixels.x, size[1] - pixels.bottom, pixels.width, pixels.height

        target.scissor = 0, 0, *size
        target.use()
        target.clear(*style.MARGIN)
        cells = within(world, camera.visible)
        if cells and camera.zoom < 1 and world.dynamics.grid.unbounded:
            # Far out, most of the plane is empty, and may be wider than a region can be.
            red, green, blue = world.colours(session.theme.palette)[0] / 255
            target.clear(red, green, blue, 1, viewport=viewport(camera.pixels_of(cells)))
            cells = cells.overlap(world.extent)
        if cells:
            pixels, grid = camera.pixels_of(cells), session.theme.grid and camera.zoom >= GRID_SCALE
            region = camera.cells_of(pixels)
            world.draw(
                target, viewport(pixels), region=region, palette=session.theme.palette, grid=grid
            )
        if camera.canvas.x:
            target.clear(*style.PANEL, viewport=(0, 0, camera.canvas.x, size[1]))
