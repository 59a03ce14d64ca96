"""All that decides how a world's cells change."""

from dataclasses import dataclass

from gpuca.rules.kernel import Rule
from gpuca.rules.sand import MAX_SOURCE_ROWS, Source

BOUNDARIES = ("dead", "torus")


@dataclass(frozen=True)
class Dynamics:
    rule: Rule
    boundary: str
    seed: int = 0
    sources: tuple[Source, ...] = ()

    @property
    def planes(self) -> int:
        return self.rule.states[-1].bit_length()

    @property
    def source_rows(self) -> tuple[int, ...]:
        return tuple(sorted({source.row for source in self.sources}))

    def check_size(self, width: int, height: int) -> None:
        if len(self.source_rows) > MAX_SOURCE_ROWS:
            raise ValueError(
                f"sources can lie in at most {MAX_SOURCE_ROWS} rows, not {len(self.source_rows)}"
            )
        for source in self.sources:
            if source.row >= height:
                raise ValueError(f"a source is in row {source.row} of a world of {height} rows")
            if source.rate > width:
                raise ValueError(f"a source's rate, {source.rate:g}, is above the width, {width}")
