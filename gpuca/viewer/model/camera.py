"""Which cells lie under which of the window's pixels."""

import math
from bisect import bisect_left, bisect_right
from fractions import Fraction

from gpuca.base.geometry import FURTHEST, MAX_SHRINK, Region
from gpuca.base.shapes import Cell
from gpuca.viewer.model.numerals import as_power

Point = tuple[float, float]
"""In the window's pixels, from its top-left corner."""

MAX_SCALE = 128
ROAMING = FURTHEST // 2
"""The view's middle stays this near the origin, so that all of the view is on the plane."""
RATIOS = {round(2 ** (half / 2)) for half in range(2 * MAX_SHRINK.bit_length() - 1)}
ZOOMS = sorted(
    {Fraction(1, ratio) for ratio in RATIOS}
    | {Fraction(ratio) for ratio in RATIOS if ratio <= MAX_SCALE}
    | {Fraction(1, 1 << power) for power in range(ROAMING.bit_length() - 16)}
)
LEAST_EXACT = Fraction(1, MAX_SHRINK)
"""The furthest zoom but on the unbounded plane."""
FINELY_FITTED = Fraction(1, 8)
"""Further out, the plane is fitted at one of the `ZOOMS`, where its tree is quickest to draw."""


class Camera:
    """A cell is a whole number of pixels, or a pixel a whole number of cells, counted from the
    world's origin. So a pixel covers the same cells wherever it is panned, and nothing shimmers.
    """

    def __init__(self, canvas: Region) -> None:
        self.canvas = canvas
        """The pixels that the world may use."""
        self.zoom = Fraction(1)
        """Pixels a cell."""
        self.furthest = LEAST_EXACT
        """The least zoom that `zoom_by` goes to."""
        self.following = True
        """Whether the view is still as `fit` left it, and so may be fitted again."""
        # Exact, so that rounding to pixels does not grow as the view closes in.
        self._centre = Fraction(0), Fraction(0)

    @property
    def origin(self) -> tuple[int, int]:
        """The pixel of the top-left corner of cell (0, 0)."""
        x, y, width, height = self.canvas
        across, down = (math.floor(middle * self.zoom) for middle in self._centre)
        return x + width // 2 - across, y + height // 2 - down

    def cell_at(self, point: Point) -> Cell:
        x, y = self.origin
        return (math.floor(point[0]) - x) // self.zoom, (math.floor(point[1]) - y) // self.zoom

    def pixels_of(self, cells: Region) -> Region:
        return scaled(cells, self.zoom).moved(*self.origin)

    def cells_of(self, pixels: Region) -> Region:
        x, y = self.origin
        return scaled(pixels.moved(-x, -y), 1 / self.zoom)

    @property
    def visible(self) -> Region:
        return self.cells_of(self.canvas)

    def fit(self, cells: Region, most: int = MAX_SCALE, is_plane: bool = False) -> None:
        width, height = max(1, cells.width), max(1, cells.height)
        room = min(Fraction(self.canvas.width, width), Fraction(self.canvas.height, height))
        whole = Fraction(min(int(room), most)) if room >= 1 else Fraction(1, math.ceil(1 / room))
        if is_plane and whole < FINELY_FITTED:
            whole = ZOOMS[max(0, bisect_right(ZOOMS, whole) - 1)]
        self.furthest = ZOOMS[0] if is_plane else LEAST_EXACT
        self.zoom = max(whole, self.furthest)
        self._centre = cells.x + Fraction(cells.width, 2), cells.y + Fraction(cells.height, 2)
        self.following = True

    def zoom_by(self, notches: int, about: Point | None = None) -> None:
        """Closes in, or with negative notches draws back, keeping the cell at `about` in place."""
        zooms = ZOOMS[bisect_left(ZOOMS, self.furthest) :]
        if notches > 0:
            beyond = zooms[bisect_right(zooms, self.zoom) :]
        else:
            beyond = zooms[: bisect_left(zooms, self.zoom)][::-1]
        if not (beyond := beyond[: abs(notches)]):
            return
        zoom = beyond[-1]
        if about is not None:
            x, y, width, height = self.canvas
            aside = math.floor(about[0]) - x - width // 2, math.floor(about[1]) - y - height // 2
            change = 1 / self.zoom - 1 / zoom
            self._move(*((pixels + Fraction(1, 2)) * change for pixels in aside))
        self.zoom, self.following = zoom, False

    def zoom_at(self, notches: int, cell: Cell) -> None:
        """The same, about the very middle of a cell, of which a pixel may have many."""
        before = self.zoom
        self.zoom_by(notches)
        gaps = zip(cell, self._centre, strict=True)
        self._move(
            *((at + Fraction(1, 2) - middle) * (1 - before / self.zoom) for at, middle in gaps)
        )

    def pan(self, dx: int, dy: int) -> None:
        """Moves the picture by that many pixels."""
        self._move(-dx / self.zoom, -dy / self.zoom)
        self.following = False

    def keep_in_sight(self, cells: Region) -> None:
        """Pulls the view back if it has all but left these cells."""
        reach = [Fraction(2 * side, 5) / self.zoom for side in self.canvas[2:]]
        self._centre = (
            min(max(self._centre[0], cells.x - reach[0]), cells.right + reach[0]),
            min(max(self._centre[1], cells.y - reach[1]), cells.bottom + reach[1]),
        )

    def _move(self, dx: Fraction, dy: Fraction) -> None:
        most, moved = Fraction(ROAMING), (self._centre[0] + dx, self._centre[1] + dy)
        x, y = (min(max(middle, -most), most) for middle in moved)
        self._centre = x, y

    def __str__(self) -> str:
        return f"{self.zoom.numerator}:{as_power(self.zoom.denominator).replace(',', '')}"


def scaled(region: Region, factor: Fraction) -> Region:
    """The smallest whole region round it."""
    x, y = math.floor(region.x * factor), math.floor(region.y * factor)
    return Region(x, y, math.ceil(region.right * factor) - x, math.ceil(region.bottom * factor) - y)
