"""A boolean circuit, as a value.

Write a function with `&`, `|`, `^` and `~`, and `Circuit.of` records what it does:

    majority = Circuit.of(lambda a, b, c: a & b | c & (a ^ b))
    majority.gates                       # 4
    majority(*np.eye(3, dtype=bool))     # it runs on arrays, a bit at a time

A wire can also be `moved` across the grid, which lets a cell see its neighbours.
"""

import inspect
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import count
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

MOVE, STILL = "move", (0, 0)
Offset = tuple[int, int]
"""Rows down and cells east, as `np.roll` counts them."""

OPERATIONS: dict[str, Callable[..., Any]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "~": operator.invert,
}


@dataclass(frozen=True, eq=False, repr=False)
class Wire:
    """A bit for each cell, in a circuit that is being recorded. Constants fold away at once."""

    sign: str = ""
    sources: tuple["Wire", ...] = ()
    offset: Offset = STILL
    serial: int = field(default_factory=count().__next__)

    @property
    def unmoved(self) -> "Wire":
        return self.sources[0] if self.sign == MOVE else self

    def moved(self, down: int, east: int) -> "Wire":
        offset = self.offset[0] + down, self.offset[1] + east
        if self in (NONE, ALL) or offset == STILL:
            return self.unmoved
        return gate(MOVE, self.unmoved, offset=offset)

    def __invert__(self) -> "Wire":
        if self in (NONE, ALL):
            return ALL if self is NONE else NONE
        if self.sign == MOVE:
            return (~self.unmoved).moved(*self.offset)
        return self.sources[0] if self.sign == "~" else gate("~", self)

    def __and__(self, other: "Wire") -> "Wire":
        if NONE in (self, other):
            return NONE
        return other if self in (ALL, other) else self if other is ALL else gate("&", self, other)

    def __or__(self, other: "Wire") -> "Wire":
        if ALL in (self, other):
            return ALL
        return other if self in (NONE, other) else self if other is NONE else gate("|", self, other)

    def __xor__(self, other: "Wire") -> "Wire":
        for constant, rest in (self, other), (other, self):
            if constant in (NONE, ALL):
                return rest if constant is NONE else ~rest
        return NONE if self is other else gate("^", self, other)


NONE, ALL = Wire(), Wire()
_gates: WeakValueDictionary[tuple[str, frozenset[int], Offset], Wire] = WeakValueDictionary()


def gate(sign: str, *sources: Wire, offset: Offset = STILL) -> Wire:
    """The same wire each time, so that alike gates are shared.

    A gate on wires from one row is made in that row and then moved, so that rows share it too.
    """
    if len(sources) == 2:
        (down, east), other = sources[0].offset, sources[1].offset
        shared = down, east if east == other[1] else 0
        if down == other[0] and shared != STILL:
            here = (source.moved(-down, -shared[1]) for source in sources)
            return gate(sign, *here).moved(*shared)
    key = sign, frozenset(source.serial for source in sources), offset
    return _gates.setdefault(key, Wire(sign, sources, offset))


Wires = Sequence[Wire]
"""A number for each cell, with its lowest binary digit first."""


def any_of(wires: Iterable[Wire]) -> Wire:
    return reduce(operator.or_, wires, NONE)


def all_of(wires: Iterable[Wire]) -> Wire:
    return reduce(operator.and_, wires, ALL)


def choose(mask: Wire, where_set: Wire, where_clear: Wire) -> Wire:
    return mask & where_set | ~mask & where_clear


def majority(a: Wire, b: Wire, c: Wire) -> Wire:
    """It shares `a ^ b` with the lowest digit of their sum."""
    return (a ^ b) & c | a & b


def full_add(a: Wire, b: Wire, c: Wire) -> tuple[Wire, Wire]:
    """The ones and the twos."""
    return a ^ b ^ c, majority(a, b, c)


def at_least(number: Wires, least: int) -> Wire:
    reached = ALL
    for place, digit in enumerate(number):
        reached = reached & digit if least >> place & 1 else reached | digit
    return NONE if least >> len(number) else reached


class Input(NamedTuple):
    name: str
    width: int | None
    """How many wires it is a list of. None is a single one."""


class Node(NamedTuple):
    sign: str
    sources: tuple[int, ...]
    offset: Offset = STILL


@dataclass(frozen=True)
class Circuit:
    """Its wires have numbers: NONE is 0 and ALL is 1, then come the inputs', and then the nodes'.

    No two nodes are alike, and the result depends on every one.
    """

    inputs: tuple[Input, ...]
    nodes: tuple[Node, ...]
    result: int | tuple[int, ...]

    @classmethod
    def of(cls, function: Callable[..., Wire | Wires], **widths: int) -> "Circuit":
        """Each parameter with no default gets a wire, or as many as `widths` has for its name."""
        parameters = inspect.signature(function).parameters.values()
        given = {p.name: fresh(widths.get(p.name)) for p in parameters if p.default is p.empty}
        return cls.between(given, function(*given.values()))

    @classmethod
    def between(cls, given: Mapping[str, Wire | Wires], result: Wire | Wires) -> "Circuit":
        """The gates that lead from those named wires to the result."""
        inputs = [Input(name, None if isinstance(w, Wire) else len(w)) for name, w in given.items()]
        gates = gates_behind([result] if isinstance(result, Wire) else result)
        wires = [NONE, ALL, *flattened(inputs, [*given.values()]), *gates]
        numbers = {wire: number for number, wire in enumerate(wires)}
        nodes = [
            Node(one.sign, tuple(sorted(numbers[s] for s in one.sources)), one.offset)
            for one in gates
        ]
        ends = numbers[result] if isinstance(result, Wire) else tuple(numbers[w] for w in result)
        return cls(tuple(inputs), tuple(nodes), ends)

    @cached_property
    def gates(self) -> int:
        """A `~` is not counted, as a processor folds it into the next instruction."""
        return sum(node.sign not in ("~", MOVE) for node in self.nodes)

    def __call__(self, *arguments: Any) -> Any:
        """Runs it on arrays of bools or of whole words, or on the wires of a larger circuit."""
        values = flattened(self.inputs, arguments)
        none = values[0] ^ values[0]
        values = [none, ~none, *values]
        for sign, sources, offset in self.nodes:
            operands = [values[source] for source in sources]
            values.append(
                moved(operands[0], offset) if sign == MOVE else OPERATIONS[sign](*operands)
            )
        ends = self.result
        return values[ends] if isinstance(ends, int) else [values[end] for end in ends]


def fresh(width: int | None) -> Any:
    """New inputs: a list of wires, or with no width a single one."""
    return Wire() if width is None else [Wire() for _ in range(width)]


def moved(bits: Any, offset: Offset) -> Any:
    """An array (height, width) is a torus."""
    return np.roll(bits, offset, (0, 1)) if isinstance(bits, np.ndarray) else bits.moved(*offset)


def flattened(inputs: Sequence[Input], arguments: Sequence[Any]) -> list[Any]:
    wires = []
    for (name, width), argument in zip(inputs, arguments, strict=True):
        if width is not None and len(argument) != width:
            raise ValueError(f"{name} has {width} wires, and not {len(argument)}")
        wires += [argument] if width is None else list(argument)
    return wires


def gates_behind(ends: Wires) -> list[Wire]:
    """In the order in which they were made, so each comes after its sources."""
    found, waiting = set(), list(ends)
    while waiting:
        if (wire := waiting.pop()).sign and wire not in found:
            found.add(wire)
            waiting += wire.sources
    return sorted(found, key=lambda wire: wire.serial)


def inputs_behind(ends: Wires) -> set[Wire]:
    sources = {source for one in gates_behind(ends) for source in one.sources}
    return {wire for wire in sources.union(ends) - {NONE, ALL} if not wire.sign}


def reach_of(ends: Wires) -> Offset:
    """How many rows and how many columns away an input can have an effect on them."""
    home = 0, 0, 0, 0
    furthest: dict[Wire, Sequence[int]] = {}  # that an input has moved: down, up, east and west
    for one in gates_behind(ends):
        (down, east), behind = one.offset, (furthest.get(source, home) for source in one.sources)
        ways = zip((down, -down, east, -east), *behind, strict=True)
        furthest[one] = [step + max(earlier) for step, *earlier in ways]
    boxes = [home, *(furthest.get(end, home) for end in ends)]
    return max(max(box[:2]) for box in boxes), max(max(box[2:]) for box in boxes)
