"""Pictures of a world's tree. A close view hands the cells in it to the planes' shader."""

from dataclasses import replace
from typing import Protocol

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpuca.base.geometry import Region, View
from gpuca.engines.planes import drawing, transfer
from gpuca.engines.planes.layout import Layout, max_width
from gpuca.engines.planes.storage import Planes
from gpuca.gl.discovery import Seat
from gpuca.quadtrees import pictures, regions
from gpuca.quadtrees.tree import Quadtree
from gpuca.rules.dynamics import Dynamics

CLOSE_SHRINK = 16
"""Cells a pixel. Further out, uploading the cells takes longer than adding them up in the tree."""
LIVE_SHRINK = 4
"""The same where whole blocks will do."""
FEW_CELLS = 1 << 22
"""So many are uploaded at any zoom."""


class Subject(Protocol):
    """Either engine of the unbounded plane."""

    seat: Seat
    dynamics: Dynamics

    def tree(self) -> Quadtree: ...


def render(world: Subject, view: View, colours: NDArray[np.uint8], marks: str) -> NDArray[np.uint8]:
    tree = world.tree()
    if view.is_coarse:
        return np.ascontiguousarray(pictures.in_blocks(tree, view, colours)[..., :3])
    if close := uploaded(world, tree, view, CLOSE_SHRINK):
        return drawing.render(*close, world.dynamics.rule.states, colours, marks)
    return pictures.exactly(tree, view, colours)


def draw(
    world: Subject,
    view: View,
    colours: NDArray[np.uint8],
    marks: str,
    target: moderngl.Framebuffer,
    corner: tuple[int, int],
) -> None:
    """It goes by whole blocks much sooner than `render`, to keep up with a window."""
    tree = world.tree()
    if not view.is_coarse and (close := uploaded(world, tree, view, LIVE_SHRINK)):
        drawing.draw(*close, world.dynamics.rule.states, colours, marks, target, corner)
    else:
        rgba = pictures.in_blocks(tree, view, colours)
        drawing.draw_pixels(world.seat.device, rgba, target, corner)


def uploaded(world: Subject, tree: Quadtree, view: View, shrink: int) -> tuple[Planes, View] | None:
    """Planes with the live cells in a view, and the view in their coordinates, if that is quick."""
    device, depth = world.seat.device, world.dynamics.planes
    cells = view.region.overlap(tree.box or view.region) or Region(*view.region[:2], 1, 1)
    is_wide = max(cells.width, cells.height) > max_width(depth, device.limits.texture_side)
    if view.shrink > 1 and (is_wide or (view.shrink >= shrink and cells.area > FEW_CELLS)):
        return None
    planes = Planes(device, Layout(cells.width, cells.height, depth))
    for strip in cells.strips(FEW_CELLS):
        transfer.write_rows(planes, strip.y - cells.y, regions.read_packed(tree, strip, depth))
    return planes, replace(view, region=view.region.moved(-cells.x, -cells.y))
