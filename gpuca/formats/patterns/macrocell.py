"""Golly's macrocell files, which list the nodes of a quadtree from the leaves up.

    .*$..*$***$      node 1: a drawing of 8x8 cells, which is of level 3
    4 0 0 0 1        node 2: its level, and its four parts in reading order, where 0 is empty

A node of level n is 2^n cells across, and the parts of one of level 1 are states.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuca.base.errors import TooLargeError
from gpuca.base.geometry import Region
from gpuca.base.memory import check_memory
from gpuca.formats.patterns.attachments import as_comments
from gpuca.formats.patterns.metadata import Heading, note_lines, rule_tagged, tagged
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.text import MAX_LINES, Text, tidied
from gpuca.formats.text import decoded, encoded
from gpuca.quadtrees import regions
from gpuca.quadtrees.tree import CENTRE, HIGHEST_LEVEL, LEAF_SIDE, Quadtree, appended, joined
from gpuca.rules.families import spelled

DRAWN_LEVEL, LEAF_LEVEL = 3, LEAF_SIDE.bit_length() - 1
NODE = rb"(?:\d{1,3}+(?:[ \t]++\d{1,9}+){4}|(?:[.*]{0,8}+\$){0,7}+[.*]{0,8}+\$?+)"
NODE_LINES = re.compile(rb"(?:[ \t]*+%b[ \t]*+\n)*+" % NODE)
"""Blank lines too."""
AT_ONCE = 1 << 16
"""Nodes that are written."""


class Listing(NamedTuple):
    """A file's nodes by their numbers. Number 0 stands for all the empty ones."""

    lines: NDArray[np.intp]
    levels: NDArray[np.int32]
    parts: NDArray[np.int32]
    """(nodes, 2, 2), with zeros for a drawing."""
    is_drawn: NDArray[np.bool_]
    drawings: NDArray[np.uint8]
    """(drawn nodes, 8, 8)."""


def read_macrocell(text: Text) -> Pattern:
    if text.data.count(b"\n") > MAX_LINES:
        raise TooLargeError(f"a macrocell pattern can have at most {MAX_LINES:,} lines")
    heading = Heading(text)
    nodes = listing_of(node_lines(heading), text.first_line)
    check_parts(nodes, text)
    spec, states = heading.spec(), nodes.parts.max(axis=(1, 2)) * (nodes.levels == 1)
    for node in np.flatnonzero(states >= len(spec.rule.states))[:1]:
        raise text.lacking_state(nodes.lines[node], states[node], states[node], spec.rule)
    # Any node can pass for the root, but only the true one has all the others in it.
    uses = np.bincount(nodes.parts[nodes.levels > 1].ravel(), minlength=len(states))
    if not uses[1:-1].all():
        raise text.error(
            text.last_line, "the pattern is cut off: its last node does not hold all the others"
        )
    return Pattern.from_tree(tree_of(nodes)).placed(
        0, 0, spec=spec, generation=heading.generation(), notes=heading.notes()
    )


def node_lines(heading: Heading) -> bytes:
    """Takes in the other lines, and leaves blank ones in their place."""
    text, kept, has_nodes = heading.text, [], False
    data, start, number = text.data + b"\n", 0, text.first_line
    while stretch := NODE_LINES.match(data, start):
        kept.append(stretch[0])
        if stretch.end() == len(data):
            break
        has_nodes, number = has_nodes or bool(kept[-1].strip()), number + kept[-1].count(b"\n")
        start = data.index(b"\n", stretch.end()) + 1
        line = tidied(decoded(data[stretch.end() : start])).lstrip()
        if line.startswith("[M2]") and has_nodes:
            raise text.second_pattern(number)
        if line.startswith("#"):
            read_comment(heading, line, number)
        node = encoded(["" if line.startswith(("#", "[M2]")) else " ".join(line.split())])
        if not NODE_LINES.fullmatch(node):
            raise text.error(number, f"{line[:30]!r} is not a macrocell node")
        kept.append(node)
        has_nodes, number = has_nodes or bool(node.strip()), number + 1
    return b"".join(kept)


def read_comment(heading: Heading, line: str, number: int) -> None:
    if named := rule_tagged(line):
        heading.name_rule(named, number)
    elif re.match("#G(?![a-z])", line):
        heading.set("gen", line[2:].strip(), number)
    elif line.startswith("#FRAME"):
        raise heading.text.error(number, "a timeline of several frames is not supported")
    else:
        heading.comment(*tagged(line[1:]), number)


def listing_of(data: bytes, first_line: int) -> Listing:
    """From lines that are each a node, or blank."""
    check_memory(24 * len(data), "reading it")
    letters = np.frombuffer(b"\n" + data.translate(None, b" \t"), np.uint8)
    initials = letters[1:][letters[:-1] == ord("\n")]
    lines = np.flatnonzero(initials != ord("\n"))
    is_drawn = np.append(False, initials[lines] < ord("0"))
    rows = np.zeros((len(is_drawn), 5), np.int32)
    rows[is_drawn, 0] = DRAWN_LEVEL
    if numbers := data.translate(None, b".*$").strip():
        rows[1:][~is_drawn[1:]] = np.fromstring(numbers, np.int32, sep=" ").reshape(-1, 5)
    drawings = drawings_in(data.translate(None, b" \t0123456789").split())
    parts = rows[:, 1:].reshape(-1, 2, 2)
    return Listing(np.append(0, first_line + lines), rows[:, 0], parts, is_drawn, drawings)


def drawings_in(lines: list[bytes]) -> NDArray[np.uint8]:
    letters = np.frombuffer(b"\n".join([*lines, b" " * 8]), np.uint8)
    ends = np.flatnonzero((letters == ord("$")) | (letters == ord("\n")))
    starts = np.append(0, ends + 1)[:-1]
    is_last = letters[ends] == ord("\n")
    drawing = is_last.cumsum() - is_last
    row = np.arange(len(ends)) - np.append(0, np.flatnonzero(is_last) + 1)[drawing]
    stars = np.lib.stride_tricks.sliding_window_view(letters == ord("*"), 8)[starts]
    cells = np.zeros((len(lines), 9, 8), np.uint8)  # nothing follows an eighth $
    cells[drawing, row] = stars & (np.arange(8) < (ends - starts)[:, None])
    return cells[:, :8]


def check_parts(nodes: Listing, text: Text) -> None:
    numbers, levels = np.arange(len(nodes.levels))[:, None, None], nodes.levels
    below = levels.take(nodes.parts, mode="clip") + 1 == levels[:, None, None]
    sound = (nodes.parts == 0) | ((nodes.parts < numbers) & below)
    in_range = (levels >= 1) & (levels <= HIGHEST_LEVEL)
    for node in 1 + np.flatnonzero(~(in_range & ((levels == 1) | sound.all(axis=(1, 2))))[1:])[:1]:
        raise text.error(
            nodes.lines[node],
            "a node must be made of earlier nodes of the level below"
            if in_range[node]
            else f"a node's level must be from 1 to {HIGHEST_LEVEL}",
        )


def tree_of(nodes: Listing) -> Quadtree:
    """The nodes of the lowest levels become cells."""
    top, order = int(nodes.levels[-1]), np.argsort(nodes.levels, kind="stable")
    by_level = np.split(order, np.searchsorted(nodes.levels[order], range(1, top + 1)))
    numbers = np.zeros(len(order), np.int32)
    layers: list[NDArray[Any]] = [np.zeros((1, 1, 1), np.uint8)]
    for level, these in enumerate(by_level[1:], 1):
        parts = nodes.parts[these]
        squares = numbers[parts] if level > 1 else parts.astype(np.uint8)
        if 1 < level <= LEAF_LEVEL:
            squares = joined(layers[-1][squares])
        if level == DRAWN_LEVEL:
            squares[nodes.is_drawn[these]] = nodes.drawings
        layer, numbers[these] = appended(np.zeros((1, *squares.shape[1:]), squares.dtype), squares)
        layers.append(layer)
    if top > LEAF_LEVEL:
        return Quadtree(layers[LEAF_LEVEL], tuple(layers[LEAF_LEVEL + 1 :]))
    side = 1 << top
    square = Region(CENTRE[0] - side // 2, CENTRE[1] - side // 2, side, side)
    return regions.written(Quadtree.empty(), square, layers[-1][-1], None)


def write_macrocell(pattern: Pattern) -> Iterator[bytes]:
    rule = pattern.spec.rule
    # Golly runs every rule file as one of many states, and then it reads no drawings.
    drawn = len(rule.states) == 2 and not rule.attachment
    lowest = DRAWN_LEVEL if drawn else 1
    tree = pattern.tree.compact()
    while tree.leaf_side > 1 << lowest:  # each halving is of fewer leaves for the one before
        tree = tree.with_leaves(tree.leaf_side // 2).compact()
    heading = encoded(
        [
            "[M2] (gpuca)",
            f"#R {spelled(pattern.spec)}",
            *[f"#G {pattern.generation}"] * (pattern.generation > 0),
            *note_lines(pattern.notes, "#N ", "#O ", "#C "),
            *[as_comments(rule.attachment)] * bool(rule.attachment),
        ]
    )
    if heading.count(b"\n") + sum(map(len, tree.layers)) > MAX_LINES:
        raise TooLargeError(f"a macrocell pattern can have at most {MAX_LINES:,} lines: use .npz")
    yield heading
    before = written = 0
    for level, layer in enumerate(tree.layers, lowest):
        for first in range(1, len(layer), AT_ONCE):
            some = layer[first : first + AT_ONCE]
            if drawn and level == lowest:
                yield drawings_of(some)
            else:
                parts = np.where(some, before + some.astype(int), 0).ravel().tolist()
                yield (b"%d %%d %%d %%d %%d\n" % level * len(some)) % tuple(parts)
        before, written = written, written + len(layer) - 1


def drawings_of(leaves: NDArray[np.uint8]) -> bytes:
    """Each row stops after its last live cell, and each drawing after its last such row."""
    letters = np.zeros((len(leaves), 9, 9), np.uint8)
    wanted = np.maximum.accumulate(leaves[..., ::-1], axis=2)[..., ::-1]
    letters[:, :8, :8] = wanted * np.frombuffer(b".*", np.uint8)[leaves]
    letters[:, :8, 8] = ord("$") * np.maximum.accumulate(wanted[:, ::-1, 0], axis=1)[:, ::-1]
    letters[:, 8, 0] = ord("\n")
    return letters.tobytes().translate(None, b"\0")
