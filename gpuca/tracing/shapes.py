"""The shapes of the stand-ins for arrays. A rule is for worlds of any size, so none is a number."""

from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

import numpy as np

from gpuca.circuits.circuit import Offset, Wire
from gpuca.tracing.call import CALL, NEIGHBOURS, Refusal


@dataclass(frozen=True, eq=False)
class Side:
    """The world's height or width, and some more."""

    axis: int | None = None
    more: int = 0

    def refuse(self, *arguments: object) -> NoReturn:
        raise Refusal(
            "a rule cannot depend on the world's size: work on whole arrays, such as "
            "np.zeros_like(cells), and name the parameters x and y for coordinates"
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Side) or other.axis != self.axis:
            self.refuse()
        return other.more == self.more

    def __add__(self, more: Any) -> "Side":
        if not isinstance(more, int | np.integer):
            self.refuse()
        return Side(self.axis, self.more + int(more))

    def __sub__(self, less: Any) -> "Side":
        return self.__add__(-less)

    __radd__ = __add__
    __index__ = __neg__ = __rsub__ = __mul__ = __rmul__ = __pow__ = __bool__ = refuse
    __floordiv__ = __truediv__ = __rtruediv__ = __mod__ = __rmod__ = refuse
    __lt__ = __le__ = __gt__ = __ge__ = refuse


class Part(NamedTuple):
    """Which cells an array has. Only arrays that have the same ones can be put together."""

    mask: Wire | None = None
    """Of a selection, such as `cells[cells > 0]`."""
    padding: Offset = (0, 0)
    """How many rows and columns it has beyond the world's. Half, rounded down, come first."""

    @property
    def shape(self) -> tuple[Side, ...]:
        Part(self.mask).check_whole()
        return tuple(Side(*side) for side in enumerate(self.padding))[-CALL.get().ndim :]

    def check_whole(self) -> None:
        if self.mask is not None:
            raise Refusal(
                "a selection such as cells[mask] can only be put back under the same mask: "
                "use np.where(mask, a, b)"
            )
        if any(self.padding):
            raise Refusal("this is larger than the world: slice the padding off, or use np.roll")


WHOLE = Part()


def check_shape(shape: Any) -> None:
    """That it is the world's."""
    sides = tuple(shape) if isinstance(shape, tuple | list) else (shape,)
    if not all(isinstance(side, Side) for side in sides) or sides != WHOLE.shape:
        raise Refusal("every array must have one value for each cell: give it cells.shape")


def window(index: Any, part: Part) -> tuple[Offset, Part]:
    """What slices do: how far they move the cells, and the part that they leave."""
    slices, sides = [*index] if isinstance(index, tuple) else [index], part.shape
    if not all(one is ... or isinstance(one, slice) for one in slices):
        raise Refusal(
            f"cells can be picked out only by a mask of bools: {NEIGHBOURS}, and name the "
            "parameters x and y to treat some places differently"
        )
    gap = slices.index(...) if ... in slices else len(slices)
    slices[gap : gap + 1] = [slice(None)] * (len(sides) - len(slices) + (... in slices))
    if len(slices) > len(sides):
        raise IndexError(f"too many indices for an array with {len(sides)} axes")
    offset, padding = [0, 0], [0, 0]
    for axis, one, side in zip((1, 0), slices[::-1], sides[::-1], strict=False):
        start, stop = 0 if one.start is None else one.start, side if one.stop is None else one.stop
        end = side + stop if not isinstance(stop, Side) and stop < 0 else stop
        if one.step not in (None, 1) or not isinstance(end, Side) or end.axis != axis:
            refuse_slice()
        padding[axis] = min(end.more, side.more) - int(start)
        if min(start, padding[axis]) < 0:
            refuse_slice()
        offset[axis] = side.more // 2 - padding[axis] // 2 - int(start)
    return (offset[0], offset[1]), Part(padding=(padding[0], padding[1]))


def refuse_slice() -> NoReturn:
    raise Refusal(
        "this slice leaves some of the world's cells out: use np.roll, or slice "
        'np.pad(cells, 1, "wrap"). For edges that do not wrap, give the world boundary="dead"'
    )
