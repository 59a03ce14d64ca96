"""Rules on a cell's 3x3 block: Life-like, hexagonal, von Neumann, Hensel, MAP, Generations, W30."""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from gpuca.circuits.circuit import Circuit, Wire, Wires, any_of, full_add
from gpuca.circuits.diagrams import diagram
from gpuca.circuits.formulas import formula
from gpuca.circuits.numbers import Number
from gpuca.circuits.tables import Table
from gpuca.rules.hensel import CENTRE, HEXAGONAL, MOORE, VON_NEUMANN, blocks_of, spelling
from gpuca.rules.kernel import Kernel, decay_defines
from gpuca.rules.rule import Background, Rule
from gpuca.rules.traced_kernel import traced_kernel
from gpuca.tracing.wiring import Wiring

NEIGHBOURHOODS = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
MAP_NEIGHBOURHOODS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}
MAP_FORM = r"(?i:map)([A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})(?:==)?(?:/(\d{1,4}))?"

COUNTS = r"(?:\d-?[aceijkmnopqrtwyz]*)*"
BIRTH, SURVIVAL, STATES = f"(?P<birth>{COUNTS})", f"(?P<survival>{COUNTS})", r"(?P<states>\d{1,4})"
MORE = f"(?:/[cg]?{STATES})?"
SPELLINGS = (
    f"b{BIRTH}(?:(?:/s?|s){SURVIVAL})?{MORE}",
    f"s{SURVIVAL}(?:(?:/b?|b){BIRTH})?{MORE}",
    f"{SURVIVAL}/b?{BIRTH}{MORE}",
    f"{BIRTH}/s{SURVIVAL}{MORE}",
    f"g{STATES}/?b{BIRTH}/?s{SURVIVAL}",
)

BLOCKS = frozenset(block for block in range(512) if not block & CENTRE)
SHADER = "rule_moore.glsl"
ORDERS = [(4, 1, 3, 5, 7, 0, 2, 6, 8), (4, 0, 1, 2, 5, 8, 7, 6, 3), (1, 2, 5, 8, 7, 6, 3, 0, 4)]
"""In which a decision diagram tends to be small: edges first, or round the ring."""


@dataclass(frozen=True)
class Moore(Rule):
    """`birth` and `survival` hold the blocks (see hensel.py) round a cell that lives next."""

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: int = MOORE
    state_count: int = 2
    title: str = ""
    """Its name, if that is not the usual spelling of its blocks."""

    family = "moore"

    def __post_init__(self) -> None:
        decay_defines(self.state_count)
        if self.state_count > 2 and 0 in self.birth:
            raise ValueError("a Generations rule cannot have B0")

    @cached_property
    def halves(self) -> tuple[str | None, str | None]:
        return spelling(self.birth, self.neighbourhood), spelling(self.survival, self.neighbourhood)

    @cached_property
    def name(self) -> str:
        birth, survival = self.halves
        if self.title or birth is None or survival is None:
            return self.title or self.map_name
        more = f"/{self.state_count}" * (self.state_count > 2)
        letter = next(k for k, mask in NEIGHBOURHOODS.items() if mask == self.neighbourhood).upper()
        return f"{survival}/{birth}{more}{letter}" if more else f"B{birth}/S{survival}{letter}"

    @property
    def map_name(self) -> str:
        lives = np.packbits([self.lives(block) for block in blocks_within(self.neighbourhood)])
        more = f"/{self.state_count}" * (self.state_count > 2)
        return "MAP" + base64.b64encode(lives.tobytes()).decode().rstrip("=") + more

    @property
    def inverse(self) -> "Moore":
        """The rule that its dead cells follow."""
        birth, survival = (
            frozenset(MOORE ^ block for block in BLOCKS - half)
            for half in (self.survival, self.birth)
        )
        return Moore(birth, survival, self.neighbourhood)

    def lives(self, block: int) -> bool:
        return block & ~CENTRE in (self.survival if block & CENTRE else self.birth)

    @property
    def states(self) -> tuple[int, ...]:
        return tuple(range(self.state_count))

    @property
    def background(self) -> Background:
        return Background.of(0 in self.birth, MOORE in self.survival)

    @property
    def isotropic(self) -> bool:
        return self.neighbourhood != HEXAGONAL and None not in self.halves

    @property
    def is_conways(self) -> bool:
        """Whether its live cells are born and survive as in Life."""
        return self.neighbourhood == MOORE and self.halves == ("3", "23")

    @cached_property
    def counts(self) -> tuple[frozenset[int], frozenset[int]] | None:
        """For birth and for survival, if only the number of the eight neighbours matters."""
        birth, survival = self.halves
        if self.neighbourhood != MOORE or not re.fullmatch(r"\d*", f"{birth}{survival}"):
            return None
        return frozenset(map(int, birth or "")), frozenset(map(int, survival or ""))

    @cached_property
    def kernel(self) -> Kernel:
        """Life-like rules have a stage of their own, in which two rows share most of a sum."""
        if self.state_count > 2 or not self.counts:
            return traced_kernel(self.update)
        return self.counting_kernel(decay_defines(2))

    @cached_property
    def update(self) -> Wiring:
        return Wiring.of(self.state_count, self.next_cells)

    def counting_kernel(self, states: dict[str, object], gates: int = 0) -> Kernel:
        """With a shader of that many gates for what the states mean."""
        if self.is_conways:
            return Kernel(SHADER, 23 + gates, states | {"VERDICT": "rule_moore_conway.glsl"})
        lives = Circuit.of(lambda count, alive: self._by_count(count, (1, 2, 4, 8), alive), count=4)
        defines = states | {"VERDICT": "rule_moore_counted.glsl", "LOOKED_UP": False}
        return Kernel(SHADER, 24 + gates + lives.gates, defines, {"lives": lives})

    @cached_property
    def family_kernel(self) -> Kernel | None:
        if not self.counts or self.is_conways:
            return None
        birth, survival = self.counts
        defines = decay_defines(self.state_count)
        defines |= {"VERDICT": "rule_moore_counted.glsl", "LOOKED_UP": True}
        masks = {"births": sum(1 << n for n in birth), "survivals": sum(2 << n for n in survival)}
        decay_gates = 6 * (self.state_count - 1).bit_length() if self.state_count > 2 else 0
        return Kernel(SHADER, 43 + decay_gates, defines, uniforms=masks)

    def next_cells(self, cells: Wires) -> Wires:
        return next_generation(cells, self.state_count, self.next_alive)

    def next_alive(self, alive: Wire) -> Wire:
        """Where a cell is born or survives."""
        if self.counts:
            ones, twos = full_add(alive.moved(0, 1), alive.moved(0, -1), alive)
            sums = (full_add(one.moved(1, 0), one, one.moved(-1, 0)) for one in (ones, twos))
            return self._by_count([*chain(*sums)], (1, 2, 2, 4), alive)
        block = [alive.moved(down, east) for down in (1, 0, -1) for east in (1, 0, -1)]
        return diagram(block, np.reshape([self.lives(n) for n in range(512)], [2] * 9), ORDERS)

    def any_near(self, marked: Wire) -> Wire:
        """Where a cell or one of its neighbours is marked."""
        rows = np.reshape([(self.neighbourhood | CENTRE) >> bit & 1 for bit in range(9)], (3, 3))
        return any_of(
            any_of(marked.moved(0, east) for east in (0, -1, 1) if row[east + 1]).moved(down, 0)
            for down, row in enumerate(rows, -1)
        )

    def _by_count(self, count: Wires, worth: Sequence[int], alive: Wire) -> Wire:
        """`count` is of the 3x3 block, the cell itself included, in wires of those worths."""
        verdicts = {}
        for state, wanted in enumerate(self.counts or ()):
            for bits in range(16):
                neighbours = sum(n for place, n in enumerate(worth) if bits >> place & 1) - state
                if 0 <= neighbours <= 8:
                    verdicts[16 * state + bits] = neighbours in wanted
        return formula([*count, alive], verdicts)


def next_generation(cells: Wires, count: int, next_alive: Callable[[Wire], Wire]) -> Wires:
    """A cell that does not survive goes through the states above 1, and then is empty."""
    if count == 2:
        return [next_alive(cells[0])]
    states = np.arange(count)
    state = Number.spelled(cells).within(0, count - 1)
    aging = Table((state,), np.where(states == 0, 0, np.roll(states, -1)))
    lives = next_alive(aging.wire(states == 1)) & aging.wire(states < 2)
    ones, twos, *others = aging.number().digits(len(cells))
    return [ones | lives, twos & ~lives, *others]


def blocks_within(neighbourhood: int) -> list[int]:
    """In the order of a MAP rule's bits."""
    return [block for block in range(512) if not block & ~(neighbourhood | CENTRE)]


def parse_moore(text: str) -> Moore | None:
    if text[:3].lower() == "map":
        return parse_map(text)
    if number := re.fullmatch(r"[Ww](\d{1,4})", text):
        return wolframs(int(number[1]))
    plain = text.lower().replace("_", "/")
    letter = "".join(re.findall("[hv]", plain))
    # The neighbourhood comes last, or before the number of states.
    plain = re.sub(r"[hv](?=(/[cg]?\d+)?$)", "", plain, count=1)
    match = next(filter(None, (re.fullmatch(form, plain) for form in SPELLINGS)), None)
    if match is None:
        return None
    neighbourhood = NEIGHBOURHOODS[letter]
    birth, survival = (
        blocks_of(match[half] or "", neighbourhood) for half in ("birth", "survival")
    )
    return Moore(birth, survival, neighbourhood, int(match["states"] or 2))


def parse_map(text: str) -> Moore:
    match = re.fullmatch(MAP_FORM, text)
    if match is None:
        raise ValueError("a MAP rule has 86, 22 or 6 characters of base64")
    neighbourhood = MAP_NEIGHBOURHOODS[len(match[1])]
    bits = np.unpackbits(np.frombuffer(base64.b64decode(match[1] + "=="), np.uint8))
    lives = dict(zip(blocks_within(neighbourhood), bits.tolist(), strict=True))
    birth, survival = (
        frozenset(block for block in BLOCKS if lives[block & neighbourhood | centre])
        for centre in (0, CENTRE)
    )
    rule = Moore(birth, survival, neighbourhood, int(match[2] or 2))
    # Golly reads a hexagonal MAP rule, but not the letters that might spell it.
    lettered = neighbourhood == HEXAGONAL and re.search("[omp]", rule.name)
    return replace(rule, title=rule.map_name) if lettered else rule


def wolframs(number: int) -> Moore:
    """A row's history grows downwards: cells are born by the three above them, and never die."""
    if number % 2 or number > 254:
        raise ValueError("W takes an even number up to 254: rule0 to rule255 run any on one row")
    birth = frozenset(block for block in BLOCKS if number >> (block >> 6) & 1)
    return Moore(birth, BLOCKS, title=f"W{number}")


def counting(birth: str, survival: str) -> Moore:
    return Moore(blocks_of(birth, MOORE), blocks_of(survival, MOORE))
