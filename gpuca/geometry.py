"""Rectangles of cells, and of the pixels that show them."""

from dataclasses import dataclass
from typing import NamedTuple

from gpuca.arguments import whole_number, width_and_height
from gpuca.errors import TooLargeError

Size = tuple[int, int]
Box = tuple[int, int, int, int]

MAX_SIDE = 1 << 21
MAX_SHRINK = 4096
"""Cells a pixel, each way. A pixel's sum of colours then fits in 32 bits."""
MAX_PIXELS = 1 << 29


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


@dataclass(frozen=True)
class View:
    """A region, drawn at a size in pixels."""

    region: Region
    width: int
    height: int

    def __post_init__(self) -> None:
        if self.width * self.height > MAX_PIXELS:
            raise TooLargeError(
                f"a picture of {self.width}x{self.height} is past the limit of {MAX_PIXELS:,} "
                "pixels: use a smaller scale, a fit or a region"
            )
        if max(self.region.width / self.width, self.region.height / self.height) > MAX_SHRINK:
            raise TooLargeError(
                f"a picture of {self.width}x{self.height} is too small: a pixel can cover at "
                f"most {MAX_SHRINK} cells each way"
            )

    @property
    def shaded(self) -> bool:
        return self.width < self.region.width or self.height < self.region.height


def world_size(size: object) -> Size:
    width, height = width_and_height("size", size)
    if max(width, height) > MAX_SIDE:
        raise TooLargeError(f"a world of {width}x{height} is past the limit of {MAX_SIDE} a side")
    return width, height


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
