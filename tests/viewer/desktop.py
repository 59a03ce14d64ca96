"""A real viewer on a virtual display, worked from outside as a user would."""

import os
import re
import subprocess
from contextlib import closing

import numpy as np
from PIL import ImageGrab
from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.protocol import event

from tests.support import eventually


class Desktop:
    def __init__(self, display, process):
        self.display, self.process = display, process
        self.find_window()

    def find_window(self):
        found = eventually(lambda: self.xdotool("search --onlyvisible --name generation"))
        self.window = found.split()[0]
        self.xdotool(f"mousemove 0 0 windowmove {self.window} 0 0 windowfocus --sync {self.window}")

    def run(self, *command, **options):
        environment = {**os.environ, "DISPLAY": self.display}
        options.setdefault("stdout", subprocess.PIPE)
        return subprocess.run(command, env=environment, text=True, timeout=60, **options).stdout

    def xdotool(self, line):
        assert self.process.poll() is None
        return self.run("xdotool", *line.split())

    def title(self):
        return self.xdotool(f"getwindowname {self.window}")

    def number(self, name):
        return int(re.search(rf"{name} (\d+)", self.title())[1])

    def do(self, line, title=""):
        self.xdotool(line)
        eventually(lambda: title in self.title())

    def enter(self, key, text):
        self.xdotool(f"key {key}")
        self.xdotool(f"type --delay 1 {text}")
        self.xdotool("key Return")

    def grab(self, x, y, width, height):
        return np.asarray(ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display))

    def shows(self, picture, x=310, y=100):
        """With the pointer out of the way."""
        self.xdotool("mousemove 1399 899")
        eventually(lambda: np.array_equal(self.grab(x, y, *picture.shape[1::-1]), picture))

    def shows_an_error(self, *box):
        def reddish():
            red, green, _ = self.grab(*box).astype(int).T
            return (red - green > 80).sum() > 100

        eventually(reddish)

    def quit(self):
        self.xdotool("key Escape")
        assert self.process.wait(60) == 0

    def drop(self, path):
        """Plays a file manager's part in the XDND protocol, and is gone before the last reply."""
        with closing(Display(self.display)) as server:
            atom, target = (
                server.intern_atom,
                server.create_resource_object("window", int(self.window)),
            )
            source, uris = (
                server.screen().root.create_window(0, 0, 1, 1, 0, 0),
                atom("text/uri-list"),
            )
            source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
            for name, *data in ("XdndEnter", 5 << 24, uris, 0, 0), ("XdndDrop", 0, 0, 0, 0):
                message = {"client_type": atom(name), "data": (32, [source.id, *data])}
                target.send_event(event.ClientMessage(window=target, **message))
            server.flush()
            eventually(server.pending_events)
            asked = server.next_event()
            asked.requestor.change_property(
                asked.property, uris, 8, f"{path.as_uri()}\r\n".encode()
            )
            source.destroy()
            fields = "time", "requestor", "selection", "target", "property"
            asked.requestor.send_event(
                event.SelectionNotify(**{f: getattr(asked, f) for f in fields})
            )
            server.sync()


def set_resources(display, text):
    """As xrdb does."""
    with closing(Display(display)) as server:
        server.screen().root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, text.encode())
        server.sync()
