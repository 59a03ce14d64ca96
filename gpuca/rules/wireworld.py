"""WireWorld: electrons on wires."""

from dataclasses import dataclass
from functools import cached_property

from gpuca.circuits.circuit import Wires
from gpuca.rules.kernel import Kernel
from gpuca.rules.moore import counting
from gpuca.rules.rule import Rule
from gpuca.rules.traced_kernel import traced_kernel
from gpuca.tracing.wiring import Wiring

COLOURS = "000000 50b4ff ffffff c87820"
NAMES = "head", "tail", "wire"


@dataclass(frozen=True)
class WireWorld(Rule):
    family = "wireworld"

    @property
    def colours(self) -> dict[int, str]:
        return dict(enumerate(COLOURS.split()))

    @property
    def name(self) -> str:
        return "WireWorld"

    @property
    def states(self) -> tuple[int, ...]:
        return tuple(range(4))

    @property
    def state_names(self) -> dict[int, str]:
        return dict(enumerate(NAMES, 1))

    @cached_property
    def kernel(self) -> Kernel:
        return traced_kernel(self.update)

    @cached_property
    def update(self) -> Wiring:
        return Wiring.of(4, next_cells)


def next_cells(cells: Wires) -> Wires:
    """A head (01) becomes a tail (10), a tail wire (11), and wire by one or two heads a head."""
    ones, twos = cells
    sparked = counting("12", "01").next_alive(ones & ~twos)
    return [twos, ones ^ twos | ones & ~sparked]


def parse_wireworld(text: str) -> WireWorld | None:
    return WireWorld() if text.lower() == "wireworld" else None
