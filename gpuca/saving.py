"""Writes a world as it is now: a picture, an array or a snapshot."""

from typing import TYPE_CHECKING, Any

from gpuca.formats.files import FileName, ending, replacing
from gpuca.formats.npy import write_npy
from gpuca.formats.png import write_png
from gpuca.formats.snapshot import Header, write_snapshot
from gpuca.look import Look

if TYPE_CHECKING:
    from gpuca.world import World

ENDINGS = (".png", ".npy", ".npz")
SLICE_CELLS = 1 << 24


def save(world: "World", path: FileName, look: Look, run: dict[str, Any] | None = None) -> None:
    """`look` is for a picture, and `run` goes into a snapshot's header."""
    kind, width, height = ending(path), world.width, world.height
    if kind not in ENDINGS:
        raise ValueError(f"{path}: a world is saved as {', '.join(ENDINGS)}")
    with replacing(path) as file:
        if kind == ".png":
            rgb = world.render(look.scale, fit=look.fit, region=look.region, palette=look.palette)
            write_png(file, rgb)
        elif kind == ".npy":
            rows = max(1, SLICE_CELLS // width)
            boxes = ((0, top, width, min(rows, height - top)) for top in range(0, height, rows))
            write_npy(file, width, height, map(world.to_numpy, boxes))
        else:
            header = Header(width, height, world.generation, world.dynamics, world.checksum(), run)
            write_snapshot(file, header, world.read_packed)
