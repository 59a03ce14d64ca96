"""The gates for those of numpy's functions that have better ones than a table gives.

Each takes and gives exact numbers, or None where it has no gates for its operands.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gpuca.circuits.circuit import Wire
from gpuca.circuits.numbers import Number, chosen, long_division

ZERO, ONE = Number.always(0), Number.always(1)
LONGEST_SHIFT = 64


class Gates(NamedTuple):
    build: Callable[..., Number | None]
    linear: bool = False
    """Whether it only adds terms, so that a later sum can take them all at once."""
    floats: bool = False
    """Whether it is as right for floats that are whole, where it must never make a -0.0."""


def truth(wire: Wire) -> Number:
    return Number.spelled([wire])


def bitwise(sign: Callable[[Wire, Wire], Wire]) -> Gates:
    return Gates(lambda a, b: Number.spelled([sign(*pair) for pair in a.beside(b)], signed=True))


def logical(sign: Callable[[Wire, Wire], Wire]) -> Gates:
    return Gates(lambda a, b: truth(sign(a.nonzero, b.nonzero)))


def by_constant(build: Callable[[Number, int], Number | None], linear: bool = False) -> Gates:
    return Gates(lambda a, b: None if b.terms else build(a, b.constant), linear)


def power_of_two(shift: int) -> int:
    """numpy takes a negative shift as one that is too long."""
    return 1 << (shift if 0 <= shift < LONGEST_SHIFT else LONGEST_SHIFT)


def larger(a: Number, b: Number) -> Number:
    return chosen(a.reaches(b), a, b).within(max(a.least, b.least), max(a.most, b.most))


def smaller(a: Number, b: Number) -> Number:
    return chosen(a.reaches(b), b, a).within(min(a.least, b.least), min(a.most, b.most))


def division(place: int, by_whole: Callable[[Number, int], Number]) -> Gates:
    """The quotient or the remainder. numpy makes both 0 where the divisor is."""

    def build(a: Number, b: Number) -> Number | None:
        if not b.terms:
            return by_whole(a, b.constant)
        if min(a.least, b.least) < 0:
            return None
        return chosen(b.nonzero, long_division(a, larger(b, ONE))[place], ZERO)

    return Gates(build)


def power(a: Number, exponent: int) -> Number | None:
    if exponent == 2:
        return (a * a).within(0, max(a.least**2, a.most**2))
    return {0: ONE, 1: a}.get(exponent)


def product(a: Number, b: Number) -> Number:
    return a * b


SAME = Gates(lambda a: a, linear=True, floats=True)
WHERE = Gates(lambda mask, a, b: chosen(mask.nonzero, a, b), floats=True)
SCALING = Gates(product, linear=True)
"""Multiplying, if one side is a constant."""

GATES: dict[Any, Gates] = {
    np.add: Gates(operator.add, linear=True, floats=True),
    np.subtract: Gates(operator.sub, linear=True, floats=True),
    np.negative: Gates(operator.neg, linear=True),
    np.positive: SAME,
    np.multiply: Gates(product),
    np.square: Gates(lambda a: power(a, 2), floats=True),
    np.power: by_constant(power),
    np.sign: Gates(lambda a: truth(a.reaches(ONE)) - truth(~a.reaches(ZERO)), floats=True),
    np.floor_divide: division(0, operator.floordiv),
    np.remainder: division(1, operator.mod),
    np.left_shift: by_constant(lambda a, n: a * Number.always(power_of_two(n)), linear=True),
    np.right_shift: by_constant(lambda a, n: a // power_of_two(n)),
    np.bitwise_and: bitwise(operator.and_),
    np.bitwise_or: bitwise(operator.or_),
    np.bitwise_xor: bitwise(operator.xor),
    np.invert: Gates(lambda a: -a - ONE),
    np.logical_and: logical(operator.and_),
    np.logical_or: logical(operator.or_),
    np.logical_xor: logical(operator.xor),
    np.logical_not: Gates(lambda a: truth(~a.nonzero)),
    np.equal: Gates(lambda a, b: truth(a.equals(b))),
    np.not_equal: Gates(lambda a, b: truth(~a.equals(b))),
    np.greater_equal: Gates(lambda a, b: truth(a.reaches(b))),
    np.less_equal: Gates(lambda a, b: truth(b.reaches(a))),
    np.greater: Gates(lambda a, b: truth(~b.reaches(a))),
    np.less: Gates(lambda a, b: truth(~a.reaches(b))),
    np.maximum: Gates(larger, floats=True),
    np.minimum: Gates(smaller, floats=True),
    np.absolute: Gates(lambda a: larger(a, -a).within(0, max(a.most, -a.least)), floats=True),
}
