"""Writes a circuit whose wires move across the grid as GLSL that takes a column's rows in turn.

A move along a row is a shift of the ring (shaders/cells_row.glsl). A move across rows is a delay:
the wire is kept from an earlier row. Each gate has a lag, which is how many rows behind the newest
it works. Working late keeps little but the cells and what rows share. Working early keeps only
what is on its way to another row. Which is less depends on the circuit.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gpuca.circuits.circuit import MOVE, Circuit

CONSTANTS = "NONE", "ALL"


class Use(NamedTuple):
    wire: str
    down: int = 0
    inverted: bool = False


class Gate(NamedTuple):
    sign: str
    uses: tuple[Use, ...]
    east: int = 0


def gates_of(circuit: Circuit, inputs: Iterable[str]) -> dict[str, Gate]:
    """By name, each after those that it uses. The last are the results, which have no sign."""
    gates, uses = {}, [*map(Use, (*CONSTANTS, *inputs))]
    for sign, sources, (down, east) in circuit.nodes:
        first = uses[sources[0]]
        if sign == "~":
            uses.append(first._replace(inverted=not first.inverted))
        elif sign != MOVE:
            gates[name := f"wire{len(uses)}"] = Gate(sign, tuple(uses[one] for one in sources))
            uses.append(Use(name))
        elif east:
            name = f"{first.wire}_{'east' if east > 0 else 'west'}{abs(east)}"
            gates[name] = Gate(MOVE, (Use(first.wire),), east)
            uses.append(first._replace(wire=name, down=down))
        else:
            uses.append(first._replace(down=down))
    assert isinstance(circuit.result, tuple)
    return gates | {f"result{p}": Gate("", (uses[end],)) for p, end in enumerate(circuit.result)}


class Schedule:
    """The circuit's first input is the cells, which are fed. The others can be had at any lag."""

    def __init__(
        self, circuit: Circuit, lag: int, together: Mapping[str, object], early: bool
    ) -> None:
        """Inputs that have the same value in `together` get the same lag."""
        inputs = {f"{n}{i}": (n, i) for n, width in circuit.inputs for i in range(width or 0)}
        self.gates = gates_of(circuit, inputs)
        self.results = [name for name, gate in self.gates.items() if not gate.sign]
        fed = [wire for wire, (name, _) in inputs.items() if name == circuit.inputs[0].name]

        self.lags = self._earliest(fed) if early else dict.fromkeys(fed, 0)
        self.lags |= dict.fromkeys(self.results, lag)
        for name, gate in reversed(self.gates.items()):
            for use in gate.uses:
                latest = self.lags[name] + use.down
                self.lags[use.wire] = min(latest, self.lags.get(use.wire, latest))
        self.inputs = {wire: its for wire, its in inputs.items() if wire in self.lags}
        for wire in self.inputs.keys() & together.keys():
            group = (other for other in self.inputs if together.get(other) == together[wire])
            self.lags[wire] = min(self.lags[other] for other in group)

        self.delays: Counter[str] = Counter()
        """For how many rows each wire is kept."""
        self.phases: dict[str, int] = defaultdict(int)
        """A shift needs all of a wire's words, so it is in a later loop over them."""
        for name, gate in self.gates.items():
            for use in gate.uses:
                if delay := self.delay(name, use):
                    self.delays[use.wire] = max(self.delays[use.wire], delay)
                elif use.wire in self.gates:
                    ready = self.phases[use.wire] + (gate.sign == MOVE)
                    self.phases[name] = max(self.phases[name], ready)

    def _earliest(self, fed: list[str]) -> dict[str, int]:
        """The least lags of the wires that depend on those."""
        lags: dict[str, int] = defaultdict(int)
        for name, gate in self.gates.items():
            lags[name] = max(lags[use.wire] - use.down for use in gate.uses)
        return {name: lags[name] for name in self._affected_by(fed)}

    def _affected_by(self, wires: Iterable[str]) -> set[str]:
        affected = {*wires}
        for name, gate in self.gates.items():
            if any(use.wire in affected for use in gate.uses):
                affected.add(name)
        return affected

    def shifts_any(self, wires: Iterable[str]) -> bool:
        """Whether one of them has an effect on other cells of its row."""
        return any(self.gates[name].east for name in self._affected_by(wires) & self.gates.keys())

    def delay(self, user: str, use: Use) -> int:
        return 0 if use.wire in CONSTANTS else self.lags[user] + use.down - self.lags[use.wire]


def glsl_of(schedule: Schedule, preamble: list[str]) -> str:
    """`Kept`, `nothing_kept` and `next_row`. The preamble declares each input as `Bits`."""
    gates, phases = schedule.gates, schedule.phases
    kept = [f"{wire}_{row + 1}" for wire, rows in schedule.delays.items() for row in range(rows)]
    whole = {*schedule.inputs, *schedule.results, *schedule.delays} | {
        use.wire
        for name, gate in gates.items()
        for use in gate.uses
        if gate.sign == MOVE or phases[use.wire] != phases[name]
    } - {*CONSTANTS}

    def word(user: str, use: Use, index: str = "i") -> str:
        wire = "~" * use.inverted + use.wire
        if delay := schedule.delay(user, use):
            return "~" * use.inverted + f"kept.{use.wire}_{delay}.word[{index}]"
        return f"{wire}.word[{index}]" if use.wire in whole else wire

    def statement(name: str) -> str:
        sign, uses, east = gates[name]
        *first, last = (word(name, use) for use in uses)
        value = " ".join([*first, sign, last]).strip()
        if east > 0:
            value = f"western({word(name, uses[0], '(i + RING - 1) % RING')}, {last}, {east})"
        elif east < 0:
            value = f"eastern({last}, {word(name, uses[0], '(i + 1) % RING')}, {-east})"
        return f"    {name}.word[i] = {value};" if name in whole else f"    Word {name} = {value};"

    body = [*preamble, f"Bits {', '.join(name for name in gates if name in whole)};"]
    for phase in range(1 + max(phases[name] for name in gates)):
        statements = (statement(name) for name in gates if phases[name] == phase)
        body += ["for (int i = 0; i < RING; i++) {", *statements, "}"]
    for wire, rows in schedule.delays.items():
        line = [wire, *(f"kept.{wire}_{row + 1}" for row in range(rows))]
        body += [f"{line[row + 1]} = {line[row]};" for row in reversed(range(rows))]
    body += [f"fed.plane[{p}] = {name};" for p, name in enumerate(schedule.results)]

    kept = kept or ["nothing"]
    lines = [
        f"struct Kept {{ Bits {', '.join(kept)}; }};",
        f"Kept nothing_kept(Bits none) {{ return Kept({', '.join(['none'] * len(kept))}); }}",
        "Row next_row(inout Kept kept, Row fed, int y, int step, uvec2 key) {",
        *(f"    {line}" for line in (*body, "return fed;")),
        "}\n",
    ]
    return "\n".join(lines)
