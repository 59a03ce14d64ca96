"""Two-state rules on the count of a cell's eight neighbours."""

import re
from dataclasses import dataclass
from functools import lru_cache

from gpuca.rules.formula import Formula, synthesise
from gpuca.rules.kernel import Kernel

NAMED = {
    "life": "B3/S23",
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "daynight": "B3678/S34678",
}

SPELLINGS = (
    r"b(?P<birth>[0-8]*)[/_]?s(?P<survival>[0-8]*)",
    r"s(?P<survival>[0-8]*)[/_]?b(?P<birth>[0-8]*)",
    r"(?P<survival>[0-8]*)/(?P<birth>[0-8]*)",
)


@dataclass(frozen=True)
class LifeLike:
    birth: frozenset[int]
    survival: frozenset[int]

    @classmethod
    def parse(cls, text: str) -> "LifeLike":
        plain = "".join(str(text).split()).lower()
        plain = NAMED.get(plain, plain).lower()
        match = next(filter(None, (re.fullmatch(form, plain) for form in SPELLINGS)), None)
        if match is None:
            raise ValueError(
                f"rule {text!r} is not supported: give birth and survival counts from 0 to 8, "
                f"as in B3/S23, or one of {', '.join(NAMED)}"
            )
        if "0" in match["birth"]:
            raise ValueError(f"rule {text!r} is not supported: it has B0, birth with no neighbours")
        return cls(frozenset(map(int, match["birth"])), frozenset(map(int, match["survival"])))

    @property
    def name(self) -> str:
        birth, survival = ("".join(map(str, sorted(c))) for c in (self.birth, self.survival))
        return f"B{birth}/S{survival}"

    @property
    def states(self) -> tuple[int, ...]:
        return (0, 1)

    @property
    def kernel(self) -> Kernel:
        stage = ("RULE", "life.glsl")
        if self.name == NAMED["life"]:
            return Kernel((stage, ("CIRCUIT", "conway.glsl")))
        return Kernel((stage, ("CIRCUIT", "totalistic.glsl"), ("FORMULA", formula_of(self).text)))


@lru_cache(maxsize=256)
def formula_of(rule: LifeLike) -> Formula:
    """The next state, from the binary count of the 3x3 block, the cell itself included."""
    true = false = 0
    for alive, counts in enumerate((rule.birth, rule.survival)):
        for neighbours in range(9):
            row = 1 << (16 * alive + neighbours + alive)
            if neighbours in counts:
                true |= row
            else:
                false |= row
    return synthesise(("ones", "twos", "fours", "eights", "alive"), true, false)
