"""Between a tree and runs of like cells along rows. The work goes by the live cells.

Runs are (4, count): row, first column, length and state, within a box and in reading order.
A *piece* is the part of a run that lies in one leaf.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region
from gpuca.base.memory import check_memory
from gpuca.quadtrees.regions import aligned, grafted, placed
from gpuca.quadtrees.tree import LEAF_SIDE, Quadtree, distinct

Runs = NDArray[np.int32]

WIDEST, MOST_PIECES = (1 << 31) - 1, 1 << 28
AT_ONCE = 1 << 17
"""Pieces, unless one row of leaves has more."""


def through(starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.int64]:
    """The numbers of each of those ranges in turn."""
    ends = lengths.cumsum(dtype=np.int64)
    return np.asarray(np.arange(lengths.sum()) + (starts - ends + lengths).repeat(lengths))


def bands(rows: NDArray[Any], pieces: NDArray[Any]) -> Iterator[slice]:
    """Of things that are in order of their rows of leaves, and have so many pieces each."""
    ends = pieces.cumsum(dtype=np.int64)
    cuts = np.searchsorted(rows, rows[np.searchsorted(ends, np.arange(0, ends[-1], AT_ONCE))])
    return (slice(*span) for span in pairwise([*np.unique(cuts), len(rows)]))


def tree_of(runs: Runs, box: Region) -> Quadtree:
    if not box.area:
        return Quadtree.empty()
    if (cells := int(runs[2].sum())) > MOST_PIECES * LEAF_SIDE:
        raise TooLargeError(f"runs of {cells:,} live cells are too many to make a tree of")
    whole, found, count = aligned(box), [], 0
    rows = (runs[0] + np.int64(box.y - whole.y)) // LEAF_SIDE
    for band in bands(rows, 1 + runs[2] // LEAF_SIDE):
        ys, xs, lengths, states = runs[:, band].astype(np.int64)
        ys, xs = ys + (box.y - whole.y), xs + (box.x - whole.x)
        spans = (xs + lengths - 1) // LEAF_SIDE - xs // LEAF_SIDE + 1
        pieces = int(spans.sum())
        check_memory(2 * LEAF_SIDE**2 * (count + 2 * pieces), "a tree of the pattern")
        run, columns = np.arange(len(xs)).repeat(spans), through(xs // LEAF_SIDE, spans)
        places, leaf = np.unique(ys[run] // LEAF_SIDE << 32 | columns, return_inverse=True)

        starts = np.maximum(xs[run] - LEAF_SIDE * columns, 0)
        widths = np.minimum((xs + lengths)[run] - LEAF_SIDE * columns, LEAF_SIDE) - starts
        starts += (leaf * LEAF_SIDE + ys[run] % LEAF_SIDE) * LEAF_SIDE
        leaves = np.zeros((len(places), LEAF_SIDE, LEAF_SIDE), np.uint8)
        leaves.ravel()[through(starts, widths)] = states[run].astype(np.uint8).repeat(widths)
        leaves, which = distinct(leaves)
        found.append((places >> 32, places & 0xFFFFFFFF, leaves, count + which))
        count += len(leaves)
    return grafted(Quadtree.empty(), whole, *map(np.concatenate, zip(*found, strict=True)))


def edges_in(tree: Quadtree) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The first and the last cell of each piece in the leaves."""
    firsts, lasts = tree.leaves != 0, tree.leaves != 0
    differ = tree.leaves[..., 1:] != tree.leaves[..., :-1]
    firsts[..., 1:] &= differ
    lasts[..., :-1] &= differ
    return firsts, lasts


def is_listable(tree: Quadtree) -> bool:
    if max(tree.box[2:] if tree.box else [0]) > WIDEST:
        return False
    return tree.population <= MOST_PIECES or tree.count(edges_in(tree)[0]) <= MOST_PIECES


def runs_of(tree: Quadtree) -> Iterator[Runs]:
    """Those of a tree that `is_listable`, a band at a time."""
    if (box := tree.box) is None:
        return
    firsts, lasts = map(np.flatnonzero, edges_in(tree))
    leaf, down, across = np.unravel_index(firsts, tree.leaves.shape)
    sizes = np.bincount(leaf, minlength=len(tree.leaves))
    widths, states, starts = lasts + 1 - firsts, tree.leaves.ravel()[firsts], sizes.cumsum() - sizes

    whole, (rows, columns, numbers) = aligned(box), placed(tree, box)
    order = np.argsort(rows << 32 | columns)
    rows, columns, numbers = rows[order], columns[order], numbers[order]
    for band in bands(rows, sizes[numbers]):
        counts = sizes[numbers[band]]
        pieces = through(starts[numbers[band]], counts)
        ys = (LEAF_SIDE * rows[band] + (whole.y - box.y)).repeat(counts) + down[pieces]
        xs = (LEAF_SIDE * columns[band] + (whole.x - box.x)).repeat(counts) + across[pieces]
        order = np.argsort(ys, kind="stable")
        yield merged(ys[order], xs[order], widths[pieces[order]], states[pieces[order]])


def merged(ys: NDArray[Any], xs: NDArray[Any], lengths: NDArray[Any], states: NDArray[Any]) -> Runs:
    """Joins the neighbours among runs in reading order."""
    apart = (ys[1:] != ys[:-1]) | (xs[1:] != (xs + lengths)[:-1]) | (states[1:] != states[:-1])
    firsts = np.flatnonzero(np.append(True, apart))
    lengths = np.add.reduceat(lengths, firsts)
    return np.array([ys[firsts], xs[firsts], lengths, states[firsts]], np.int32)
