"""Rules as people write them. Each must trace, mean what numpy means, and stay small."""

import functools
import itertools
import math
from dataclasses import dataclass
from enum import IntEnum
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from numpy import roll, zeros

import gpuca
from tests.tracing.support import assert_means_what_numpy_means, traced

pytestmark = pytest.mark.no_device

IDIOMS = []
EDGES = (0, 1), (1, 0), (0, -1), (-1, 0)
AROUND = [offset for offset in itertools.product((-1, 0, 1), repeat=2) if any(offset)]
RING = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]])


def idiom(states, most_gates):
    def note(function):
        IDIOMS.append(pytest.param(function, states, most_gates, id=function.__name__))
        return function

    return note


def neighbours(cells, offsets=AROUND):
    return [np.roll(cells, offset, (0, 1)) for offset in offsets]


def count(mask, offsets=AROUND):
    return sum(neighbours(mask.astype(int), offsets))


@idiom(2, 25)
def life(cells):
    n = sum(np.roll(np.roll(cells, i, 0), j, 1) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
    return (n == 3) | (cells & (n == 2))


@idiom(2, 25)
def life_by_slices(cells):
    p = np.pad(cells, 1, mode="wrap")
    n = p[:-2, :-2] + p[:-2, 1:-1] + p[:-2, 2:] + p[1:-1, :-2]
    n += p[1:-1, 2:] + p[2:, :-2] + p[2:, 1:-1] + p[2:, 2:]
    return np.logical_or(n == 3, np.logical_and(cells == 1, n == 2)).astype(int)


@idiom(2, 30)
def life_by_windows(cells):
    (height, width), padded = cells.shape, np.pad(cells, ((1, 1), (1, 1)), "wrap")
    block = np.zeros((height, width))
    for i in range(3):
        for j in range(3):
            block += padded[i : i + height, j : j + width]
    return np.where((block == 3) | ((block == 4) & (cells > 0)), 1.0, 0.0)


@idiom(2, 25)
def life_by_table(cells, birth=(3, 6), survival=frozenset({2, 3})):
    table = np.zeros((2, 9), np.uint8)
    table[0, list(birth)] = table[1, list(survival)] = 1
    return table[cells, gpuca.convolve(cells, RING)]


@idiom(3, 25)
def brians_brain(cells):
    new = zeros(cells.shape, dtype=cells.dtype)
    new[(cells == 0) & (count(cells == 1) == 2)] = 1
    new[cells == 1] = 2
    return new


@idiom(4, 30)
def wireworld(cells):
    heads = gpuca.convolve(cells == 1, RING)
    wire = np.where((heads == 1) | (heads == 2), 1, 3)
    return np.select([cells == 1, cells == 2, cells == 3], [2, 3, wire])


@idiom(8, 25)
def greenberg_hastings(cells, threshold=1):
    excited = count(cells == 1, EDGES) >= threshold
    return np.where(cells == 0, excited, (cells + 1) % 8)


class Health(IntEnum):
    WELL, ILL, IMMUNE = range(3)


@idiom(3, 60)
def epidemic(cells, rng, beta=0.2, gamma=0.1):
    risk = 1 - (1 - beta) ** count(cells == Health.ILL)
    new = cells.copy()
    new[(cells == Health.WELL) & (rng.random(size=cells.shape) < risk)] = Health.ILL
    new[(cells == Health.ILL) & (rng.uniform(size=cells.shape) < gamma)] = Health.IMMUNE
    return new


@idiom(2, 30)
def contact_process(cells, rng):
    luck, ill = rng.random(cells.shape), cells.astype(bool)
    risk = np.zeros(cells.shape)
    risk[~ill] = count(ill, EDGES)[~ill] / 4 * 0.9
    new = ill | (luck < risk)
    new[ill] = luck[ill] > 0.3
    return new


@idiom(3, 100)
def schelling(cells, rng, tolerance=0.4):
    alike = sum(other == cells for other in neighbours(cells))
    unhappy = (cells > 0) & (alike / np.maximum(count(cells > 0), 1) < tolerance)
    newcomer = rng.integers(1, 3, cells.shape)
    return np.where(unhappy, 0, np.where(cells == 0, newcomer, cells))


@idiom(2, 25)
def majority(cells):
    return np.mean(neighbours(cells, [*AROUND, (0, 0)]), axis=0) > 0.5


@idiom(4, 160)
def plurality(cells):
    return np.argmax([count(cells == party) for party in range(4)], axis=0)


@idiom(8, 240)
def median(cells):
    return np.median(neighbours(cells, [*EDGES, (0, 0)]), axis=0).astype(np.uint8)


@idiom(5, 260)
def potts(cells, rng, x, y, generation, temperature=0.8):
    near, offer = np.stack(neighbours(cells, EDGES)), rng.integers(5, size=cells.shape)
    cost = (near == cells).sum(axis=0) - (near == offer).sum(axis=0)
    taken = rng.random(cells.shape) < np.minimum(1, np.exp(-cost / temperature))
    return np.where(taken & ((x + y) % 2 == generation % 2), offer, cells)


@idiom(2, 50)
def metropolis(cells, rng, generation, beta=0.44, field=0.1):
    spins = np.where(cells, 1.0, -1.0)
    cost = 2 * spins * (sum(neighbours(spins, EDGES)) + field)
    turn = np.indices(cells.shape).sum(axis=0) % 2 == generation % 2
    spins[turn & ((cost <= 0) | (np.exp(-beta * cost) > rng.random(cells.shape)))] *= -1
    return (spins + 1) // 2


@idiom(3, 200)
def rock_paper_scissors(cells, rng):
    winner = (cells + 1) % 3
    beaten = np.count_nonzero(np.array(neighbours(cells)) == winner, axis=0)
    return np.where(beaten >= 3 + rng.integers(0, 2, cells.shape, endpoint=True), winner, cells)


@idiom(101, 760)
def hodgepodge(cells, k1=2, k2=3, g=20):
    infected, ill = count((cells > 0) & (cells < 100)), count(cells == 100)
    total = gpuca.convolve(cells, np.ones((3, 3), int))
    sicker = np.minimum(total // (infected + ill + 1) + g, 100)
    return np.select([cells == 0, cells == 100], [infected // k1 + ill // k2, 0], sicker)


@idiom(256, 220)
def rug(cells):
    return (gpuca.convolve(cells, RING) // 8 + 1).astype(np.uint8)


@idiom(256, 120)
def heat(cells):
    return (0.25 * sum(neighbours(cells.astype(float), EDGES))).astype(np.uint8)


@idiom(32, 140)
def blur(cells):
    return np.rint(gpuca.convolve(cells, np.outer([1, 2, 1], [1, 2, 1]) / 16))


@idiom(2, 260)
def bosco(cells):
    n = gpuca.convolve(cells, np.ones((11, 11)))
    return np.where(cells, (n >= 34) & (n <= 58), (n >= 34) & (n <= 45))


@idiom(2, 500)
def turing_spots(cells):
    y, x = np.ogrid[-6:7, -6:7]
    near, far = (gpuca.convolve(cells, np.hypot(x, y) <= radius) for radius in (2.3, 6))
    return near - 0.3 * (far - near) > 0


@idiom(4, 25)
def voter(cells, rng):
    return np.choose(rng.integers(4, size=cells.shape), neighbours(cells, EDGES))


@idiom(4, 60)
def voter_by_stack(cells, rng):
    whom = rng.integers(8, size=cells.shape)
    return np.take_along_axis(np.stack(neighbours(cells)), whom[None], axis=0)[0]


@idiom(4, 20)
def mutation(cells, rng):
    mutant = rng.choice([1, 2, 3], size=cells.shape, p=[0.7, 0.2, 0.1])
    return np.where(rng.binomial(1, 0.1, cells.shape), mutant, cells * rng.choice(2, cells.shape))


@idiom(2, 3400)
def prisoners_dilemma(cells, temptation=1.85):
    score = count(cells == 0, [*AROUND, (0, 0)]) * np.where(cells, temptation, 1)
    best, new = score.copy(), cells.copy()
    for theirs, strategy in zip(neighbours(score), neighbours(cells), strict=True):
        new = np.where(theirs > best, strategy, new)
        best = np.maximum(best, theirs)
    return new


@idiom(2, 5)
def falling(cells):
    falls = (cells == 1) & (roll(cells, -1, axis=0) == 0)
    return cells - falls + roll(falls, 1, axis=0)


@idiom(3, 20)
def city_traffic(cells, generation):
    kind, axis = (1, 1) if generation % 2 else (2, 0)
    moves = (cells == kind) & np.roll(cells == 0, -1, axis)
    cells[moves] = 0
    cells[np.roll(moves, 1, axis)] = kind
    return cells


@idiom(2, 15)
def turning_blocks(cells, x, y, generation):
    left, top = (x + generation) % 2 == 0, (y + generation) % 2 == 0
    corners = [top & left, top & ~left, ~top & ~left, ~top & left]
    return np.select(corners, neighbours(cells, [(-1, 0), (0, 1), (1, 0), (0, -1)]))


@idiom(2, 25)
def hexagonal_snow(cells, y):
    beside = np.where(y & 1, np.roll(cells, -1, 1), np.roll(cells, 1, 1))
    slanted = np.roll(cells + beside, 1, 0) + np.roll(cells + beside, -1, 0)
    return cells | (slanted + np.roll(cells, 1, 1) + np.roll(cells, -1, 1) == 1)


@idiom(2, 5600)
def lit_from_a_disc(cells, x, y, generation):
    return np.roll(cells, 1, 1) | (((x - 20) ** 2 + (y - 9) ** 2 < 30) & (generation % 10 == 0))


@idiom(3, 20)
def totalistic_code(cells, code=777):
    digits = [int(digit) for digit in np.base_repr(code, 3).zfill(7)[::-1]]
    return np.array(digits)[np.roll(cells, 1, -1) + cells + np.roll(cells, -1, -1)]


@idiom(2, 5)
def unpacked_bits(cells, number=110):
    bits = np.unpackbits(np.array([number], np.uint8))[::-1]
    return bits[np.roll(cells, 1, 1) << 2 | cells << 1 | np.roll(cells, -1, 1)]


SUCCESSOR = {0: 0, 1: 3, 2: 1, 3: 2}


@idiom(4, 5)
def by_dict(cells):
    return np.vectorize(SUCCESSOR.get)(np.roll(cells, 1, 0))


@np.vectorize
def fate(cell, near):
    return near % 3 if cell == 0 else math.isqrt(near) % 3


@idiom(3, 45)
def by_scalar_function(cells):
    return fate(cells, count(cells == 1))


@idiom(3, 90)
def by_shares(cells):
    ones, taken = functools.reduce(np.add, neighbours(cells % 2)), count(cells > 0)
    share = np.divide(ones, taken, out=np.zeros(cells.shape), where=taken > 0)
    return np.digitize(share, [0.3, 0.6])


@idiom(3, 35)
def weighted_layers(cells):
    return (np.stack(neighbours(cells, EDGES)) * np.array([1, 2, 1, 2])[:, None, None]).sum(0) % 3


LIFE = gpuca.rule(life_by_table).using(birth=[3])


@idiom(2, 45)
def another_rule_twice(cells):
    return LIFE(LIFE(cells))


class Tables(NamedTuple):
    later: np.ndarray


@dataclass(frozen=True)
class Model:
    later: np.ndarray

    def step(self, cells):
        return self.later[np.roll(cells, 1, 1)]


@functools.cache
def cached_table(states):
    return np.arange(states)[::-1]


LATER = np.array([1, 2, 0])
HOLDERS = Tables(LATER), Model(LATER), SimpleNamespace(later=LATER)
TURN = functools.partial(lambda table, cells: table[cells], LATER)


@idiom(3, 5)
def tables_in_objects(cells):
    for holder in HOLDERS:
        cells = holder.later[cells]
    return TURN(cached_table(3)[HOLDERS[1].step(cells)])


@idiom(2, 5)
def imports_inside(cells):
    import numpy
    from numpy import ones

    return numpy.sum([cells, numpy.roll(cells, 1, 0), ones(cells.shape, int)], axis=0) % 2


@idiom(2, 5)
def checks_its_input(cells):
    assert cells.ndim == 2 and isinstance(cells, np.ndarray)
    return np.logical_or.reduce(neighbours(np.asarray(cells, dtype=bool), EDGES))


@pytest.mark.parametrize(("function", "states", "most_gates"), IDIOMS)
def test_an_idiom(function, states, most_gates):
    rule = traced(function, states)
    assert_means_what_numpy_means(rule)
    assert rule.wiring.circuit.gates <= most_gates
