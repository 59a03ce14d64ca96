"""Opens the window, and owns its loop."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import glfw
from moderngl_window.context.glfw.window import Window

from gpuca import Device, DeviceError, World, find_device
from gpuca.geometry import fitted
from gpuca.gpu import binding
from gpuca.gpu.discovery import matches
from gpuca.palettes import PaletteChoice
from gpuca.viewer.controls import Controls, placement

LARGEST, SMALLEST = (1280, 800), (320, 200)
MARGIN_COLOUR = 0.13, 0.13, 0.14
TITLE_SECONDS = 0.25
"""The title's population costs a pass over the world, so it is not redone for every frame."""


def open_window() -> Window:
    glfw.ERROR_REPORTING = "ignore"
    if not glfw.init():
        raise DeviceError("there is no display for a window: `gpuca run` needs none")
    for version in (4, 3), (3, 3):
        with suppress(ValueError):
            return Window(title="gpuca", gl_version=version, size=LARGEST, visible=False)
    raise DeviceError("the display has no OpenGL 3.3 driver: `gpuca run` needs no display")


def check_choice(device: Device, choice: str | None) -> None:
    """The window system picks a window's device, so a choice can only be confirmed."""
    if choice is None or matches(device, choice):
        return
    if not choice.isdecimal() or find_device(choice).renderer != device.renderer:
        raise DeviceError(f"windows open on {device.renderer} here, which is not {choice!r}")


def show(
    make_world: Callable[..., World],
    device_choice: str | None,
    palette: PaletteChoice,
    density: float | None,
) -> None:
    """Calls `make_world(device=...)` with the window's device, and returns when that closes."""
    with binding.set_aside():
        window = open_window()
        device = Device(window.ctx)
        try:
            check_choice(device, device_choice)
            Viewer(window, Controls(make_world(device=device), density), palette).run()
        finally:
            device.close()
            window.destroy()


class Viewer:
    def __init__(self, window: Window, controls: Controls, palette: PaletteChoice) -> None:
        self._window, self._controls, world = window, controls, controls.world
        self._colours = world.colours(palette)
        self._pointer: tuple[float, float] | None = None
        window.key_event_func = self._on_key
        window.mouse_press_event_func = self._on_press
        window.mouse_drag_event_func = window.mouse_position_event_func = self._on_move
        window.mouse_release_event_func = lambda *_: controls.release_button()
        window.resize_func = self._on_damage
        glfw.set_window_refresh_callback(window._window, self._on_damage)

        *_, room_across, room_down = glfw.get_monitor_workarea(glfw.get_primary_monitor())
        room = min(LARGEST[0], room_across), min(LARGEST[1], room_down)
        width, height = fitted(controls.region, *room)
        window.size = max(width, SMALLEST[0]), max(height, SMALLEST[1])
        window.visible = True

    def run(self) -> None:
        window, controls = self._window, self._controls
        titled, title_stale = 0.0, True
        while not window.is_closing:
            controls.tick(time.monotonic())
            if controls.changed:
                controls.changed, title_stale = False, True
                self._draw()
            now = time.monotonic()
            if title_stale and (now - titled > TITLE_SECONDS or not controls.pacing.running):
                window.title, titled, title_stale = controls.title(), now, False
            wait = min(controls.pacing.seconds_to_wait(now), TITLE_SECONDS)
            if wait > 0 and not controls.changed:
                glfw.wait_events_timeout(wait)

    def _draw(self) -> None:
        window, world = self._window, self._controls.world
        size, region = window.buffer_size, self._controls.region
        if min(size) > 0:
            shown = placement(region, size)
            window.fbo.scissor = 0, 0, *size
            window.fbo.use()
            window.fbo.clear(*MARGIN_COLOUR, 1.0)
            viewport = shown.x, size[1] - shown.bottom, shown.width, shown.height
            world.draw(window.fbo, viewport, region=region, palette=self._colours)
        window.swap_buffers()

    def _in_pixels(self, x: float, y: float) -> tuple[float, float]:
        ratio = self._window.buffer_width / max(1, self._window.width)
        return x * ratio, y * ratio

    def _on_key(self, key: int, action: int, modifiers: Any) -> None:
        if glfw.KEY_KP_0 <= key <= glfw.KEY_KP_9:
            key += glfw.KEY_0 - glfw.KEY_KP_0
        if not glfw.KEY_SPACE <= key <= glfw.KEY_Z or modifiers.ctrl or modifiers.alt:
            return
        # Letters follow the keyboard's layout; digits go by position, as some layouts shift them.
        name = chr(key) if chr(key) in " 0123456789" else (glfw.get_key_name(key, 0) or "").upper()
        if action == glfw.PRESS or (action == glfw.REPEAT and name == "N"):
            self._controls.press_key(name)

    def _on_press(self, x: float, y: float, button: int) -> None:
        primary = button == self._window.mouse.left
        # (x, y) is where the pointer is now, which in a fast stroke is well past the press.
        pointer = self._pointer or self._in_pixels(x, y)
        self._controls.press_button(*pointer, self._window.buffer_size, primary)

    def _on_move(self, x: float, y: float, *_: float) -> None:
        self._pointer = self._in_pixels(x, y)
        self._controls.drag(*self._pointer, self._window.buffer_size)

    def _on_damage(self, *_: object) -> None:
        self._controls.changed = True
