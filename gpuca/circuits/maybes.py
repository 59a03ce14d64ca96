"""What a circuit may give when some of its inputs are not known."""

from dataclasses import dataclass

from gpuca.circuits.circuit import ALL, NONE, Wire


@dataclass(frozen=True)
class Maybe:
    """A circuit runs on these as on wires."""

    surely: Wire
    possibly: Wire

    def moved(self, down: int, east: int) -> "Maybe":
        return Maybe(self.surely.moved(down, east), self.possibly.moved(down, east))

    def __invert__(self) -> "Maybe":
        return Maybe(~self.possibly, ~self.surely)

    def __and__(self, other: "Maybe") -> "Maybe":
        return Maybe(self.surely & other.surely, self.possibly & other.possibly)

    def __or__(self, other: "Maybe") -> "Maybe":
        return Maybe(self.surely | other.surely, self.possibly | other.possibly)

    def __xor__(self, other: "Maybe") -> "Maybe":
        if self.surely is self.possibly and other.surely is other.possibly:
            return known(self.surely ^ other.surely)
        return self & ~other | ~self & other


UNKNOWN = Maybe(NONE, ALL)


def known(wire: Wire) -> Maybe:
    return Maybe(wire, wire)
