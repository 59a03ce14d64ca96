"""Writes a circuit whose wires move across the grid as GLSL that takes a column's rows in turn.

A move along a row is a shift of the ring (shaders/cells_row.glsl). A move across rows is a delay:
the wire is kept from an earlier row. Each gate has a lag, which is how many rows behind the newest
it works. It is as large as can be, so that little but the cells and what rows share is kept.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gpuca.circuits.circuit import MOVE, Circuit

CONSTANTS = "NONE", "ALL"


class Use(NamedTuple):
    wire: str
    down: int = 0


class Gate(NamedTuple):
    sign: str
    uses: tuple[Use, ...]
    east: int = 0


class Schedule:
    """The circuit's first input is the cells, which are fed. The others can be had at any lag."""

    def __init__(self, circuit: Circuit, lag: int, together: Mapping[str, object]) -> None:
        """Inputs that have the same value in `together` get the same lag."""
        self.inputs = {f"{n}{i}": (n, i) for n, width in circuit.inputs for i in range(width or 0)}
        self.gates: dict[str, Gate] = {}
        uses = [*map(Use, (*CONSTANTS, *self.inputs))]
        for sign, sources, (down, east) in circuit.nodes:
            name = f"wire{len(uses)}"
            if sign != MOVE:
                self.gates[name] = Gate(sign, tuple(uses[source] for source in sources))
            elif east:
                name = f"{uses[sources[0]].wire}_{'east' if east > 0 else 'west'}{abs(east)}"
                self.gates[name] = Gate(MOVE, (uses[sources[0]],), east)
            else:
                name = uses[sources[0]].wire
            uses.append(Use(name, down))
        assert isinstance(circuit.result, tuple)
        results = {f"result{p}": Gate("", (uses[end],)) for p, end in enumerate(circuit.result)}
        self.gates |= results
        self.results = [*results]

        self.lags = dict.fromkeys(results, lag)
        for name, gate in reversed(self.gates.items()):
            for wire, down in gate.uses:
                latest = self.lags[name] + down
                self.lags[wire] = min(latest, self.lags.get(wire, latest))
        self.inputs = {wire: its for wire, its in self.inputs.items() if wire in self.lags}
        for wire, (name, _) in self.inputs.items():
            group = [w for w in self.inputs if together.get(w, w) == together.get(wire, wire)]
            fed = name == circuit.inputs[0].name
            self.lags[wire] = 0 if fed else min(self.lags[one] for one in group)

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

    def shifts_any(self, wires: Iterable[str]) -> bool:
        """Whether one of them has an effect on other cells of its row."""
        affected = {*wires}
        for name, gate in self.gates.items():
            if any(use.wire in affected for use in gate.uses):
                affected.add(name)
        return any(gate.east for name, gate in self.gates.items() if name in affected)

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
        if delay := schedule.delay(user, use):
            return f"kept.{use.wire}_{delay}.word[{index}]"
        return f"{use.wire}.word[{index}]" if use.wire in whole else use.wire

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
