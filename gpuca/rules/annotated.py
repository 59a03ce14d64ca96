"""History, Super and Investigator: a rule of two states, with more states laid over it.

The first two keep track of where cells have been, and the third adds fixtures that act on them.
"""

import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from gpuca.circuits.circuit import ALL, NONE, Wire, Wires, any_of, choose
from gpuca.circuits.numbers import Number
from gpuca.circuits.tables import Table
from gpuca.rules.kernel import Kernel
from gpuca.rules.moore import MAP_FORM, Moore, parse_moore
from gpuca.rules.rule import Background, Plain, Rule
from gpuca.rules.traced_kernel import traced_kernel
from gpuca.tracing.wiring import Wiring

WALL = 6
"""In History and Super, a cell that never changes and kills its neighbours."""


@dataclass(frozen=True)
class Annotated(Rule):
    base: Moore

    family = "annotated"
    legend: ClassVar[tuple[tuple[str, str], ...]]
    """The name and the colour of each state."""

    def __post_init__(self) -> None:
        if self.base.state_count > 2 or self.base.name.startswith("W"):
            raise ValueError(f"{self.suffix} cannot go on a Generations rule or a Wolfram one")
        if self.base.background is Background.FLASHING:
            raise ValueError(f"with B0, {self.suffix} needs survival on a full neighbourhood")

    @property
    def suffix(self) -> str:
        return type(self).__name__

    @cached_property
    def running(self) -> Moore:
        """What the live cells follow. Under B0 they are those that differ from the background."""
        return self.base.inverse if self.base.background is Background.ALIVE else self.base

    @property
    def name(self) -> str:
        return ("Life" if self.base.is_conways else self.base.name) + self.suffix

    @property
    def states(self) -> tuple[int, ...]:
        return tuple(range(len(self.legend)))

    @property
    def isotropic(self) -> bool:
        return self.base.isotropic

    @property
    def plain(self) -> Plain:
        return Plain(self.base, tuple(state % 2 for state in self.states))

    @property
    def state_names(self) -> dict[int, str]:
        return {state: name for state, (name, _) in enumerate(self.legend) if state}

    @property
    def colours(self) -> dict[int, str]:
        return {state: colour for state, (_, colour) in enumerate(self.legend)}

    @cached_property
    def kernel(self) -> Kernel:
        return traced_kernel(self.update)

    @cached_property
    def update(self) -> Wiring:
        count = len(self.states)
        return Wiring.of(count, lambda planes: self.next_cells(Cells(planes, count, self.running)))

    @abstractmethod
    def next_cells(self, cells: "Cells") -> Wires: ...


class Cells:
    """The questions that these rules ask of a cell's state, and of its neighbours'."""

    def __init__(self, planes: Wires, count: int, rule: Moore) -> None:
        self.planes, self._rule = planes, rule
        self._table = Table((Number.spelled(planes).within(0, count - 1),), np.arange(count))

    def among(self, *states: int) -> Wire:
        return self._table.wire(np.isin(self._table.values, states))

    def near(self, *states: int) -> Wire:
        return self._rule.any_near(self.among(*states))

    def changed(self, changes: dict[int, int]) -> Wires:
        """States that are not listed stay."""
        return [
            plane ^ self.among(*(old for old, new in changes.items() if (old ^ new) >> place & 1))
            for place, plane in enumerate(self.planes)
        ]

    def all_in(self, state: int) -> Wires:
        return [ALL if state >> place & 1 else NONE for place in range(len(self.planes))]


def either(mask: Wire, where_set: Wires, where_clear: Wires) -> Wires:
    return [choose(mask, *pair) for pair in zip(where_set, where_clear, strict=True)]


class History(Annotated):
    """The odd states are alive."""

    legend = (
        ("empty", "000000"),
        ("alive", "46e646"),
        ("trace", "1c2a80"),
        ("marked on", "e8f0ff"),
        ("marked off", "e03030"),
        ("start", "ffe030"),
        ("boundary", "707070"),
    )

    @cached_property
    def kernel(self) -> Kernel:
        """Life's own stage is faster than a traced one, for the rules that it can run."""
        if not self.running.counts:
            return super().kernel
        return self.running.counting_kernel({"STATES": "states_history.glsl"}, 30)

    def next_cells(self, cells: Cells) -> Wires:
        alive = cells.planes[0]
        lives = self.running.next_alive(alive) & ~(alive & cells.near(WALL))
        return either(lives, cells.changed({0: 1, 2: 1, 4: 3}), cells.changed({1: 2, 3: 4, 5: 4}))


TRAILING, TRACELESS = (9, 11), (13, 15, 17, 19, 21, 23, 25)
"""Super's live states that a newborn cell can inherit."""


class Super(Annotated):
    """History's states, live ones in many colours, and labels."""

    legend = (
        ("empty", "000000"),
        ("on, trail 1", "46e646"),
        ("off, trail 1", "2434a8"),
        ("marked on", "ffc0e8"),
        ("marked off", "e03030"),
        ("start on", "ffe030"),
        ("boundary", "707070"),
        ("on, no-trail boundary", "ff5cb0"),
        ("off, no-trail boundary", "8030a0"),
        ("on, trail 2", "70c0ff"),
        ("off, trail 2", "405878"),
        ("on, trail 3", "40e0d0"),
        ("off, trail 3", "146060"),
        ("on, no trail 1", "ffffff"),
        ("vanishing label", "ff6048"),
        ("on, no trail 2", "fa8c78"),
        ("removable label", "c87878"),
        ("on, no trail 3", "ffa020"),
        ("cycling label 1", "e8d0a0"),
        ("on, no trail 4", "10ffff"),
        ("cycling label 2", "b8b8c0"),
        ("on, no trail 5", "b8f030"),
        ("cycling label 3", "f0b0bc"),
        ("on, no trail 6", "10ff80"),
        ("hidden label", "181420"),
        ("on, no trail 7", "ff1080"),
    )

    def next_cells(self, cells: Cells) -> Wires:
        alive, walled = cells.planes[0], cells.near(WALL)
        lives = self.running.next_alive(alive) & ~(alive & walled)
        keeps_its_kind = alive | cells.among(4, WALL, 8)
        living = either(keeps_its_kind, cells.changed({4: 3, 8: 7}), self._newborn(cells))

        dead = cells.changed(
            {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12, 14: 0} | dict.fromkeys(TRACELESS, 0)
        )
        stirring = (*range(1, len(self.states), 2), 14)
        for label, becomes, causes in (
            (16, 14, stirring),
            (18, 22, [22]),
            (20, 18, [18]),
            (22, 20, [20]),
            (24, 18, [*stirring, 18]),
        ):
            dead = either(cells.among(label) & cells.near(*causes), cells.all_in(becomes), dead)

        erased = walled & cells.among(7, 8, *range(13, len(self.states)))
        return [plane & ~erased for plane in either(lives, living, dead)]

    def _newborn(self, cells: Cells) -> Wires:
        """Its parents' state, if they agree. A 3 leaves the traceless be, and a 7 the trailing."""

        def digits_near(value: int) -> Wires:
            return [
                cells.near(*(one for one in TRAILING + TRACELESS if one >> place & 1 == value))
                for place in range(1, len(cells.planes))
            ]

        ones, zeros = digits_near(1), digits_near(0)
        plain, three, seven = cells.near(1, 5), cells.near(3), cells.near(7)
        trailing, traceless = cells.near(*TRAILING), cells.near(*TRACELESS)
        differ = plain | any_of(one & zero for one, zero in zip(ones, zeros, strict=True))
        inherits = ~differ & (trailing & ~three | traceless & ~seven)
        leaves_none = (seven | traceless) & ~(plain | three | trailing)
        mixed = either(leaves_none, cells.all_in(13), cells.all_in(1))
        return either(inherits, [ALL, *ones], mixed)


class Investigator(Annotated):
    """Only states 0 and 1 follow the rule. The others stay, or take turns in pairs."""

    legend = (
        ("empty", "000000"),
        ("alive", "46e646"),
        ("killer on", "20d8f0"),
        ("killer off", "e03030"),
        ("eternal on", "ffffff"),
        ("eternal off", "484848"),
        ("P2 killer on", "f030f0"),
        ("P2 killer off", "601878"),
        ("egg on", "fff030"),
        ("egg off", "b89010"),
        ("P2 on", "28a038"),
        ("P2 off", "105020"),
        ("P2 egg on", "ff9820"),
        ("P2 egg off", "a05010"),
        ("inverter", "3048f0"),
        ("catalyst", "c0c0c8"),
        ("catalyst killer", "808080"),
        ("on for births", "ffa8c8"),
        ("off for births", "901860"),
        ("P2 on for births", "58a8a8"),
        ("P2 off for births", "185858"),
    )

    @property
    def plain(self) -> Plain:
        return Plain(self.base, tuple(int(state == 1) for state in self.states))

    def next_cells(self, cells: Cells) -> Wires:
        on = 1, 2, 4, 6, 8, 10, 12, 15, 16
        born = self.running.next_alive(cells.among(*on, 17, 19))
        born &= cells.near(1) | ~cells.near(15, 16)
        born |= cells.near(8, 9, 12, 13, 14)
        survives = self.running.next_alive(cells.among(*on, 18, 20))
        survives &= ~cells.near(2, 3, 6, 7, 14, 16)
        turns = {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}
        ones, *others = cells.changed(turns)
        return [choose(cells.among(0, 1), choose(cells.planes[0], survives, born), ones), *others]


KINDS: dict[str, type[Annotated]] = {
    kind.__name__.lower(): kind for kind in (History, Super, Investigator)
}


def parse_annotated(text: str, spelled_out: Callable[[str], str]) -> Annotated | None:
    """`spelled_out` turns a rule's name into its notation."""
    match = re.fullmatch(f"(.+)({'|'.join(KINDS)})", text, re.IGNORECASE)
    if match is None or re.fullmatch(MAP_FORM, text):
        return None
    base = parse_moore(re.sub("(?i)^life(?=[hv]$)", "B3/S23", spelled_out(match[1])))
    return KINDS[match[2].lower()](base) if base else None
