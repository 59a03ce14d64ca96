"""Traced rules: the user's own function, on bytes. Only one from a file has to run its circuit."""

from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuca.reference.edges import surround
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.randomness import Purpose, keys, own_fractions
from gpuca.rules.traced import Traced
from gpuca.tracing.draws import Draws
from gpuca.tracing.trace import Source
from gpuca.tracing.wiring import COINS, GENERATION_DIGITS, SURE, Wiring


class Generator(Draws):
    """What a rule gets for `rng`, with a world's own luck."""

    def __init__(self, key: NDArray[np.uint32], x: NDArray[np.int64], y: NDArray[np.int64]) -> None:
        self._key, self._x, self._y, self._tosses = key, x, y, 0

    def toss(self, number: int) -> NDArray[np.int64]:
        return own_fractions(self._key, number, self._x, self._y).astype(np.int64)

    def _next_toss(self, size: Any) -> NDArray[np.int64]:
        self._tosses += 1
        return self.toss(self._tosses - 1).reshape(size)

    def random(self, size: Any = None, dtype: DTypeLike = float) -> NDArray[np.float64]:
        return self._next_toss(size) / SURE

    def below(self, count: int, size: Any) -> NDArray[np.int64]:
        return self._next_toss(size) * count >> COINS


def step(cells: NDArray[np.uint8], dynamics: Dynamics, generation: int) -> NDArray[np.uint8]:
    """The function takes its array for a torus, so other edges get a margin."""
    rule, (height, width) = cast(Traced, dynamics.rule), cells.shape
    torus = dynamics.grid.kind == "T" and not dynamics.grid.needs_frame
    across = 0 if torus else rule.reach
    down = across if rule.wiring.reach[0] else 0
    if across:
        cells = surround(cells, dynamics, generation)[across - down : across + height + down]
    y, x = np.ogrid[-down : height + down, -across : width + across]
    rng = Generator(keys(dynamics.seed, Purpose.STEP, generation, 1)[0], x[0], y)
    given = {
        "x": x + np.zeros_like(y),
        "y": y + np.zeros_like(x),
        "generation": generation % (1 << GENERATION_DIGITS),
    }
    if rule.source:
        later = called(rule.source, cells, rng, given)
    else:
        later = wired(rule.wiring, cells, rng, given)
    return later[down : down + height, across : across + width].astype(np.uint8)


def called(
    source: Source, cells: NDArray[np.uint8], rng: Generator, given: dict[str, Any]
) -> NDArray[Any]:
    if source.ndim == 1:
        given = given | {"x": given["x"][0], "y": given["y"][0]}
    arguments = source.arguments({"rng": rng, **given})
    own = (cells[0] if source.ndim == 1 else cells).copy()
    return np.reshape(source(own, **arguments), cells.shape)


def wired(
    wiring: Wiring, cells: NDArray[np.uint8], rng: Generator, given: dict[str, Any]
) -> NDArray[Any]:
    tosses = {one.toss for one in wiring.odds} | {n // COINS for n in wiring.used.get("coins", ())}
    fractions, numbers = {toss: rng.toss(toss) for toss in tosses}, {"cells": cells, **given}

    def bits(name: str, place: int) -> NDArray[np.bool_]:
        if name != "cells" and place not in wiring.used.get(name, ()):
            return np.zeros((1, 1), bool)
        if name == "wins":
            return fractions[wiring.odds[place].toss] < wiring.odds[place].threshold
        if name == "coins":
            number, place = fractions[place // COINS], COINS - 1 - place % COINS
        else:
            number = numbers[name]
        return np.broadcast_to(number >> place & 1, cells.shape).astype(bool)

    inputs = wiring.circuit.inputs
    planes = wiring.circuit(*([bits(name, i) for i in range(width or 0)] for name, width in inputs))
    return np.packbits(planes, axis=0, bitorder="little")[0, ...]
