"""Rectangles of cells, and of the pixels that show them."""

from dataclasses import dataclass
from typing import NamedTuple

from gpuca.base.arguments import short, whole_number, width_and_height
from gpuca.base.errors import TooLargeError

Size = tuple[int, int]
Box = tuple[int, int, int, int]

DEFAULT_SIZE = 320, 200
MAX_SIDE = 1 << 21
FURTHEST = 1 << 640
"""From the origin of an unbounded world. A view can then hold the largest tree of any file."""
MAX_SHRINK = 4096
"""Cells a pixel, each way, up to which its sum of colours fits in 32 bits."""
MAX_PIXELS = 1 << 29
MARKED_SCALE = 4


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

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def dimensions(self) -> str:
        """For a message."""
        return f"{short(self.width)}x{short(self.height)}"

    def moved(self, dx: int, dy: int) -> "Region":
        return Region(self.x + dx, self.y + dy, self.width, self.height)

    def overlap(self, other: "Region") -> "Region | None":
        x, y = max(self.x, other.x), max(self.y, other.y)
        width, height = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Region(x, y, width, height) if width > 0 and height > 0 else None

    def strips(self, cells: int) -> list["Region"]:
        """From the top down, each of as many whole rows as that many cells make, or of one."""
        x, y, width, height = self
        rows = max(1, cells // max(1, width))
        tops = range(0, height if width else 0, rows)
        return [Region(x, y + top, width, min(rows, height - top)) for top in tops]

    def joined(self, other: "Region | None") -> "Region":
        """The box round both."""
        if other is None:
            return self
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Region(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)


@dataclass(frozen=True)
class View:
    """A region, drawn at a size in pixels."""

    region: Region
    width: int
    height: int

    def __post_init__(self) -> None:
        if self.width * self.height > MAX_PIXELS:
            raise TooLargeError(
                f"a picture of {short(self.width)}x{short(self.height)} is past the limit of "
                f"{MAX_PIXELS:,} pixels: use a smaller scale, a fit or a region"
            )

    @property
    def shrink(self) -> int:
        """Whole cells a pixel, along the side that has more."""
        return max(self.region.width // self.width, self.region.height // self.height)

    @property
    def is_coarse(self) -> bool:
        """Whether pixels are too large to be shaded by just their own cells."""
        region = self.region
        return region.width > MAX_SHRINK * self.width or region.height > MAX_SHRINK * self.height

    def checked(self, is_open: tuple[bool, bool]) -> "View":
        """Only the unbounded plane has a tree to draw a coarse view from."""
        if self.is_coarse and not all(is_open):
            raise TooLargeError(
                f"a picture of {self.width}x{self.height} is too small: a pixel can cover at "
                f"most {MAX_SHRINK} cells each way"
            )
        return self

    @property
    def shaded(self) -> bool:
        return self.width < self.region.width or self.height < self.region.height

    @property
    def scale(self) -> int:
        """Whole pixels a cell, across."""
        return self.width // self.region.width

    @property
    def has_room_for_marks(self) -> bool:
        """Whether cells are squares of whole pixels, and large enough for a grid line or a disc."""
        whole = (self.width, self.height) == tuple(self.scale * side for side in self.region[2:])
        return whole and self.scale >= MARKED_SCALE


def world_size(size: object) -> Size:
    width, height = width_and_height("size", size)
    if max(width, height) > MAX_SIDE:
        size = f"{short(width)}x{short(height)}"
        raise TooLargeError(f"a world of {size} is past the limit of {MAX_SIDE} a side")
    return width, height


def array_region(region: Region) -> Region:
    """Refuses one whose cells are too many to go through one by one."""
    if max(region.width, region.height) > MAX_SIDE:
        raise TooLargeError(
            f"an array of {region.dimensions} is past the limit of {MAX_SIDE} a side: "
            "give a smaller region"
        )
    return region


def region_within(region: object, extent: Region, is_open: tuple[bool, bool]) -> Region:
    """Checks (x, y, width, height) against a world's bounded sides. None is the whole world."""
    if region is None:
        return extent
    if not isinstance(region, tuple | list) or len(region) != 4:
        raise ValueError(f"a region must be (x, y, width, height), not {region!r}")
    names = (f"the region's {field}" for field in Region._fields)
    least, most = (-FURTHEST, -FURTHEST, 1, 1), (FURTHEST, FURTHEST, 2 * FURTHEST, 2 * FURTHEST)
    checked = Region(*map(whole_number, names, region, least, most))
    spans = (checked.x, checked.right, extent.right), (checked.y, checked.bottom, extent.bottom)
    for (start, end, side), side_is_open in zip(spans, is_open, strict=True):
        if not side_is_open and (start < 0 or end > side):
            raise ValueError(
                f"the region of {checked.dimensions} cells at ({short(checked.x)}, "
                f"{short(checked.y)}) reaches outside the {extent.width}x{extent.height} world"
            )
    return checked


def centred(box: Region, size: Size, keep_parity: bool) -> Region:
    """A box moved to the middle of a grid, as Golly does it. A side of 0 leaves it where it is."""

    def start(was: int, length: int, side: int) -> int:
        middle = side // 2 - length // 2 if side else was
        if keep_parity and (middle - was) % 2:
            return middle - 1 if middle > 0 else middle + 1
        return middle

    return box._replace(x=start(box.x, box.width, size[0]), y=start(box.y, box.height, size[1]))


def fitted(region: Region, width: int, height: int) -> tuple[int, int]:
    """The largest picture of a region within width x height, with square cells."""
    scale = min(width // region.width, height // region.height)
    if scale:
        return scale * region.width, scale * region.height
    ratio = min(width / region.width, height / region.height)
    return max(1, round(ratio * region.width)), max(1, round(ratio * region.height))
