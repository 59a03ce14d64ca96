"""Gathers copies of a world's frames in a texture, so that the device need not stop for each."""

import math
from collections.abc import Callable

import numpy as np

from gpuca.base.packing import Packed
from gpuca.engines.planes.storage import Planes

ROW_TEXELS = 1024


def gather(planes: Planes, frames: int, next_frame: Callable[[], None]) -> Packed | None:
    """(worlds, up to that many frames, height, shown planes, runs), unless too few would fit.

    `next_frame` takes the planes to each in turn.
    """
    device, layout = planes.device, planes.layout
    frame = layout.worlds, layout.height, layout.planes - layout.hidden_planes, layout.runs
    words = math.prod(frame)
    across = min(-(-words // 4), ROW_TEXELS, device.limits.texture_side)
    rows = -(-words // (4 * across))
    frames = min(frames, device.limits.texture_side // rows)
    if frames < 2 or planes.halo_rows:
        return None

    texels, surfaces = np.empty((frames * rows, across, 4), np.uint32), []
    try:
        with device.active():
            surfaces.append(reel := device.surface((across, frames * rows)))
        for top in range(0, frames * rows, rows):
            next_frame()
            with device.active():
                program = device.program("copy_packed.frag", layout.defines)
                planes.sample(program, planes.bands[0])
                program.set(first_row=top, row_texels=across)
                device.draw(program, reel.framebuffer, (0, top, across, rows))
        with device.active():
            device.read(reel.framebuffer, (0, 0, across, frames * rows), texels)
    finally:
        device.disposal.discard(*surfaces)
    return texels.reshape(frames, -1)[:, :words].reshape(frames, *frame).swapaxes(0, 1)
