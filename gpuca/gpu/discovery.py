"""Finds the headless devices, and picks one."""

import ctypes
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

import moderngl

from gpuca.errors import DeviceError
from gpuca.gpu import binding, workers
from gpuca.gpu.device import LOCK, Device, claim_process
from gpuca.gpu.team import Seat

DeviceChoice = Device | Seat | int | str | None

USES_EGL = sys.platform not in ("win32", "darwin")
VERSIONS = (330,) if sys.platform == "darwin" else (430, 330)
"""Some drivers give exactly the version that is asked for, so the higher is tried first."""

INSTALL = (
    "on Debian or Ubuntu, run: apt install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri"
    if USES_EGL
    else "install your graphics card's driver, or Mesa's software one"
)


@cache
def device_count() -> int:
    try:
        binding.interfaces()
    except OSError as error:
        raise DeviceError(f"no OpenGL driver ({error}): {INSTALL}") from error
    if not USES_EGL:
        return 1
    find = ctypes.CDLL(binding.EGL_LIBRARY).eglGetProcAddress
    find.restype = ctypes.c_void_p
    count = ctypes.c_int(0)
    if address := find(b"eglQueryDevicesEXT"):
        query = ctypes.CFUNCTYPE(ctypes.c_uint, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
        query(address)(0, None, ctypes.byref(count))
    return count.value


@cache
def open_device(index: int) -> Device | str:
    """The device, kept for the life of the process, or why it does not open."""
    settings: dict[str, Any] = {}
    if USES_EGL:
        settings.update(backend="egl", device_index=index)
        settings.update(libegl=binding.EGL_LIBRARY, libgl=binding.GL_LIBRARY)
    earlier_threads = workers.foreign_threads()
    for version in VERSIONS:
        with binding.set_aside():
            try:
                context = moderngl.create_context(version, standalone=True, **settings)
            except Exception as error:  # glcontext raises nothing narrower
                failure = f"device {index}: {error}"
            else:
                device = Device(context, index)
                if not device.hardware:
                    workers.spread(workers.foreign_threads() - earlier_threads)
                return device
    return failure


def each_device() -> Iterator[Device]:
    """Opens them one at a time, as each costs tens of milliseconds."""
    failures = []
    for index in range(device_count()):
        with LOCK:
            opened = open_device(index)
        if isinstance(opened, Device):
            yield opened
        else:
            failures.append(opened)
    if len(failures) == device_count():
        cause = "; ".join(failures) or "EGL lists no device"
        raise DeviceError(f"no OpenGL 3.3 driver ({cause}): {INSTALL}")


def devices() -> list[Device]:
    """Every headless device that has OpenGL 3.3."""
    claim_process()
    return list(each_device())


def matches(device: Device, choice: int | str) -> bool:
    text = str(choice).strip().lower()
    if text.isdecimal() or not isinstance(choice, str):
        return text == str(device.index)
    return device.hardware if text == "hardware" else bool(text) and text in device.renderer.lower()


def find_device(choice: DeviceChoice = None) -> Device:
    """By index, by part of its name, or "hardware". None prefers hardware, and takes any."""
    claim_process()
    if isinstance(choice, Device | Seat):
        return choice.device if isinstance(choice, Seat) else choice
    for device in each_device():
        if matches(device, "hardware" if choice is None else choice):
            return device
    if choice is None:
        return next(each_device())
    present = "; ".join(f"{device.index}: {device.renderer}" for device in each_device())
    raise DeviceError(f"no device matches {choice!r}; there is {present}")


def find_seat(choice: DeviceChoice) -> Seat:
    return choice if isinstance(choice, Seat) else Seat(find_device(choice))
