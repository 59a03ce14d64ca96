"""Runs seeded soups on the unbounded plane, and counts what they leave."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from gpuca.analysis.cycles import cycle_of
from gpuca.analysis.naming import standard
from gpuca.analysis.patches import Cells, Plane
from gpuca.analysis.settling import LIMIT, Scout, ash_of
from gpuca.analysis.soups.tally import UNSETTLED, Tally
from gpuca.analysis.survey import OTHER, commonest_first, objection
from gpuca.base.arguments import checked_seed, one_of, whole_number
from gpuca.base.errors import TooLargeError
from gpuca.engines.hashlife import compiling
from gpuca.formats.patterns.soups import SYMMETRIES, soup_name, soups_of
from gpuca.gl.discovery import DeviceChoice
from gpuca.rules.families import spelled
from gpuca.rules.grids import INFINITE
from gpuca.worlds.settings import RuleChoice, find_rule
from gpuca.worlds.world import Blank, World

if TYPE_CHECKING:
    from gpuca.analysis.soups.sieve import Clusters

PIECES = "gpuca.analysis.soups.pieces"
TRAY_GENERATIONS = 1 << 14
"""A soup that lasts longer goes on in a world of its own, which is quicker for what never ends."""
ROUNDS_TO_CLOSE = 64

Progress = Callable[[int], object]
"""It is called often, with how many soups have ended. It may raise."""


@dataclass(frozen=True)
class SoupCensus:
    rule: str
    symmetry: str
    seed: int
    soups: int
    counts: dict[str, int]
    """By apgcode, commonest first. "unsettled" counts the soups that did not settle."""
    samples: dict[str, str]
    """For each of those, the first soup that has it, as a name that `gpuca.load` takes."""

    @property
    def unsettled(self) -> int:
        return self.counts.get(UNSETTLED, 0)

    @property
    def objects(self) -> int:
        """How many there are in the soups that settled."""
        return sum(self.counts.values()) - self.unsettled


def census(
    soups: int,
    rule: RuleChoice = "B3/S23",
    symmetry: str = "C1",
    seed: int = 0,
    *,
    limit: int = LIMIT,
    progress: Progress = lambda done: None,
    device: DeviceChoice = None,
    path: str | None = None,
) -> SoupCensus:
    """Counts the objects that so many soups settle into, each within `limit` generations.

    See docs/identify.md.
    """
    search = SoupSearch(soups, rule, symmetry, seed, limit, device, path)
    search.run(progress)
    return search.result()


class SoupSearch:
    def __init__(
        self,
        soups: int,
        rule: RuleChoice = "B3/S23",
        symmetry: str = "C1",
        seed: int = 0,
        limit: int = LIMIT,
        device: DeviceChoice = None,
        path: str | None = None,
    ) -> None:
        self._soups, self._limit = whole_number("soups", soups, 1), whole_number("limit", limit, 1)
        self._symmetry, self._seed = one_of("symmetry", symmetry, SYMMETRIES), checked_seed(seed)
        spec = find_rule(rule)
        self._plane = plane = Plane(spec.rule)
        if spec.grid not in (None, INFINITE):
            raise ValueError(f"soups run on the unbounded plane: take the grid off {spelled(spec)}")
        if cause := objection(plane.rule):
            raise ValueError(f"{cause}, so it has no objects to count")
        if len(plane.rule.states) > 2 or plane.rule.reach > 1 or plane.grain > 1 or plane.beat > 2:
            raise ValueError(
                "a census of soups needs a rule of two states that sees a cell's eight neighbours, "
                f"such as a Life-like one, and {plane.rule.name} is not: identify single soups"
            )
        self._like = World(Blank(1, 1), spec, "infinite", device=device, path=path)
        self._tally = Tally()

    def result(self) -> SoupCensus:
        """If it was stopped, that of the soups before the first that had not ended."""
        counts, first_soups = self._tally.totals()
        ranked = commonest_first(counts)
        samples = {
            code: soup_name(self._symmetry, self._text(first_soups[code])) for code in ranked
        }
        settings = self._like.rule, self._symmetry, self._seed
        return SoupCensus(*settings, self._tally.soups, ranked, samples)

    def _text(self, soup: int) -> str:
        return f"{self._seed}_{soup}"

    def _cells(self, soups: range) -> Cells:
        return soups_of(self._symmetry, [*map(self._text, soups)])

    def run(self, progress: Progress = lambda done: None) -> None:
        """Until numba has compiled the trays' code, and where there is no numba, one at a time."""
        if not compiling.numba_file():
            self.run_singly(progress)
            return
        compiling.start_compiling(PIECES)
        if self._limit > TRAY_GENERATIONS:  # or the two ways might differ on what is just in time
            self.run_singly(progress, until=lambda: not compiling.is_under_way(PIECES))
        if self._tally.soups < self._soups:
            compiling.load(None, PIECES)
            self._run_in_trays(progress)

    def run_singly(self, progress: Progress, until: Callable[[], bool] = lambda: False) -> None:
        """The plain way, which the other is held to."""
        while (soup := self._tally.soups) < self._soups and not until():
            self._run_alone(soup, partial(progress, soup))
            self._tally.close(soup + 1)

    def _run_alone(self, soup: int, watch: Callable[[], object]) -> None:
        world, objects = self._like.copy(engine="auto"), [UNSETTLED]
        world.write(self._cells(range(soup, soup + 1))[0])
        with suppress(TooLargeError):
            if ash := ash_of(Scout(world, self._limit, lambda _: watch())):
                objects = [*Counter(ash.survey.counts()).elements()]
        self._tally.add_soup(soup, objects)

    def _run_in_trays(self, progress: Progress) -> None:
        from gpuca.analysis.soups.batches import rounds_of

        soups = range(self._tally.soups, self._soups)
        generations = min(self._limit, TRAY_GENERATIONS)
        added = soups.start
        try:
            for number, one in enumerate(rounds_of(self._like, soups, self._cells, generations)):
                watch, ended = partial(progress, one.done), one.ended
                self._add_clusters(ended.settled, watch)
                for soup in ended.exploded + ended.overdue * (generations == self._limit):
                    self._tally.add_soup(soup, [UNSETTLED])
                for soup in ended.outgrown + ended.overdue * (generations < self._limit):
                    self._run_alone(soup, watch)
                added = one.first_left
                if number % ROUNDS_TO_CLOSE == 0:
                    self._tally.close(added)
                watch()
        finally:
            self._tally.close(added)

    def _add_clusters(self, clusters: "Clusters", watch: Callable[[], object]) -> None:
        keys, firsts, which = np.unique(clusters.keys, return_index=True, return_inverse=True)
        kinds, plane = self._tally.kinds, self._plane
        for key, first in zip(keys.tolist(), firsts.tolist(), strict=True):
            if key not in kinds:
                watch()
                shape = standard(plane, plane.patch_of(clusters.points_of(first)).shape)
                cycle = cycle_of(plane, shape, 0, int(clusters.periods[first]))
                self._tally.add_kind(key, cycle.objects if cycle else [OTHER])
        numbers = np.array([kinds[key] for key in keys.tolist()], np.intp)
        self._tally.add(numbers[which], clusters.soups)
