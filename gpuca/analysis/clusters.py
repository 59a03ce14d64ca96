"""Finds which cells lie near one another."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]


def joined(count: int, ones: Numbers, others: Numbers) -> Numbers:
    """For each of that many things, the number of its group, when those pairs are linked."""
    roots = np.arange(count)
    while (apart := roots[ones] != roots[others]).any():
        ones, others = roots[ones[apart]], roots[others[apart]]
        roots[np.maximum(ones, others)] = np.minimum(ones, others)
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
    return np.take(np.cumsum(roots == np.arange(count), dtype=np.intp) - 1, roots)


def clusters_in(marked: NDArray[np.bool_], distance: int) -> NDArray[np.int32]:
    """Numbers the clusters of marked cells, from 0. What other cells get means nothing.

    Cells are linked up to `distance` apart on the last two axes, and 1 on any other. All wrap.
    """
    for axis in (-2, -1):
        side = 1
        while side < distance:  # each cell becomes a square, and squares that touch are linked
            marked = marked | np.roll(marked, min(side, distance - side), axis)
            side *= 2
    numbers = np.full(marked.shape, -1, np.int32)
    numbers[marked] = np.arange(count := np.count_nonzero(marked))
    around = numbers
    for axis, side in enumerate(marked.shape):
        around = around.take(np.arange(-1, side + 1), axis, mode="wrap")
    windows = [[slice(first, first + side) for first in range(3)] for side in marked.shape]
    halves = [*product(*windows)][: 3**marked.ndim // 2]
    neighbours = np.array([around[window][marked] for window in halves])
    ways, linked = np.nonzero(neighbours >= 0)
    numbers[marked] = joined(int(count), linked, neighbours[ways, linked].astype(np.intp))
    return numbers


def far_groups(xs: Numbers, ys: Numbers, distance: int) -> Iterator[Numbers]:
    """Cuts cells into groups, wherever a line across or down leaves more than that between them."""
    waiting = [np.arange(len(xs))]
    while waiting:
        group = waiting.pop()
        for along in xs, ys:
            order = group[np.argsort(along[group])]
            if len(cuts := np.flatnonzero(np.diff(along[order]) > distance)):
                waiting += np.split(order, cuts + 1)
                break
        else:
            yield np.sort(group)


def members(groups: NDArray[np.integer]) -> list[Numbers]:
    """For each number that occurs, the places where it does."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def unwrapped(places: Numbers, side: int) -> Numbers:
    """Coordinates round a torus, made to run on from the widest gap between them."""
    if 2 * np.ptp(places) < side:
        return places
    used = np.unique(places)
    start = used[np.argmax(np.diff(used, prepend=used[-1] - side))]
    return np.where(places < start, places + side, places)
