"""The table of rule families, and the well-known rules' names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from gpuca.base.arguments import suggestion
from gpuca.base.geometry import Size
from gpuca.rules.annotated import parse_annotated
from gpuca.rules.blocks import parse_blocks
from gpuca.rules.grids import Grid, parse_suffix
from gpuca.rules.larger import parse_larger
from gpuca.rules.moore import parse_moore
from gpuca.rules.rule import Rule
from gpuca.rules.wireworld import parse_wireworld

MAX_LENGTH = 2000


@dataclass(frozen=True)
class Family:
    parse: Callable[[str], Rule | None]
    """Returns None for another family's text, and raises ValueError for a faulty rule."""
    samples: tuple[str, ...]
    """`gpuca verify` runs these."""


FAMILIES = (
    Family(
        lambda text: parse_annotated(text, spelled_out),
        ("LifeHistory", "B2-a/S12History", "LifeSuper", "B2/S34HInvestigator"),
    ),
    Family(
        parse_moore,
        ("B36/S125", "B017/S1", "B2o/S2m34H", "B2-a3/S23-q", "MAPFhYBaA", "345/2/4", "23/2/37"),
    ),
    Family(
        parse_larger,
        (
            "Bosco",
            "R7,C3,S20-45,70-90,B25-40,NC",
            "R3,C0,M0,S4..9,B6..8,NN",
            "R2,C2,S4-6,B5-6,N#",
            "R1,C3,S2-4,B3-4,NL",
            "R6,C2,S20-30,38-44,B0-9,33-40,NB",
            "R5,C2,S20-45,60-70,B40-58,NL",
            "R2,C3,S150-400,B200-280,NW7536757b7536063576d573657,0b3L",
        ),
    ),
    Family(parse_wireworld, ("WireWorld",)),
    Family(parse_blocks, ("Critters",)),
)

NAMED = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Seeds": "B2/S",
    "Day & Night": "B3678/S34678",
    "Life without Death": "B3/S012345678",
    "Replicator": "B1357/S1357",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Coral": "B3/S45678",
    "Diamoeba": "B35678/S5678",
    "Morley": "B368/S245",
    "Anneal": "B4678/S35678",
    "DryLife": "B37/S23",
    "Pedestrian Life": "B38/S23",
    "LongLife": "B345/S5",
    "Serviettes": "B234/S",
    "Live Free or Die": "B2/S0",
    "Fredkin": "B1357/S02468",
    "Amoeba": "B357/S1358",
    "Assimilation": "B345/S4567",
    "Coagulations": "B378/S235678",
    "Stains": "B3678/S235678",
    "Walled Cities": "B45678/S2345",
    "Vote": "B5678/S45678",
    "Flock": "B3/S12",
    "DotLife": "B3/S023",
    "EightLife": "B3/S238",
    "HoneyLife": "B38/S238",
    "Pseudo Life": "B357/S238",
    "AntiLife": "B0123478/S01234678",
    "Just Friends": "B2-a/S12",
    "tlife": "B3/S2-i34q",
    "LeapLife": "B2n3/S23-q",
    "Snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "Salad": "B2i34c/S2-i3",
    "Hexagonal Life": "B2/S34H",
    "Brian's Brain": "/2/3",
    "Star Wars": "345/2/4",
    "Frogs": "12/34/3",
    "Caterpillars": "124567/378/4",
    "Fireworks": "2/13/21",
    "Faders": "2/2/25",
    "Banners": "2367/3457/5",
    "BelZhab": "23/23/8",
    "Bloomerang": "234/34678/24",
    "Bombers": "345/24/25",
    "Cooties": "23/2/8",
    "Lava": "12345/45678/8",
    "Lines": "012345/458/3",
    "RainZha": "2/23/8",
    "Spirals": "2/234/5",
    "Sticks": "3456/2/6",
    "Swirl": "23/34/8",
    "Transers": "345/26/5",
    "Worms": "3467/25/6",
    "Xtasy": "1456/2356/16",
    "Bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "Majority": "R4,C0,M1,S41..81,B41..81,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
    "Globe": "R8,C0,M0,S163..223,B74..252,NM",
    "Bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "Majorly": "R7,C0,M1,S113..225,B113..225,NM",
    "ModernArt": "R10,C255,M1,S2..3,B3..3,NM",
    "Factorio": "R3,C0,M0,S2..2,B3..3,N+",
    "LifeHistory": "LifeHistory",
    "LifeSuper": "LifeSuper",
    "LifeInvestigator": "LifeInvestigator",
    "WireWorld": "WireWorld",
    "Critters": "MS,D15;14;13;3;11;5;6;1;7;9;10;2;12;4;8;0",
    "Billiard Ball Machine": "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15",
    "Tron": "MS,D15;1;2;3;4;5;6;7;8;9;10;11;12;13;14;0",
}
ALIASES = {
    "Conway": "Life",
    "Conway's Life": "Life",
    "Game of Life": "Life",
    "Conway's Game of Life": "Life",
    "Day and Night": "Day & Night",
    "Move": "Morley",
    "Persian Rug": "Serviettes",
    "Flakes": "Life without Death",
    "Bugs": "Bosco",
    "Bosco's Rule": "Bosco",
    "BBM": "Billiard Ball Machine",
    "Billiard Ball": "Billiard Ball Machine",
}

ADVICE = "write one such as B3/S23, or a name from `gpuca list`"
JOINT = re.compile(r"(?<=[a-z0-9])[-_'&\N{RIGHT SINGLE QUOTATION MARK}](?=[a-z0-9])")
MISLEADING_SPACE = re.compile(r"\d\s++[\daceijknqrtwyz]", re.IGNORECASE)
"""Without the space, what follows would be more counts or Hensel's letters: B2/S345 C4."""


def bare(name: str) -> str:
    """A name without its case, its spaces, or the marks that join its words.

    Any other mark is part of it: Conway-- is not Conway.
    """
    return JOINT.sub("", "".join(name.lower().split()))


BY_NAME = {bare(name): NAMED[ALIASES.get(name, name)] for name in NAMED | ALIASES}


def spelled_out(text: str) -> str:
    return BY_NAME.get(bare(text), text)


@dataclass(frozen=True)
class RuleSpec:
    """A rule, and the grid that its suffix names, if it has one."""

    rule: Rule
    grid: Grid | None = None
    size: Size = (0, 0)


def spelled(spec: RuleSpec) -> str:
    return spec.rule.name + (spec.grid.suffix(*spec.size) if spec.grid else "")


class UnknownRule(ValueError):
    """No family has a rule of that form."""


def parse_rule(text: str) -> RuleSpec:
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise ValueError(f"rule {text!r:.60} is not supported: it must be a short text")
    name, _, suffix = text.partition(":")
    try:
        rule = rule_named(spelled_out(unspaced(name)))
    except ValueError as error:
        kind = UnknownRule if isinstance(error, UnknownRule) else ValueError
        raise kind(f"rule {text!r} is not supported: {error}") from None
    return on_grid(rule, suffix, name)


def on_grid(rule: Rule, suffix: str, name: str = "") -> RuleSpec:
    """`suffix` follows the rule's colon, and `name` is how an error spells the rule."""
    try:
        return RuleSpec(rule, *parse_suffix(unspaced(suffix))) if suffix.strip() else RuleSpec(rule)
    except ValueError as error:
        text = f"{name or rule.name}:{suffix:.60}"
        raise ValueError(f"rule {text!r} is not supported: {error}") from None


def unspaced(text: str) -> str:
    if gap := MISLEADING_SPACE.search(text):
        raise ValueError(f"put a / or a comma in {gap[0]!r}, or take the space out")
    return "".join(text.split())


@lru_cache(maxsize=256)
def rule_named(text: str) -> Rule:
    for family in FAMILIES:
        if rule := family.parse(text):
            return rule
    raise UnknownRule(suggestion(text, NAMED, otherwise=ADVICE))
