"""Larger than Life and HROT: rules on the count of a wide neighbourhood."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpuca.circuits.circuit import ALL, NONE, Wire, Wires, choose
from gpuca.rules.kernel import Kernel, decay_defines
from gpuca.rules.larger_kernels import small_circuit, wide_kernel, wiring_for
from gpuca.rules.neighbourhoods import Neighbourhood
from gpuca.rules.rule import Background, Rule
from gpuca.tracing.wiring import Wiring

Spans = tuple[tuple[int, int], ...]

MAX_SPANS = 256

FORM = (
    r"r(?P<range>\d{1,4}),c(?P<states>\d{1,4})(?:,m(?P<middle>[01]))?"
    r",s(?P<survival>[\d.,-]*),b(?P<birth>[\d.,-]*?)(?:,n(?P<shape>.+))?"
)
LIFELIB = r"(?:g(?P<states>\d{1,4}))?r(?P<range>\d{1,4})b"
LIFELIB_SPANS = LIFELIB + r"(?P<birth>\d+t\d+)s(?P<survival>\d+t\d+)"
LIFELIB_BITS = LIFELIB + r"(?P<birth>[\da-f]+)s(?P<survival>[\da-f]+)(?P<alone>z?)"


@dataclass(frozen=True)
class LargerThanLife(Rule):
    neighbourhood: Neighbourhood
    birth: Spans
    survival: Spans
    """Each span is a least and a greatest count."""
    counts_middle: bool = False
    state_count: int = 2

    family = "larger"

    def __post_init__(self) -> None:
        decay_defines(self.state_count)
        if len(self.neighbourhood.state_weights) not in (0, self.state_count):
            raise ValueError(f"it needs a weight for each of its {self.state_count} states")
        if len(self.birth + self.survival) > MAX_SPANS:
            raise ValueError(f"a rule can list at most {MAX_SPANS} counts and ranges")
        highest = self.neighbourhood.extremes[1] + 1 - self.neighbourhood.uncounted
        if any(not least <= most <= highest for least, most in self.birth + self.survival):
            raise ValueError(f"a range of counts must rise, and end by {highest}")

    @property
    def name(self) -> str:
        reach, shape = self.neighbourhood.range, self.neighbourhood.name
        if len(self.birth) == len(self.survival) == 1:
            return "R{},C{},M{:d},S{}..{},B{}..{},{}".format(
                reach, self.state_count * (self.state_count > 2), self.counts_middle,
                *self.survival[0], *self.birth[0], shape,
            )  # fmt: skip
        survival, birth = (
            ",".join(str(least) if least == most else f"{least}-{most}" for least, most in spans)
            for spans in (self.survival, self.birth)
        )
        middle, shape = ",M1" * self.counts_middle, f",{shape}" * (shape != "NM")
        return f"R{reach},C{self.state_count}{middle},S{survival},B{birth}{shape}"

    @property
    def states(self) -> tuple[int, ...]:
        return tuple(range(self.state_count))

    @property
    def reach(self) -> int:
        return self.neighbourhood.reach

    @property
    def wide(self) -> bool:
        return self._traced is None

    @property
    def checkered(self) -> bool:
        return self.neighbourhood.triangular

    @cached_property
    def isotropic(self) -> bool:
        weights = self.neighbourhood.weights
        return all(np.array_equal(weights, image) for image in (weights.T, weights[::-1]))

    @property
    def surplus(self) -> int:
        """By how much the sum of a live cell's weights is above its count."""
        weighted = self.neighbourhood.shape == "W"
        return 0 if weighted else self.neighbourhood.uncounted - self.counts_middle

    @cached_property
    def _lives_amid_its_like(self) -> tuple[bool, bool]:
        empty, full = self.neighbourhood.sum_amid(0), self.neighbourhood.sum_amid(1) - self.surplus
        return (
            any(least <= empty <= most for least, most in self.birth),
            any(least <= full <= most for least, most in self.survival),
        )

    @property
    def background(self) -> Background:
        return Background.DEAD if self.needs_bounds else Background.of(*self._lives_amid_its_like)

    @property
    def needs_bounds(self) -> bool:
        return self.state_count > 2 and self._lives_amid_its_like[0]

    @cached_property
    def kernel(self) -> Kernel:
        return self._traced or wide_kernel(self.neighbourhood, self.state_count, self._lives)

    @cached_property
    def update(self) -> Wiring | None:
        if self.neighbourhood.range > 2:
            return None
        return wiring_for(self.neighbourhood, self.state_count, self._lives)

    @cached_property
    def _traced(self) -> Kernel | None:
        if self.background is Background.FLASHING:  # a circuit's survey cannot see a flash coming
            return None
        return small_circuit(self.neighbourhood, self.state_count, self._lives)

    def _lives(self, total: Wires, alive: Wire, floor: int) -> Wire:
        """`total` is how far the sum of the weights is above `floor`."""
        survives = within(total, shifted(self.survival, self.surplus - floor))
        return choose(alive, survives, within(total, shifted(self.birth, -floor)))


def shifted(spans: Spans, more: int) -> Spans:
    return tuple((least + more, most + more) for least, most in spans)


def within(number: Wires, spans: Spans) -> Wire:
    """It splits on the highest digit first, so spans that lie close share their gates."""
    end = 1 << len(number)
    spans = tuple((least, most) for least, most in spans if least < end and most >= 0)
    if not spans or any(least <= 0 and most >= end - 1 for least, most in spans):
        return ALL if spans else NONE
    *rest, highest = number
    low, high = within(rest, spans), within(rest, shifted(spans, -end // 2))
    if ALL in (low, high):
        return ~highest | high if low is ALL else highest | low
    return low if low is high else choose(highest, high, low)


def spans_of(text: str) -> Spans:
    span = r"(\d{1,7})(?:(?:\.\.|[-t])(\d{1,7}))?"
    matches = [re.fullmatch(span, part) for part in text.split(",") if part]
    if None in matches:
        raise ValueError(f"{text} is not a list of counts and ranges")
    return tuple(sorted({(int(m[1]), int(m[2] or m[1])) for m in matches if m}))


def spans_in(bits: int) -> Spans:
    return tuple((run.start(), run.end() - 1) for run in re.finditer("1+", f"{bits:b}"[::-1]))


def parse_larger(text: str) -> LargerThanLife | None:
    if re.fullmatch(r"\d{1,7}(,\d{1,7}){4}", text):
        text = "r{0},c2,m1,s{3}-{4},b{1}-{2}".format(*text.split(","))
    forms = FORM, LIFELIB_SPANS, LIFELIB_BITS
    match = next(filter(None, (re.fullmatch(form, text.lower()) for form in forms)), None)
    if match is None:
        return None
    parts, reach = match.groupdict(), int(match["range"])
    neighbourhood = Neighbourhood.named(reach, parts.get("shape") or "M")
    if match.re.pattern == LIFELIB_BITS:  # the lowest bit is for one neighbour
        if {len(match["birth"]), len(match["survival"])} != {digits := reach * (reach + 1)}:
            raise ValueError(f"at range {reach}, b and s each take {digits} hexadecimal digits")
        birth = spans_in(2 * int(match["birth"], 16))
        survival = spans_in(2 * int(match["survival"], 16) + bool(match["alone"]))
    else:
        birth, survival = spans_of(match["birth"]), spans_of(match["survival"])
    counts_middle = parts.get("middle") == "1" or match.re.pattern == LIFELIB_SPANS
    states = max(2, int(match["states"] or 2))
    return LargerThanLife(neighbourhood, birth, survival, counts_middle, states)
