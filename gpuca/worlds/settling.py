"""Finds when each world of a batch becomes stable. All of it is done on copies.

A world has settled once it equals itself a period later, or under a rule that comes to rest, once
nothing in it can move. That stays true, so it is looked for only every `STRIDE` steps, and the
worlds that have settled since the last look are then taken through those steps one at a time.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.base.packing import Worlds, unpack
from gpuca.engines.protocol import BatchEngine
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.rule import Background
from gpuca.worlds.stability import FIRST_REACH, check_can_settle

STRIDE = 64


class Settling(NamedTuple):
    """Each is (worlds,)."""

    steps: NDArray[np.int64]
    """How many `run_until_stable` would take on that world alone, or -1 if it does not stop."""
    period: NDArray[np.int64]
    """0 if it does not stop, or if it comes to rest as sand does."""


def settling(engine: BatchEngine, count: int, steps: int, longest_period: int) -> Settling:
    check_can_settle(engine.dynamics)
    if not engine.dynamics.rule.period:
        taken = first_settled(engine.copy(), at_rest, steps, STRIDE)
        return Settling(taken, np.zeros(count, np.int64))
    periods = periods_of(engine, count, steps, max(1, min(longest_period, steps)))
    taken, repeating = np.full(count, -1), np.flatnonzero(periods)
    if len(repeating):
        pairs = paired(engine, repeating, periods[repeating])
        starts = first_settled(pairs, are_alike, steps, STRIDE)[::2]
        taken[repeating] = np.where(starts < 0, -1, starts + periods[repeating])
    stops = (taken >= 0) & (taken <= steps)
    return Settling(np.where(stops, taken, -1), periods * stops)


def signatures(engine: BatchEngine) -> NDArray[np.int64]:
    low, high = engine.checksum_sums()
    return np.asarray(high << 32 | low & 0xFFFFFFFF)


def phases_of(dynamics: Dynamics, count: int) -> NDArray[np.int64]:
    """For each world, the generations after which its rule and its edges are the same again."""
    phases = [
        max(
            rule.period or 1,
            1 + (dynamics.grid.kind == "P" and rule.background is Background.FLASHING),
        )
        for rule in dynamics.rules or [dynamics.rule]
    ]
    return np.resize(phases, count)


def periods_of(engine: BatchEngine, count: int, steps: int, longest: int) -> NDArray[np.int64]:
    """Of all that repeat within `steps`, and perhaps of some that do later. Others have 0."""
    scout, periods, reach = engine.copy(), np.zeros(count, np.int64), FIRST_REACH
    while True:
        reach, unknown = min(reach, longest), np.flatnonzero(periods == 0)
        periods[unknown] = found = probe(scout, len(unknown), reach)
        done = scout.generation - engine.generation
        if found.all() or (reach == longest and done - math.isqrt(reach) >= steps):
            return periods
        if found.any():
            scout = scout.pick(np.flatnonzero(found == 0))
        scout.advance(max(0, min(done // 4, steps - done)), None)
        reach *= 4


def probe(scout: BatchEngine, count: int, reach: int) -> NDArray[np.int64]:
    """Notes every nth generation, and then looks at n in a row: each distance comes up once.

    The shorter the distance, the later the note, so the least that matches is the period.
    """
    stride, phases = math.isqrt(reach), phases_of(scout.dynamics, count)
    notes = np.empty((-(-reach // stride), count), np.int64)
    for index in range(len(notes)):
        scout.advance(stride * (index > 0), None)
        notes[-1 - index] = signatures(scout)
    least, ages = np.full(count, reach + 1), stride * np.arange(len(notes))[:, None]
    for step in range(1, stride + 1):
        scout.advance(1, None)
        same = (notes == signatures(scout)) & ((ages + step) % phases == 0)
        least = np.minimum(least, np.where(same, ages + step, least).min(axis=0))
    return np.where(least <= reach, least, 0)


def paired(engine: BatchEngine, worlds: Worlds, periods: NDArray[np.int64]) -> BatchEngine:
    """Each of those worlds, followed by itself as it is a period later."""
    pairs, scout = engine.pick(worlds.repeat(2)), engine.pick(worlds)
    for period in np.unique(periods).tolist():
        scout.advance(pairs.generation + period - scout.generation, None)
        these = np.flatnonzero(periods == period)
        pairs.write_packed(2 * these + 1, scout.read_packed(these))
    return pairs


def are_alike(pairs: BatchEngine) -> NDArray[np.bool_]:
    """For both worlds of each pair."""
    each = signatures(pairs)
    return np.repeat(each[::2] == each[1::2], 2)


def at_rest(engine: BatchEngine) -> NDArray[np.bool_]:
    resting, dynamics = np.equal(engine.loose_cells(), 0), engine.dynamics
    if dynamics.drains and len(still := np.flatnonzero(resting)):
        packed = engine.read_packed(still)[:, :, : dynamics.shown_planes]
        for drain in dynamics.drains:
            cells = unpack(packed[:, drain.row])[:, drain.left : drain.left + drain.width]
            resting[still] &= ~np.isin(cells, list(dynamics.rule.poured_states)).any(axis=1)
    return resting


def first_settled(
    scout: BatchEngine,
    is_settled: Callable[[BatchEngine], NDArray[np.bool_]],
    steps: int,
    stride: int,
) -> NDArray[np.int64]:
    """After how many steps each world has settled, or -1. It uses the scout up."""
    found = np.where(is_settled(scout), 0, -1)
    held = np.arange(len(found))
    for done in range(0, steps, stride):
        if not len(left := np.flatnonzero(found[held] < 0)):
            break
        if stride > 1 and 2 * len(left) <= len(held):
            scout, held = scout.pick(left), held[left]
        before, gap = scout.copy() if stride > 1 else None, min(stride, steps - done)
        scout.advance(gap, None)
        if len(new := np.flatnonzero(is_settled(scout) & (found[held] < 0))):
            within = first_settled(before.pick(new), is_settled, gap, 1) if before else 1
            found[held[new]] = done + within
    return found
