"""Shows that a wire is never set, by working out its binary decision diagram.

A diagram can grow without bound. So a part that gets too large is replaced by a new input, which
can be anything. That may lose a proof, and never gives a false one.
"""

from itertools import count

from gpuca.circuits.circuit import ALL, MOVE, NONE, OPERATIONS, STILL, Offset, Wire

GATE_STEPS, ALL_STEPS = 4000, 2_000_000
"""The most for one gate, and for one order of the inputs, which takes a few seconds."""
NO_INPUT = 1 << 60

Seen = tuple[Wire, Offset]
"""A wire, as a cell sees it from that far away."""


class TooLarge(Exception):
    pass


class Diagrams:
    """Each is a number. 0 and 1 are the constants, and any other splits on an input."""

    def __init__(self) -> None:
        self._splits = [(NO_INPUT, 0, 0), (NO_INPUT, 1, 1)]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._inputs = count(0, -1)
        self.steps = 0

    def new_input(self) -> int:
        return self._split(next(self._inputs), 0, 1)

    def _split(self, on: int, low: int, high: int) -> int:
        if low == high:
            return low
        if (on, low, high) not in self._numbers:
            self._numbers[on, low, high] = len(self._splits)
            self._splits.append((on, low, high))
        return self._numbers[on, low, high]

    def gate(self, sign: str, first: int, second: int) -> tuple[int, int]:
        """Its diagram, and how many steps that took."""
        done: dict[tuple[int, int], int] = {}

        def of(a: int, b: int) -> int:
            if a < 2 and b < 2:
                return int(OPERATIONS[sign](a, b))
            if (a, b) not in done:
                if len(done) >= GATE_STEPS:
                    raise TooLarge
                self.steps += 1
                done[a, b], on = 0, min(self._splits[a][0], self._splits[b][0])
                halves = (
                    self._splits[n][1:] if self._splits[n][0] == on else (n, n) for n in (a, b)
                )
                done[a, b] = self._split(on, *map(of, *halves))
            return done[a, b]

        return of(first, second), len(done)


def is_never_set(end: Wire) -> bool:
    """It tries two orders of the inputs: as they are met, and with digits of one worth together."""
    wires = seen_behind(end)
    inputs = [seen for seen in wires if not seen[0].sign and seen[0] not in (NONE, ALL)]
    by_worth = sorted(inputs, key=lambda seen: seen[0].serial)
    return any(is_proved(wires, order) for order in (inputs, by_worth))


def seen_behind(end: Wire) -> dict[Seen, list[Seen]]:
    """Each with its sources, and after them."""
    found: dict[Seen, list[Seen]] = {}
    waiting: list[Seen] = [(end, STILL)]
    while waiting:
        wire, (down, east) = seen = waiting.pop()
        offset = down + wire.offset[0], east + wire.offset[1]
        sources = [(source, offset) for source in wire.sources]
        if missing := [source for source in sources if source not in found]:
            waiting += [seen, *missing]
        else:
            found.setdefault(seen, sources)
    return found


def is_proved(wires: dict[Seen, list[Seen]], inputs: list[Seen]) -> bool:
    """For the last of the wires."""
    diagrams = Diagrams()
    found = {(NONE, STILL): (0, 0), (ALL, STILL): (1, 0)}
    found |= {seen: (diagrams.new_input(), 1) for seen in inputs}

    def diagram_of(sign: str, sources: list[Seen]) -> tuple[int, int]:
        if sign == "~":
            return diagram_of("^", [*sources, (ALL, STILL)])
        while sign != MOVE:
            try:
                return diagrams.gate(sign, *(found[source][0] for source in sources))
            except (TooLarge, RecursionError):
                found[max(sources, key=lambda source: found[source][1])] = diagrams.new_input(), 1
        return found[sources[0]]

    for seen, sources in wires.items():
        if diagrams.steps > ALL_STEPS:
            return False
        if sources:
            found[seen] = diagram_of(seen[0].sign, sources)
    return found[next(reversed(wires))][0] == 0
