"""Cuts a region at a torus's seams, and finds where each piece lies."""

from collections.abc import Iterator
from itertools import product

from gpuca.base.geometry import Region, Size
from gpuca.rules.grids import Grid


def wrapped(region: Region, grid: Grid, size: Size) -> list[tuple[Region, Region]]:
    """Each piece, counted from the region's corner, and its place. Other grids leave it whole."""
    if grid.kind != "T":
        return [(region._replace(x=0, y=0), region)]
    width, height = (0 if is_open else side for side, is_open in zip(size, grid.open, strict=True))
    if region.width > width > 0 or region.height > height > 0:
        raise ValueError(
            f"a pattern of {region.width}x{region.height} cells would overlap itself "
            f"on a torus of {width}x{height}"
        )
    return list(pieces(region._replace(x=0, y=0), region, grid, (width, height)))


def pieces(part: Region, place: Region, grid: Grid, size: Size) -> Iterator[tuple[Region, Region]]:
    """The torus tiles the plane: see `original_of` in shaders/copy_framed.frag."""
    columns, rows = cut(place.x, place.right, size[0]), cut(place.y, place.bottom, size[1])
    for (across, xs), (down, ys) in product(columns, rows):
        piece = Region(xs.start, ys.start, len(xs), len(ys))
        source = piece.moved(part.x - place.x, part.y - place.y)
        if across or down:
            piece = piece.moved(
                grid.shift[0] * down - across * size[0], grid.shift[1] * across - down * size[1]
            )
            yield from pieces(source, piece, grid, size)
        else:
            yield source, piece


def cut(start: int, end: int, side: int) -> list[tuple[int, range]]:
    """Each tile that a span meets, and its part there. A side of 0 is unbounded."""
    if not side:
        return [(0, range(start, end))]
    tiles = range(start // side, (end - 1) // side + 1)
    return [(tile, range(max(start, tile * side), min(end, (tile + 1) * side))) for tile in tiles]
