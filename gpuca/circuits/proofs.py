"""Shows that a wire is never set, by working out its binary decision diagram.

A diagram can grow without bound. So a part that gets too large is replaced by a new input, which
can be anything. That may lose a proof, and never gives a false one.
"""

from itertools import count

from gpuca.circuits.circuit import ALL, NONE, OPERATIONS, STILL, Offset, Wire

MOST_STEPS = 1000
"""For one gate."""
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
                if len(done) >= MOST_STEPS:
                    raise TooLarge
                done[a, b], on = 0, min(self._splits[a][0], self._splits[b][0])
                halves = (
                    self._splits[n][1:] if self._splits[n][0] == on else (n, n) for n in (a, b)
                )
                done[a, b] = self._split(on, *map(of, *halves))
            return done[a, b]

        return of(first, second), len(done)


def is_never_set(end: Wire) -> bool:
    diagrams = Diagrams()
    found: dict[Seen, tuple[int, int]] = {(NONE, STILL): (0, 0), (ALL, STILL): (1, 0)}

    def diagram_of(wire: Wire, sources: list[Seen]) -> tuple[int, int]:
        if wire.sign not in OPERATIONS:
            return found[sources[0]] if sources else (diagrams.new_input(), 1)
        sign, sources = (
            ("^", [*sources, (ALL, STILL)]) if wire.sign == "~" else (wire.sign, sources)
        )
        while True:
            try:
                return diagrams.gate(sign, *(found[source][0] for source in sources))
            except (TooLarge, RecursionError):
                found[max(sources, key=lambda source: found[source][1])] = diagrams.new_input(), 1

    waiting: list[Seen] = [(end, STILL)]
    while waiting:
        wire, (down, east) = seen = waiting.pop()
        offset = down + wire.offset[0], east + wire.offset[1]
        sources = [(source, offset) for source in wire.sources]
        if missing := [source for source in sources if source not in found]:
            waiting += [seen, *missing]
        elif seen not in found:
            found[seen] = diagram_of(wire, sources)
    return found[end, STILL][0] == 0
