"""Keeps a camera on its world."""

from gpuca import Region, World
from gpuca.quadtrees.regions import live_cell_in
from gpuca.viewer.model.camera import FINELY_FITTED, Camera, Point

PATTERN_SCALE = 16
"""The most pixels a cell at which an unbounded pattern is fitted."""
AIM = 8
"""Pixels from the pointer, within which zooming in takes hold of a live cell."""


def fit(camera: Camera, world: World) -> None:
    """An unbounded pattern gets room to grow."""
    x, y, width, height = extent = world.extent
    if not world.dynamics.grid.unbounded:
        camera.fit(extent)
        camera.furthest = max(camera.furthest, camera.zoom / 8)
        return
    dx, dy = (
        (side // 4 + 2) * is_open
        for side, is_open in zip((width, height), world.dynamics.grid.open, strict=True)
    )
    room = Region(x - dx, y - dy, width + 2 * dx, height + 2 * dy)
    camera.fit(room, PATTERN_SCALE, is_plane=all(world.dynamics.grid.open))


def follow(camera: Camera, world: World, canvas: Region) -> None:
    """Before drawing: follows a change in the window, or a pattern that outgrows the view."""
    extent = world.extent
    resized, camera.canvas = canvas != camera.canvas, canvas
    escaped = extent.area and extent.overlap(camera.visible) != extent
    if camera.following and (resized or escaped):
        fit(camera, world)
    elif not world.dynamics.grid.unbounded:
        camera.keep_in_sight(extent)


def zoom(camera: Camera, world: World, notches: int, about: Point | None = None) -> None:
    """Each notch doubles an error of aim, so from far out it holds on to a live cell."""
    if notches > 0 and camera.zoom < FINELY_FITTED and world.engine == "hashlife":
        left, top, width, height = camera.canvas
        x, y = map(int, about or (left + width // 2, top + height // 2))
        near = camera.cells_of(Region(x - AIM, y - AIM, 2 * AIM + 1, 2 * AIM + 1))
        if cell := live_cell_in(world.tree(), near):
            camera.zoom_at(notches, cell)
            return
    camera.zoom_by(notches, about)
