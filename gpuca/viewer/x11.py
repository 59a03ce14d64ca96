"""Keeps the viewer alive when a program that it is talking to on an X display goes away."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# GLFW's clipboard and its file drops write to other programs' windows. If one has just closed,
# Xlib's own handler of errors ends the process on the spot, and unsaved work with it.
IGNORE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(lambda *_: 0)


@contextmanager
def errors_ignored() -> Iterator[None]:
    try:
        xlib = None if sys.platform in ("win32", "darwin") else ctypes.CDLL("libX11.so.6")
    except OSError:
        xlib = None
    if xlib is None:
        yield
        return
    xlib.XSetErrorHandler.argtypes = [ctypes.c_void_p]
    xlib.XSetErrorHandler.restype = ctypes.c_void_p
    before = xlib.XSetErrorHandler(IGNORE)
    try:
        yield
    finally:
        xlib.XSetErrorHandler(before)
