"""A whole number for each cell, and arithmetic on it in gates. Nothing here overflows."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from gpuca.circuits.circuit import (
    ALL,
    NONE,
    Wire,
    Wires,
    all_of,
    at_least,
    choose,
    full_add,
    majority,
)

Term = tuple[Wire, int]
"""A wire, and what it adds where it is set."""


def in_order(terms: Iterable[Term]) -> tuple[Term, ...]:
    """A set's order would go by addresses, and a function must give the same circuit each time."""
    return tuple(sorted(terms, key=lambda term: term[0].serial))


@dataclass(frozen=True)
class Number:
    """A constant and some terms. They are added up all at once, when digits are wanted."""

    constant: int
    terms: tuple[Term, ...]
    """Each adds something above 0, so the constant is the floor."""
    least: int
    most: int

    @classmethod
    def sum(cls, terms: Iterable[Term], constant: int = 0) -> "Number":
        weights: Counter[Wire] = Counter()
        for wire, weight in terms:
            if wire is ALL or wire.unmoved.sign == "~":
                wire, weight, constant = ~wire, -weight, constant + weight
            weights[wire] += weight
        del weights[NONE]
        constant += sum(weight for weight in weights.values() if weight < 0)
        rising = in_order((w if n > 0 else ~w, abs(n)) for w, n in weights.items() if n)
        return cls(constant, rising, constant, constant + sum(weight for _, weight in rising))

    @classmethod
    def always(cls, value: int) -> "Number":
        return cls(value, (), value, value)

    @classmethod
    def spelled(cls, digits: Wires, signed: bool = False) -> "Number":
        """From binary digits, which are in two's complement if they are `signed`."""
        negative = len(digits) - 1 if signed else None
        return cls.sum((d, (-1 if p == negative else 1) << p) for p, d in enumerate(digits))

    def within(self, least: int, most: int) -> "Number":
        """The same, where it is known to keep to that range."""
        least, most = max(least, self.least), min(most, self.most)
        return Number.always(least) if least >= most else replace(self, least=least, most=most)

    @cached_property
    def step(self) -> int:
        return math.gcd(*(weight for _, weight in self.terms)) or 1

    @cached_property
    def index(self) -> Wires:
        """The digits of how many steps it is above its constant."""
        return added([(wire, weight // self.step) for wire, weight in self.terms], self.index_width)

    @property
    def index_width(self) -> int:
        return ((self.most - self.constant) // self.step).bit_length()

    @property
    def values(self) -> range:
        """All that it can be, and perhaps more."""
        return range(
            self.least + (self.constant - self.least) % self.step, self.most + 1, self.step
        )

    @property
    def width(self) -> int:
        return max(self.most, ~self.least, 0).bit_length() + (self.least < 0)

    def digits(self, count: int) -> Wires:
        """The lowest ones, in two's complement."""
        terms = [(digit, self.step << place) for place, digit in enumerate(self.index)]
        own = added([*terms, (ALL, self.constant % (1 << self.width))], self.width)
        return [*own, *[own[-1] if self.least < 0 else NONE] * count][:count]

    def moved(self, down: int, east: int) -> "Number":
        return replace(self, terms=in_order((w.moved(down, east), n) for w, n in self.terms))

    def __add__(self, other: "Number") -> "Number":
        total = Number.sum([*self.terms, *other.terms], self.constant + other.constant)
        return total.within(self.least + other.least, self.most + other.most)

    def __sub__(self, other: "Number") -> "Number":
        return self + -other

    def __neg__(self) -> "Number":
        return self * Number.always(-1)

    def __mul__(self, other: "Number") -> "Number":
        ends = [a * b for a in (self.least, self.most) for b in (other.least, other.most)]
        factors = ((self, other), (other, self))
        ours, theirs = (
            [(ALL, one.constant), *(one.added_up() if by.terms else one).terms]
            for one, by in factors
        )
        product = Number.sum((a & b, m * n) for a, m in ours for b, n in theirs)
        return product.within(min(ends), max(ends))

    def added_up(self) -> "Number":
        """The same, with a term for each digit."""
        terms = ((digit, self.step << place) for place, digit in enumerate(self.index))
        return Number.sum(terms, self.constant).within(self.least, self.most)

    def __floordiv__(self, divisor: int) -> "Number":
        if divisor <= 0:
            return -self // -divisor if divisor else Number.always(0)
        whole, rest = divmod(self.constant, divisor)
        quotient, _ = long_division(
            self - Number.always(self.constant - rest), Number.always(divisor)
        )
        return (quotient + Number.always(whole)).within(self.least // divisor, self.most // divisor)

    def __mod__(self, divisor: int) -> "Number":
        if divisor <= 0:
            return -(-self % -divisor) if divisor else Number.always(0)
        if (whole := self.least // divisor) == self.most // divisor:
            return self - Number.always(whole * divisor)
        alike = Number.sum(((w, n % divisor) for w, n in self.terms), self.constant % divisor)
        smaller = self if 0 <= self.least <= self.most <= alike.most else alike
        return long_division(smaller, Number.always(divisor))[1]

    def reaches(self, other: "Number") -> Wire:
        """Where it is at least as large."""
        if self.least >= other.most or self.most < other.least:
            return ALL if self.least >= other.most else NONE
        if not other.terms:
            return at_least(self.index, -((self.constant - other.constant) // self.step))
        if not self.terms:
            return ~other.reaches(self + Number.always(1))
        reached, (*pairs, (sign, other_sign)) = ALL, self.beside(other)
        for ours, theirs in pairs:
            reached = majority(ours, ~theirs, reached)
        return majority(~sign, other_sign, reached)

    def equals(self, other: "Number") -> Wire:
        if self.least > other.most or self.most < other.least:
            return NONE
        return all_of(~(ours ^ theirs) for ours, theirs in self.beside(other))

    def beside(self, other: "Number") -> list[tuple[Wire, Wire]]:
        """The digits of both, in pairs. The last are their signs."""
        count = max(self.width, other.width) + 1
        return list(zip(self.digits(count), other.digits(count), strict=True))

    @property
    def nonzero(self) -> Wire:
        return ~self.equals(Number.always(0))


def chosen(mask: Wire, where_set: Number, where_clear: Number) -> Number:
    if mask in (ALL, NONE):
        return where_set if mask is ALL else where_clear
    digits = [a if a is b else choose(mask, a, b) for a, b in where_set.beside(where_clear)]
    least, most = min(where_set.least, where_clear.least), max(where_set.most, where_clear.most)
    return Number.spelled(digits, signed=True).within(least, most)


def long_division(number: Number, by: Number) -> tuple[Number, Number]:
    """The quotient and the remainder, where the number is at least 0 and the divisor at least 1."""
    digits = number.digits(number.width)
    if not by.terms and by.constant.bit_count() == 1:
        place = by.width - 1
        return Number.spelled(digits[place:]), Number.spelled(digits[:place])
    quotient, rest = deque[Wire](), Number.always(0)
    for digit in reversed(digits):
        rest = rest + rest + Number.spelled([digit])
        quotient.appendleft(rest.reaches(by))
        kept = chosen(quotient[0], rest - by.added_up(), rest).digits(by.width)
        rest = Number.spelled(kept).within(0, min(rest.most, by.most - 1))
    return Number.spelled(quotient).within(number.least // by.most, number.most // by.least), rest


def added(terms: list[Term], width: int) -> Wires:
    """The lowest digits of a sum. Each row's terms go first, so rows that are alike share them."""
    rows = defaultdict(list)
    for wire, weight in sorted(terms, key=order_in_row):
        rows[wire.offset[0]].append((wire, weight))
    if len(rows) > 1:
        terms = []
        for row in rows.values():
            step = math.gcd(*(weight for _, weight in row)) or 1
            row = [(wire, weight // step) for wire, weight in row]
            digits = added_in_columns(row, sum(weight for _, weight in row).bit_length())
            terms += [(digit, step << place) for place, digit in enumerate(digits)]
        return added_in_columns(terms, width)
    return added_in_columns(next(iter(rows.values()), []), width)


def order_in_row(term: Term) -> tuple[int, ...]:
    """From the outside in, so a row with no middle cell shares gates with a full one."""
    wire, (down, east) = term[0], term[0].offset
    return wire is ALL, -abs(east), east, wire.unmoved.serial, down


def added_in_columns(terms: list[Term], width: int) -> Wires:
    digits: list[Wire] = []
    carries: deque[Wire] = deque()
    for place in range(width):
        column = deque(wire for wire, weight in terms if weight >> place & 1) + carries
        column, carries = deque(wire for wire in column if wire is not NONE), deque()
        while len(column) > 1:
            ones, twos = full_add(*(column.popleft() if column else NONE for _ in range(3)))
            column.append(ones)
            carries.append(twos)
        digits.append(column[0] if column else NONE)
    return digits
