"""Picks the engine for a world. This is all that worlds know of any particular one."""

from dataclasses import replace

from gpuca.base.geometry import Region, world_size
from gpuca.base.packing import Packed
from gpuca.engines.planes.bounded import BoundedPlanes
from gpuca.engines.planes.sheets import Sheets
from gpuca.engines.planes.unbounded import UnboundedPlanes
from gpuca.engines.protocol import BatchEngine, Engine
from gpuca.gl.discovery import DeviceChoice, find_seat
from gpuca.rules.dynamics import Dynamics


def start_engine(
    dynamics: Dynamics, region: Region, generation: int, device: DeviceChoice, path: str | None
) -> Engine:
    """The caller must then clear it, or write all of the region."""
    dynamics.check_size(*world_size(region[2:]))
    seat, kind = find_seat(device), UnboundedPlanes if dynamics.grid.unbounded else BoundedPlanes
    return kind(seat, seat.device.choose_path(path), dynamics, region, generation)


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
