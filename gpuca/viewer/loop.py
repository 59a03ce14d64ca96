"""The viewer's loop: input, steps, and a frame."""

import time

import glfw

from gpuca import Region
from gpuca.base.geometry import Size
from gpuca.base.interrupts import let_through
from gpuca.viewer.input.events import Events
from gpuca.viewer.model.edits import within
from gpuca.viewer.model.following import follow
from gpuca.viewer.model.pacing import MAX
from gpuca.viewer.model.session import Session
from gpuca.viewer.native import Window
from gpuca.viewer.panel import style
from gpuca.viewer.panel.interface import Interface

GRID_SCALE = 8
"""The fewest pixels a cell that get grid lines."""
WAKE_SECONDS = 0.25
"""Python sees Ctrl-C only between waits."""
FRAME_SECONDS = 1 / 60


class Viewer:
    def __init__(self, window: Window, session: Session, interface: Interface) -> None:
        self.session, self.window, self._interface = session, window, interface
        self._events = Events(window.handle, session, interface)
        self._drawing, self._stale, self._minimised = 0.0, True, False
        session.on_opening = lambda name: window.set_title(f"gpuca | opening {name}")
        window.show()

    def run(self) -> None:
        while not self.session.closing:
            self.turn()
            if wait := self.seconds_to_wait():
                glfw.wait_events_timeout(wait)

    def seconds_to_wait(self) -> float:
        session = self.session
        if self._stale or session.closing:
            return 0
        wait = WAKE_SECONDS if session.chooser else session.playback.seconds_to_wait()
        if self._minimised and not session.playback.is_behind and session.pacing.speed != MAX:
            wait = max(wait, FRAME_SECONDS)  # there is no swap to keep time
        return min(wait, WAKE_SECONDS)

    def turn(self) -> None:
        """Takes the input and the steps that are due, and draws a frame if anything has changed."""
        let_through()
        session, window, steps = self.session, self.window, 0
        glfw.poll_events()
        size = window.size
        self._minimised = min(size) == 0
        if not self._minimised:
            self._interface.resize(size, window.scale)
        revision, touched = session.document.revision, self._events.handle()
        if session.closing:
            return
        window.set_full_screen(session.full_screen)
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
        hurried = session.pacing.running or session.playback.is_behind
        recounted = session.meters.count(session.world, session.document.revision, hurried)
        if not self._minimised:
            follow(session.camera, session.world, interface.canvas)
            interface.lay_out()
            with session.world.device.active() as context:
                self._draw_world(size)
                interface.draw(context.screen)
            self.window.swap()
        self._drawing = time.perf_counter() - started
        if session.pacing.running:
            session.meters.frame(time.monotonic(), steps)
        else:
            session.meters.rest()
        if recounted or not hurried or not steps:
            self.window.set_title(session.title())

    def _draw_world(self, size: Size) -> None:
        session, target = self.session, self.window.context.screen
        world, camera = session.world, session.camera

        def viewport(pixels: Region) -> tuple[int, int, int, int]:
            return pixels.x, size[1] - pixels.bottom, pixels.width, pixels.height

        target.scissor = 0, 0, *size
        target.use()
        target.clear(*style.MARGIN)
        cells = within(world, camera.visible)
        if cells and camera.zoom < 1 and world.dynamics.grid.unbounded:
            # Far out, most of the plane is empty.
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
