"""All that decides how a world's cells change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import MAX_SEED, Numbers
from gpuca.base.packing import CACHED_CELLS, Packed, Worlds, pack, runs_in
from gpuca.rules.grids import Grid
from gpuca.rules.rule import Rule
from gpuca.rules.sources import MAX_SOURCE_ROWS, Drain, Source


@dataclass(frozen=True)
class Dynamics:
    rule: Rule
    grid: Grid
    seed: int = 0
    sources: tuple[Source, ...] = ()
    drains: tuple[Drain, ...] = ()
    seeds: tuple[int, ...] = ()
    """Of each of a batch's worlds, unless they count up from `seed`."""
    rules: tuple[Rule, ...] = ()
    """Of each of a batch's worlds, unless all have `rule`."""

    def __post_init__(self) -> None:
        for source in self.sources:
            for name in source.weights:
                self.rule.grains(name)

    @property
    def shown_planes(self) -> int:
        return self.rule.states[-1].bit_length()

    @property
    def planes(self) -> int:
        return self.shown_planes + self.rule.hidden_planes

    @property
    def source_rows(self) -> tuple[int, ...]:
        return tuple(
            sorted({source.row for source in self.sources} | {drain.row for drain in self.drains})
        )

    @property
    def boundary(self) -> str:
        return "closed" if self.rule.wall else self.grid.name

    def of_world(self, index: int) -> "Dynamics":
        """That of one world of a batch."""
        seed = self.seeds[index % len(self.seeds)] if self.seeds else (self.seed + index) & MAX_SEED
        return replace(self, rule=self.rule_of(index), seed=seed, seeds=(), rules=())

    def rule_of(self, index: int) -> Rule:
        """The lists start again for a sheet's spare room."""
        return self.rules[index % len(self.rules)] if self.rules else self.rule

    def seeds_of(self, count: int) -> NDArray[np.uint64]:
        """Of a batch's first worlds."""
        if self.seeds:
            return np.resize(np.array(self.seeds, np.uint64), count)
        return np.uint64(self.seed) + np.arange(count, dtype=np.uint64)

    def of_worlds(self, worlds: Worlds) -> "Dynamics":
        """That of a batch of some of this one's worlds."""
        seeds = self.seeds_of(int(worlds.max()) + 1)[worlds]
        rules = [self.rules[world] for world in worlds] if self.rules else [self.rule]
        return self.varied(seeds, rules)

    def varied(self, seeds: NDArray[np.uint64], rules: Sequence[Rule]) -> "Dynamics":
        """That of a batch with these, of which it lists only what it has to."""
        return replace(
            self,
            seed=int(seeds[0]),
            seeds=() if (np.diff(seeds) == 1).all() else tuple(seeds.tolist()),
            rule=rules[0],
            rules=tuple(rules) if any(rule != rules[0] for rule in rules) else (),
        )

    def packed(self, cells: Numbers) -> Packed:
        """A batch's cells (worlds, height, width), with each world's hidden planes."""
        count, height, width = cells.shape
        packed = np.empty((count, height, self.planes, runs_in(width)), "<u4")
        for first in range(0, count, step := max(1, CACHED_CELLS // (height * width))):
            part = cells[first : first + step].astype(np.uint8, copy=False)
            if self.rule.hidden_planes:
                seeds = (self.of_world(first + index).seed for index in range(len(part)))
                each = zip(part, seeds, strict=True)
                part = np.array([self.rule.with_hidden(one, seed, 0, 0) for one, seed in each])
            packed[first : first + step] = pack(part, self.planes)
        return packed

    def background(self, generation: int) -> int:
        return self.rule.background.value >> (generation & 1) & 1

    def check_size(self, width: int, height: int) -> None:
        rule, grid = self.rule, self.grid
        grid.check_size(width, height)
        if grid.unbounded and rule.needs_bounds:
            raise ValueError(f"{rule.name} stirs up empty space, so it needs a size")
        if grid.unbounded and rule.placed:  # its planes move
            raise ValueError(f"{rule.name} goes by chance or by coordinates, so it needs a size")
        if rule.rows_only and (height > 1 or grid.open[1]):
            raise ValueError(
                f"{rule.name} is for a world of one row: give it a height of 1, "
                "or give each np.roll an axis"
            )
        if (rule.checkered or rule.placed or rule.reach > 1) and grid.needs_frame:
            raise ValueError(f"{rule.name} runs only on a plane or an unshifted torus")
        sides = [
            side for side, is_open in zip((width, height), grid.open, strict=True) if not is_open
        ]
        if rule.in_blocks and grid.kind == "T" and any(side % 2 for side in sides):
            raise ValueError(f"a block rule needs a torus with even sides, not {width}x{height}")
        if len(self.source_rows) > MAX_SOURCE_ROWS:
            raise ValueError(
                f"sources and drains can lie in at most {MAX_SOURCE_ROWS} rows, "
                f"not {len(self.source_rows)}"
            )
        for source in self.sources:
            if source.row >= height:
                raise ValueError(f"a source is in row {source.row} of a world of {height} rows")
            if source.rate > width:
                raise ValueError(f"a source's rate, {source.rate:g}, is above the width, {width}")
        for drain in self.drains:
            if drain.row >= height or drain.left + drain.width > width:
                raise ValueError(f"{drain} reaches outside the {width}x{height} world")
