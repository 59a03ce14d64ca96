"""Takes GLFW's input in order, and hands each event to the interface or to the session."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

import glfw
from slimgui import imgui

from gpuca.viewer import shortcuts
from gpuca.viewer.input.keys import COMMAND, NAMED_KEYS, letter_of
from gpuca.viewer.model.camera import Point
from gpuca.viewer.model.clipboard import Clipboard
from gpuca.viewer.model.session import Session
from gpuca.viewer.panel.interface import Interface

BUTTONS = {0: "left", 1: "right", 2: "middle"}
LAYOUTS_TO_SETTLE = 3
"""ImGui takes this many to open a box and give its field the focus."""


class SystemClipboard(Clipboard):
    def __init__(self, handle: Any) -> None:
        super().__init__()
        self._handle = handle

    def read(self) -> str:
        text = cast(bytes | None, glfw.get_clipboard_string(self._handle))
        return (text or b"").decode(errors="replace")

    def write(self, text: str) -> None:
        glfw.set_clipboard_string(self._handle, text)


class Events:
    """GLFW's callbacks only queue, since an exception cannot pass back through them."""

    def __init__(self, handle: Any, session: Session, interface: Interface) -> None:
        self._handle, self._session, self._interface = handle, session, interface
        self._queue: deque[Callable[[], object]] = deque()
        self._pointer = self._in_pixels(*glfw.get_cursor_pos(handle))
        self._held: int | None = None
        """The button that went down over the world."""
        self._key, self._repeated, self._wheel = 0, False, 0.0
        self._answered = False
        """Whether the last key answered a question, so that its letter is not typed as well."""
        listeners: list[tuple[Any, Callable[..., object]]] = [
            (glfw.set_key_callback, self._on_key),
            (glfw.set_char_callback, self._on_character),
            (glfw.set_cursor_pos_callback, self._on_move),
            (glfw.set_cursor_enter_callback, self._on_enter),
            (glfw.set_mouse_button_callback, self._on_button),
            (glfw.set_scroll_callback, self._on_wheel),
            (glfw.set_drop_callback, lambda names: session.open(Path(names[0]))),
            (glfw.set_window_close_callback, session.quit),
            (glfw.set_window_refresh_callback, lambda: None),
            (glfw.set_window_iconify_callback, lambda _: None),
            (glfw.set_framebuffer_size_callback, lambda *_: None),
            (glfw.set_window_content_scale_callback, lambda *_: None),
        ]
        for listen, handler in listeners:
            listen(handle, partial(self._enqueue, handler))

    def _enqueue(self, handler: Callable[..., object], _window: Any, *details: object) -> None:
        self._queue.append(partial(handler, *details))

    def handle(self) -> bool:
        """Returns whether there were any."""
        any_came = bool(self._queue)
        while self._queue and not self._session.closing:
            with self._session.reporting():
                self._queue.popleft()()
        return any_came

    def _settle(self) -> None:
        """Has the interface act now, so that the next event finds the focus where it should be."""
        for _ in range(LAYOUTS_TO_SETTLE):
            self._interface.lay_out()

    def _in_pixels(self, x: float, y: float) -> Point:
        ratio = glfw.get_framebuffer_size(self._handle)[0] / max(
            1, glfw.get_window_size(self._handle)[0]
        )
        return x * ratio, y * ratio

    def _on_key(self, key: int, _scancode: int, action: int, modifiers: int) -> None:
        if action == glfw.RELEASE:
            return
        self._key, self._repeated = key, action == glfw.REPEAT
        name, imgui_key = NAMED_KEYS.get(key, (letter_of(key), None))
        self._answered = bool(self._session.chooser and self._session.chooser.existing)
        command = bool(modifiers & COMMAND) and not modifiers & glfw.MOD_ALT
        chord = f"Ctrl+{'Shift+' * bool(modifiers & glfw.MOD_SHIFT)}{name}" if command else name
        if chord == "Ctrl+Q" or (chord == "Esc" and self._session.chooser):
            self._press(chord)
        elif self._interface.takes_keys or (name == "Esc" and self._interface.popup_open):
            if name.isalpha() and not imgui_key and (command or self._answered):
                imgui_key = imgui.Key[f"KEY_{name}"]
            if imgui_key:
                self._type(imgui_key, command, bool(modifiers & glfw.MOD_SHIFT))
            self._key = 0
        elif command or imgui_key:
            self._press(chord)

    def _type(self, key: imgui.Key, command: bool, shift: bool) -> None:
        io, clipboard = self._interface.io, self._session.clipboard
        if key == imgui.Key.KEY_V:
            imgui.set_clipboard_text(" ".join(clipboard.read()[:4096].splitlines()))
        # On macOS ImGui swaps Ctrl and Command as they arrive.
        control = imgui.Key.MOD_SUPER if io.config_mac_osx_behaviors else imgui.Key.MOD_CTRL
        self._interface.lay_out()  # or a key that comes with the last characters may be lost
        for down in True, False:
            io.add_key_event(control, down and command)
            io.add_key_event(imgui.Key.MOD_SHIFT, down and shift)
            io.add_key_event(key, down)
            self._interface.lay_out()
        self._settle()
        if key in (imgui.Key.KEY_C, imgui.Key.KEY_X) and (text := imgui.get_clipboard_text()):
            clipboard.write(text)

    def _on_character(self, code: int) -> None:
        """Symbols go by what they type. Digits go by position too, as some layouts shift them."""
        if self._interface.takes_keys:
            if not self._answered:
                self._interface.io.add_input_character(code)
        elif self._key and chr(code) != " ":
            typed = chr(code).upper()
            self._press(typed if typed in shortcuts.BY_KEY else letter_of(self._key))

    def _press(self, name: str) -> None:
        session = self._session
        shortcuts.press(session, name, self._repeated)
        if session.chooser or session.wants_rule or session.help_shown or name == "Esc":
            self._settle()

    def _on_move(self, x: float, y: float) -> None:
        self._pointer = self._in_pixels(x, y)
        if self._held is None:
            self._interface.io.add_mouse_pos_event(*self._pointer)
        self._session.mouse.move(self._pointer)

    def _on_enter(self, inside: int) -> None:
        if not inside and self._held is None and not self._interface.busy:
            self._session.mouse.pointer = None
            self._interface.io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)

    def _on_button(self, button: int, action: int, _modifiers: int) -> None:
        interface, session, down = self._interface, self._session, action == glfw.PRESS
        if button not in BUTTONS:
            return
        if self._held is not None:
            if button == self._held and not down:
                self._held = None
                session.mouse.release()
            return
        on_world = down and not interface.covers(self._pointer)
        if not on_world or interface.busy:
            interface.io.add_mouse_pos_event(*self._pointer)
            interface.lay_out()
            interface.io.add_mouse_button_event(button, down)
            session.help_shown &= not down
            self._settle()
        else:
            self._held = button
            session.mouse.press(self._pointer, BUTTONS[button])

    def _on_wheel(self, across: float, down: float) -> None:
        if self._interface.covers(self._pointer):
            self._interface.io.add_mouse_wheel_event(across, down)
            self._settle()
            return
        # A touchpad sends fractions of a notch.
        notches = int(self._wheel + down)
        self._wheel += down - notches
        self._session.zoom(notches, self._pointer)
