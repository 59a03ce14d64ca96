"""Things that repeat, and the separate objects that they are made of.

Cells that touch, in a generation or from one to the next, are an island. A set of islands stands
alone if it has the same future without the others. As in apgsearch, a thing is split if its islands
can be shared out among sets that stand alone: the bi-block is two blocks, and the pulsar is whole.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from gpuca.analysis.clusters import Numbers, clusters_in, joined
from gpuca.analysis.naming import apgcode, standard
from gpuca.analysis.patches import NOTHING, Patch, Plane, Shape
from gpuca.base.geometry import Region

MOST_CELLS = 1 << 27
"""In all the phases of one thing."""
MOST_ISLANDS = 12
"""Every set of so many is tried. Of more, single islands are taken off."""


@dataclass(frozen=True, eq=False)
class Cycle:
    plane: Plane
    generation: int
    """That of the first phase, as far as the rule can tell."""
    phases: tuple[Patch, ...]
    """The first is at (0, 0)."""
    displacement: tuple[int, int]

    @property
    def period(self) -> int:
        return len(self.phases)

    @cached_property
    def box(self) -> Region:
        """Round every phase, and the first of the next period."""
        return reduce(Region.joined, (self.after(n).box for n in range(self.period + 1)))

    def after(self, steps: int) -> Patch:
        """`steps` may be negative."""
        (periods, phase), (dx, dy) = divmod(steps, self.period), self.displacement
        shape, x, y = self.phases[phase]
        return Patch(shape, x + periods * dx, y + periods * dy)

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """Their apgcodes."""
        parts = Islands(self).parts() if self.box.area * self.period <= MOST_CELLS else []
        parts = parts if len(parts) > 1 else []
        cycles = [
            cycle_of(self.plane, standard(self.plane, part), self.generation, self.period)
            for part in parts
        ]
        if not cycles or None in cycles:
            return (apgcode(self.plane, self.phases, self.generation, any(self.displacement)),)
        return tuple(code for cycle in cycles if cycle for code in cycle.objects)


def cycle_of(plane: Plane, shape: Shape, generation: int, longest: int) -> Cycle | None:
    """If it repeats within that many generations, when it is alone."""
    if shape.width * shape.height > 1 << 12:
        return find_cycle(plane, shape, generation % plane.beat, longest)
    return small_cycle(plane, shape, generation % plane.beat, longest)


def find_cycle(plane: Plane, shape: Shape, generation: int, longest: int) -> Cycle | None:
    phases: list[Patch] = []
    cells = 0
    for patch in islice(plane.future(Patch(shape), generation), longest + 1):
        if phases and patch.shape == shape and len(phases) % plane.beat == 0:
            return Cycle(plane, generation, tuple(phases), (patch.x, patch.y))
        if patch == NOTHING or (cells := cells + patch.box.area) > MOST_CELLS:
            break
        phases.append(patch)
    return None


small_cycle = lru_cache(1 << 13)(find_cycle)


class Islands:
    def __init__(self, cycle: Cycle) -> None:
        self._plane, self._generation, margin = cycle.plane, cycle.generation, cycle.plane.margin
        left, top, width, height = cycle.box
        sides = (side + side % self._plane.grain + 2 * margin for side in (height, width))
        film = np.zeros((cycle.period + 2, *sides), np.uint8)  # a blank frame parts its ends
        for time in range(cycle.period + 1):
            phase = cycle.after(time)
            box = phase.box.moved(margin - left, margin - top)
            film[time, box.y : box.bottom, box.x : box.right] = phase.shape.cells
        numbers = clusters_in(film != 0, self._plane.rule.reach)
        self._film = film[:-1]
        self._numbers = np.where(self._film, numbers[:-1], -1)
        """Each cell's island, or -1."""
        self._join(*(frame[frame >= 0] for frame in self._numbers[[0, -1]]))

    def __len__(self) -> int:
        return int(self._numbers.max()) + 1

    def _join(self, ones: Numbers, others: Numbers) -> None:
        self._numbers = np.append(joined(len(self), ones, others), -1)[self._numbers]

    def _only(self, islands: int) -> NDArray[np.uint8]:
        """`islands` has a bit for each."""
        wanted = np.array([islands >> island & 1 for island in range(len(self) + 1)], np.uint8)
        return self._film * wanted[self._numbers]

    def _faults(self, islands: int) -> NDArray[np.bool_]:
        """(period, height, width): where their next generation differs without the others."""
        film, beat = self._only(islands), self._plane.beat
        later = np.empty_like(film[1:])
        for time in range(beat):
            frames = film[time:-1:beat]
            stepped = self._plane.step(frames.reshape(-1, film.shape[2]), self._generation + time)
            later[time::beat] = stepped.reshape(frames.shape)
        return np.not_equal(later, film[1:])

    def _needs(self, island: int) -> set[int]:
        """The islands that alone keep it from a fault."""
        reach, needed = self._plane.rule.reach, set()
        for time, y, x in np.argwhere(self._faults(1 << island)).tolist():
            rows, columns = (slice(max(0, at - reach), at + reach + 1) for at in (y, x))
            others = {*self._numbers[time, rows, columns].ravel().tolist()} - {-1, island}
            needed |= others if len(others) == 1 else set()
        return needed

    def parts(self) -> list[Shape]:
        while len(self) > 1 and (
            links := [(one, other) for one in range(len(self)) for other in self._needs(one)]
        ):
            self._join(*np.transpose(links))
        numbers = self._numbers[1:]
        sets = shared_out(
            np.bincount(numbers[numbers >= 0]).tolist(),
            lambda islands: not self._faults(islands).any(),
        )
        return [self._plane.cropped(self._only(islands)[0]).shape for islands in sets]


def shared_out(sizes: list[int], stands_alone: Callable[[int], bool]) -> list[int]:
    """As many sets as can be, as bits, which stand alone and hold each island once.

    If there are several ways, the islands' sizes decide, so that it is the same in any position.
    """
    singles, everything = [1 << island for island in range(len(sizes))], (1 << len(sizes)) - 1
    if len(sizes) == 1 or all(map(stands_alone, singles)):
        return singles
    if len(sizes) > MOST_ISLANDS:
        pairs = ([single, everything ^ single] for single in singles)
        return next((pair for pair in pairs if all(map(stands_alone, pair))), [everything])
    sets = [*filter(stands_alone, range(1, everything)), everything]
    weights = {one: sum(compress(sizes, (one & single for single in singles))) for one in sets}

    @cache
    def best(left: int) -> list[int]:
        firsts = (one for one in sets if one & left & -left and not one & ~left)
        ways = [[one, *best(left ^ one)] for one in firsts if one == left or best(left ^ one)]
        return max(
            ways, key=lambda way: (len(way), sorted(map(weights.__getitem__, way))), default=[]
        )

    return best(everything)
