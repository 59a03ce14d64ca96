"""Picks the engine for a world. This is all that worlds know of any particular one."""

from dataclasses import replace

from gpuca.base.arguments import one_of
from gpuca.base.geometry import Region, world_size
from gpuca.base.packing import Packed
from gpuca.engines.auto import Auto
from gpuca.engines.hashlife.engine import why_not
from gpuca.engines.planes.bounded import BoundedPlanes
from gpuca.engines.planes.sheets import Sheets
from gpuca.engines.planes.unbounded import UnboundedPlanes
from gpuca.engines.protocol import BatchEngine, Engine
from gpuca.gl.discovery import DeviceChoice, Seat, find_seat
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import INFINITE

ENGINES = "auto", "gpu", "hashlife"


def with_engine(device: DeviceChoice, engine: str) -> DeviceChoice:
    """A choice of device that carries a user's choice of engine along."""
    if one_of("engine", engine, ENGINES) == "auto":
        return device
    return find_seat(device)._replace(engine=engine)


def seat_for(device: DeviceChoice, path: str | None) -> Seat:
    """Naming a device or a path means the GPU, unless a seat says otherwise."""
    seat = find_seat(device)
    return seat._replace(engine="auto") if device is None and path is None else seat


def check_seat(seat: Seat, dynamics: Dynamics) -> None:
    if seat.engine == "hashlife" and (reason := why_not(dynamics)):
        raise ValueError(f"HashLife cannot run this world: {reason}")


def start_engine(
    dynamics: Dynamics, region: Region, generation: int, device: DeviceChoice, path: str | None
) -> Engine:
    """The caller must then clear it, or write all of the region."""
    dynamics.check_size(*world_size(region[2:]))
    check_seat(seat := seat_for(device, path), dynamics)
    start = seat, seat.device.choose_path(path), dynamics, region, generation
    if dynamics.grid == INFINITE and seat.team.size == 1:
        return Auto.started(*start)
    return (UnboundedPlanes if dynamics.grid.unbounded else BoundedPlanes)(*start)


def start_batch(
    dynamics: Dynamics,
    packed: Packed,
    width: int,
    generation: int,
    device: DeviceChoice,
    path: str | None,
) -> BatchEngine:
    """From a `frame` of worlds of that width."""
    size, seat = world_size((width, packed.shape[1])), find_seat(device)
    for rule in set(dynamics.rules or [dynamics.rule]):
        replace(dynamics, rule=rule).check_size(*size)
    path = seat.device.choose_path(path)
    return Sheets.holding(packed, dynamics, Region(0, 0, *size), generation, seat.device, path)
