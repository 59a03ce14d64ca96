"""Worlds of falling materials."""

from collections.abc import Iterable
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from gpuca.base.arguments import checked_seed, list_of
from gpuca.formats.sand.tables import TableChoice, find_table
from gpuca.gl.discovery import DeviceChoice
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import PLANE
from gpuca.rules.sand.materials import Materials
from gpuca.rules.sand.rule import SandRule
from gpuca.rules.sources import Drain, Source
from gpuca.worlds.settings import SeedChoice
from gpuca.worlds.stability import LONGEST_PERIOD, Search
from gpuca.worlds.world import Blank, World


class Sand(World):
    """Falling materials on cells (height, width), each the index of one in a table.

    `materials` is "classic", "elements", a TOML file or its content. In the classic table, 0 is
    empty, 7 is wall, and 6, 14 and 15 are sand.
    """

    def __init__(
        self,
        cells: ArrayLike | Blank,
        seed: SeedChoice = 0,
        *,
        materials: TableChoice = "classic",
        sources: Iterable[Source] = (),
        drains: Iterable[Drain] = (),
        device: DeviceChoice = None,
        path: str | None = None,
    ) -> None:
        rule = SandRule(find_table(materials))
        flows = list_of("sources", sources, Source), list_of("drains", drains, Drain)
        self._start(cells, Dynamics(rule, PLANE, checked_seed(seed), *flows), device, path)

    @property
    def materials(self) -> Materials:
        """Maps each material's name to its index."""
        return cast(SandRule, self.dynamics.rule).materials

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.dynamics.sources

    @property
    def drains(self) -> tuple[Drain, ...]:
        return self.dynamics.drains

    def loose_grains(self) -> int:
        """How many cells could move or react, were it not for the drains."""
        return self._engine.loose_cells()

    def at_rest(self) -> bool:
        """Whether only a source could change anything."""
        movable = list(self.dynamics.rule.poured_states)
        drained = (self.to_numpy((drain.left, drain.row, drain.width, 1)) for drain in self.drains)
        return not self.loose_grains() and not any(np.isin(row, movable).any() for row in drained)

    def stability_search(self, steps: int, longest_period: int = LONGEST_PERIOD) -> "RestSearch":
        return RestSearch(self, steps)

    def run_until_stable(self, steps: int, longest_period: int = LONGEST_PERIOD) -> bool:
        """Stops as soon as no grain can move. Returns whether that happened within `steps`."""
        return self.stability_search(steps).advance(steps)


class RestSearch(Search[Sand]):
    def _probe(self, scout: Sand) -> bool:
        if self._is_settled(scout):
            return True
        self._reach = min(self._reach, 1024)
        self._run(scout, min(self._reach, self._limit - scout.generation))
        return False

    def _is_settled(self, world: Sand) -> bool:
        return world.at_rest()
