"""Rectangles of cells."""

from typing import NamedTuple

from gpuca.arguments import whole_number


class Region(NamedTuple):
    """A rectangle with its top-left cell at (x, y)."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height


def region_within(region: object, width: int, height: int) -> Region:
    """Checks (x, y, width, height) against a world's size. None is the whole world."""
    if region is None:
        return Region(0, 0, width, height)
    if not isinstance(region, tuple | list) or len(region) != 4:
        raise ValueError(f"a region must be (x, y, width, height), not {region!r}")
    names = (f"the region's {field}" for field in Region._fields)
    checked = Region(*map(whole_number, names, region, (0, 0, 1, 1)))
    if checked.right > width or checked.bottom > height:
        raise ValueError(
            f"the region of {checked.width}x{checked.height} cells at ({checked.x}, {checked.y}) "
            f"reaches outside the {width}x{height} world"
        )
    return checked


def fitted(region: Region, width: int, height: int) -> tuple[int, int]:
    """The largest picture of a region within width x height, with square cells."""
    scale = min(width // region.width, height // region.height)
    if scale:
        return scale * region.width, scale * region.height
    ratio = min(width / region.width, height / region.height)
    return max(1, round(ratio * region.width)), max(1, round(ratio * region.height))
