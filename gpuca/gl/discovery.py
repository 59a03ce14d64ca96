"""Finds the headless devices, and picks one."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from gpuca.base.errors import DeviceError
from gpuca.base.interrupts import uninterrupted
from gpuca.cluster.launchers import local_rank
from gpuca.cluster.team import ALONE, Team
from gpuca.gl import binding, egl
from gpuca.gl.device import LOCK, Device, claim_process
from gpuca.gl.headless import open_headless


class Seat(NamedTuple):
    """Where this process's share of a world lives."""

    device: Device
    team: Team = ALONE
    engine: str = "gpu"
    """Or "hashlife", or "auto" if the world may move between them."""


DeviceChoice = Device | Seat | int | str | None

INSTALL = (
    "on Debian or Ubuntu, run: apt install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri"
    if binding.USES_EGL
    else "install your graphics card's driver, or Mesa's software one"
)

_opened: dict[int, Device | str] = {}


@cache
def listed_devices() -> list[egl.Listed]:
    try:
        binding.interfaces()
    except OSError as error:
        raise DeviceError(f"no OpenGL driver ({error}): {INSTALL}") from error
    return egl.listed_devices() if binding.USES_EGL else [egl.Listed("other", 0)]


def open_device(index: int) -> Device | str:
    """The device, kept for as long as it works, or why it does not open."""
    with LOCK, uninterrupted():
        known = _opened.get(index)
        if known is None or (isinstance(known, Device) and known.fault):
            try:
                _opened[index] = open_headless(index)
            except DeviceError as error:
                _opened[index] = str(error)
        return _opened[index]


def each_device(turn: int = 0) -> Iterator[Device]:
    """Opens them one at a time, as each costs tens of milliseconds."""
    order, failures = egl.in_turn(listed_devices(), turn), []
    for index in order:
        if isinstance(opened := open_device(index), Device):
            yield opened
        else:
            failures.append(opened)
    if len(failures) == len(order):
        if len(order) < len(listed_devices()):
            failures.append("CUDA_VISIBLE_DEVICES leaves this process no card")
        cause = "; ".join(failures) or "EGL lists no device"
        raise DeviceError(f"no OpenGL 3.3 driver ({cause}): {INSTALL}")


def devices() -> list[Device]:
    """Every headless device that has OpenGL 3.3, but those that CUDA_VISIBLE_DEVICES hides."""
    claim_process()
    return list(each_device())


def matches(device: Device, choice: int | str) -> bool:
    text = str(choice).strip().lower()
    if text.isdecimal() or not isinstance(choice, str):
        return text == str(device.index)
    return device.hardware if text == "hardware" else bool(text) and text in device.renderer.lower()


def find_device(choice: DeviceChoice = None, turn: int | None = None) -> Device:
    """By index, by part of its name, or "hardware". None prefers hardware, and takes any.

    The processes of a node take the cards in `turn`, which is by default the launcher's local rank.
    """
    claim_process()
    if isinstance(choice, Device | Seat):
        return choice.device if isinstance(choice, Seat) else choice
    for device in each_device(local_rank() if turn is None else turn):
        if matches(device, "hardware" if choice is None else choice):
            return device
    if choice is None:
        return devices()[0]
    present = "; ".join(f"{device.index}: {device.renderer}" for device in devices())
    raise DeviceError(f"no device matches {choice!r}; there is {present}")


def find_seat(choice: DeviceChoice) -> Seat:
    return choice if isinstance(choice, Seat) else Seat(find_device(choice))


def seat_in(team: Team, choice: DeviceChoice) -> Seat:
    """A node's ranks take its matching devices in turn."""
    return Seat(find_device(choice, team.rank_on_node), team)
