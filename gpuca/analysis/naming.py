"""Gives a thing that repeats its apgcode: the shortest spelling of any phase, in any position."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from gpuca.analysis.patches import Cells, Patch, Plane, Points, Shape
from gpuca.formats.patterns.apgcode import spelled
from gpuca.rules.hensel import HEXAGONAL
from gpuca.rules.rule import Background, Rule

MOST_CELLS, MOST_LETTERS = 40_000, 1280
"""Past a box of so many cells with its border, or a code so long, Catagolue says only `ov_`."""

Image = Callable[[Cells], Cells]
"""Of cells in a tight box."""


def square_image(turns: int, mirrored: bool, cells: Cells) -> Cells:
    cells = cells.T if mirrored ^ (turns & 1) else cells
    return cells[:: -1 if turns in (1, 2) else 1, :: -1 if turns in (2, 3) else 1]


def standard(plane: Plane, shape: Shape) -> Shape:
    """The same one for every position of it that the rule is known not to tell apart."""
    if not plane.rule.isotropic or plane.rule.checkered:
        return shape
    cells = shape.cells
    images = (square_image(way // 2, bool(way % 2), cells) for way in range(8))
    return min(map(Shape.of, images))


def hexagonal_image(turns: int, mirrored: bool, cells: Cells) -> Cells:
    xs, ys, states = Points.of(cells.T if mirrored else cells)
    for _ in range(turns):
        xs, ys = xs - ys, xs
    image = np.zeros((np.ptp(ys) + 1, np.ptp(xs) + 1), np.uint8)
    image[ys - ys.min(), xs - xs.min()] = states
    return image


def is_hexagonal(rule: Rule) -> bool:
    near = getattr(rule, "neighbourhood", None)
    return near == HEXAGONAL or getattr(near, "shape", None) in ("H", "A", "3")


def images_for(plane: Plane, shapes: Sequence[Shape], generation: int) -> Iterator[Image]:
    """The turns and mirrorings after which the rule takes each of those shapes to the next."""
    yield np.asarray
    if plane.rule.checkered:
        return
    image, turns = (hexagonal_image, 6) if is_hexagonal(plane.rule) else (square_image, 4)

    def behaves_alike(turn: Image) -> bool:
        for now, (before, after) in enumerate(pairwise([*shapes, shapes[0]]), generation):
            stepped = plane.step(np.pad(turn(before.cells), plane.margin), now)
            if plane.cropped(stepped).shape != plane.cropped(turn(after.cells)).shape:
                return False
        return True

    for way in range(1, 2 * turns):
        turn = partial(image, way // 2, bool(way % 2))
        if plane.rule.isotropic or behaves_alike(turn):
            yield turn


def is_spelled(width: int, height: int) -> bool:
    return (width + 2) * (height + 2) <= MOST_CELLS


def prefix(population: int, period: int, moves: bool) -> str:
    return f"q{period}" if moves else f"p{period}" if period > 1 else f"s{population}"


def apgcode(plane: Plane, phases: Iterable[Patch], generation: int, moves: bool) -> str:
    """From each generation of a period, starting with that one."""
    patches = [*phases]
    shapes = [patch.shape for patch in patches]
    is_still = (
        not moves and len({*patches}) == 1 and plane.rule.background is not Background.FLASHING
    )
    kind = prefix(int(np.count_nonzero(shapes[0].cells)), 1 if is_still else len(shapes), moves)
    on_beat = shapes[-generation % plane.beat :: plane.beat]
    small = [shape.cells for shape in on_beat if is_spelled(shape.width, shape.height)]
    images = [*images_for(plane, shapes, generation)] if small else []
    codes = (spelled(image(cells), plane.rule) for cells in small for image in images)
    code = min(codes, key=lambda code: (len(code), code), default="")
    return f"x{kind}_{code}" if 0 < len(code) <= MOST_LETTERS else f"ov_{kind}"
