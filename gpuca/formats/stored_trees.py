"""A quadtree as the members of a snapshot. A tree's *sizes* are how many each layer has."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import whole_number
from gpuca.base.memory import check_memory
from gpuca.base.packing import pack, runs_in, unpack
from gpuca.quadtrees.tree import HIGHEST_LEVEL, LEAF_SIDE, Quadtree
from gpuca.rules.dynamics import Dynamics

CHUNK = 1 << 15
"""Leaves or nodes in a member. It is part of the format."""
LEAF_CELLS = LEAF_SIDE**2


def checked_sizes(sizes: Sequence[object]) -> tuple[int, ...]:
    most = HIGHEST_LEVEL + 2 - LEAF_SIDE.bit_length()
    whole_number("the depth of its tree", len(sizes), 2, most)
    return tuple(whole_number("a size of its tree", size, 1, 2**31 - 1) for size in sizes)


def check_room(sizes: tuple[int, ...]) -> None:
    check_memory(3 * (LEAF_CELLS * sizes[0] + 16 * sum(sizes[1:])), "its tree")


def member_name(kind: str, first: int) -> str:
    return f"{kind}_{first:010d}"


def members_of(tree: Quadtree, planes: int) -> Iterator[tuple[str, NDArray[Any]]]:
    for first in range(0, len(tree.leaves), CHUNK):
        cells = tree.leaves[first : first + CHUNK].reshape(-1, LEAF_CELLS)
        yield member_name("leaves", first), pack(cells, planes)
    nodes = np.concatenate(tree.levels).astype("<i4")
    for first in range(0, len(nodes), CHUNK):
        yield member_name("nodes", first), nodes[first : first + CHUNK]


def tree_from(
    member: Callable[[str], NDArray[Any]], sizes: tuple[int, ...], dynamics: Dynamics
) -> Quadtree:
    """Raises a ValueError unless it is a sound tree of the rule's states."""

    def joined(kind: str, count: int, shape: tuple[int, int], dtype: str) -> NDArray[Any]:
        chunks = []
        for first in range(0, count, CHUNK):
            chunks.append(chunk := member(member_name(kind, first)))
            if chunk.shape != (min(CHUNK, count - first), *shape) or chunk.dtype != dtype:
                raise ValueError(f"the {kind} from {first} have the wrong shape or type")
        return np.concatenate(chunks)

    packed = joined("leaves", sizes[0], (dynamics.planes, runs_in(LEAF_CELLS)), "<u4")
    nodes = joined("nodes", sum(sizes[1:]), (2, 2), "<i4").astype(np.int32)
    leaves = unpack(packed).reshape(-1, LEAF_SIDE, LEAF_SIDE)
    tree = Quadtree(leaves, tuple(np.split(nodes, np.cumsum(sizes[1:-1], dtype=int))))
    if leaves.max() > dynamics.rule.states[-1]:
        raise ValueError("it has states that its rule lacks")
    for below, level in pairwise(tree.layers):
        if level.min() < 0 or level.max() >= len(below):
            raise ValueError("a node has a part that the level below lacks")
    for layer in tree.layers:
        if layer[0].any() or not layer[1:].any(axis=(1, 2)).all():
            raise ValueError("number 0 of each level must be empty, and no other")
    return tree
