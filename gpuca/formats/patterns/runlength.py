"""The run-length code that RLE and MCell files share, on whole arrays at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpuca.base.errors import TooLargeError
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.text import Text
from gpuca.formats.text import decoded
from gpuca.quadtrees.runs import WIDEST
from gpuca.quadtrees.tree import Quadtree
from gpuca.rules.rule import Rule

CHUNK = 1 << 16
LINE = 60
"""A line ends after the item that passes this column, so within 70."""
DIGIT, NEW_ROW, UNKNOWN, PREFIX = -1, -2, -3, 256
BLANKS = b" \t\n\f\v"


@dataclass
class Unreadable(Exception):
    letter: int
    """Its place in the code, with white space not counted."""
    state: int | None = None
    """Set if the only trouble is that the rule lacks this state."""


def alphabet(prefixes: bytes, aliases: dict[bytes, int]) -> NDArray[np.int16]:
    """What each byte means: `.` is 0, `A` to `X` are 1 to 24, and the nth prefix adds 24 n."""
    meanings = np.full(256, UNKNOWN, np.int16)
    meanings[ord("0") : ord("9") + 1] = DIGIT
    meanings[ord("A") : ord("X") + 1] = range(1, 25)
    meanings[list(prefixes)] = PREFIX + 24 * np.arange(1, len(prefixes) + 1)
    for letters, meaning in {b".": 0, b"$": NEW_ROW, **aliases}.items():
        meanings[list(letters)] = meaning
    return meanings


def read(
    code: Text, meanings: NDArray[np.int16], rule: Rule, what: str, *, any_state: bool = False
) -> Pattern:
    """`what` names the format in a complaint."""
    try:
        return Pattern.from_runs(
            decode(code.data, meanings, 256 if any_state else len(rule.states))
        )
    except Unreadable as fault:
        offset = offset_of(fault.letter, code.data)
        line, letter = code.line_at(offset), decoded(code.data[offset : offset + 4])[0]
        if fault.state is not None:
            shown = letter if fault.state <= 24 else fault.state
            raise code.lacking_state(line, shown, fault.state, rule) from None
        if meanings[code.data[offset]] != DIGIT:
            raise code.error(line, f"{letter!r} is not part of {what}") from None
        if code.data[offset + 1 :].strip():
            raise code.error(
                line, "a count of 0 is none to some programs and one to others: delete it"
            ) from None
        raise code.error(line, "the pattern is cut off after a count") from None


def offset_of(letter: int, code: bytes) -> int:
    """Where the letter of that number is, amid the white space."""
    for start in range(0, len(code), CHUNK):
        chunk = np.frombuffer(code[start : start + CHUNK], np.uint8)
        places = np.flatnonzero(~np.isin(chunk, list(BLANKS)))
        if letter < len(places):
            break
        letter -= len(places)
    return start + int(places[letter])


def decode(code: bytes, meanings: NDArray[np.int16], states: int) -> Iterator[NDArray[np.int32]]:
    """Runs as `Pattern` has them. A lone prefix is state 1."""
    letters, start, x, y = np.frombuffer(code.translate(None, BLANKS), np.uint8), 0, 0, 0
    while start < len(letters):
        chunk = letters[start : start + CHUNK]
        kinds = meanings.take(chunk)
        places = np.flatnonzero(kinds != DIGIT)
        if start + CHUNK < len(letters):
            if len(places) < 2:
                raise TooLargeError("a run has a count of thousands of digits")
            places = places[:-1] if kinds[places[-1]] >= PREFIX else places
        elif not len(places) or (places[-1] < len(chunk) - 1 and kinds.min() != UNKNOWN):
            raise Unreadable(len(letters) - 1)
        used, items, counts = int(places[-1]) + 1, kinds[places], counts_before(chunk, places)
        if counts.min() == 0:
            raise Unreadable(start + int(places[counts.argmin()]) - 1)

        if items.max() >= PREFIX:
            prefixed = np.flatnonzero(items >= PREFIX)
            following = np.append(chunk, np.uint8(0))[places[prefixed] + 1]
            items[prefixed] -= PREFIX
            paired = (following >= ord("A")) & (following <= ord("X"))
            items[prefixed[~paired]] = 1
            items[prefixed[paired]] += items[prefixed[paired] + 1]
            items[prefixed[paired] + 1] = counts[prefixed[paired] + 1] = 0
        if items.min() == UNKNOWN or items.max() >= states:
            bad = int(np.argmax((items == UNKNOWN) | (items >= states)))
            raise Unreadable(start + int(places[bad]), None if items[bad] < 0 else int(items[bad]))

        breaks = np.flatnonzero(items == NEW_ROW)
        row_ys = y + np.append(0, counts[breaks].cumsum())
        ends = counts.cumsum()
        row_starts = np.append(-x, ends[breaks])
        live = np.flatnonzero(items > 0)
        per_row = np.diff(np.searchsorted(live, breaks), prepend=0, append=len(live))
        rights = ends[live] - row_starts.repeat(per_row)
        x, y = int(ends[-1] - row_starts[-1]), int(row_ys[-1])
        if max(x, y, rights.max(initial=0)) > WIDEST:
            raise TooLargeError(f"the pattern is too spread out: the limit is {WIDEST:,} a side")
        lengths = counts[live]
        yield np.array([row_ys.repeat(per_row), rights - lengths, lengths, items[live]], np.int32)
        start += used


def counts_before(chunk: NDArray[np.uint8], places: NDArray[np.intp]) -> NDArray[np.int64]:
    digits = np.diff(places, prepend=-1) - 1
    if digits.max() > 10:
        raise TooLargeError(
            f"a run has a count of {digits.max()} digits, and a side is at most {WIDEST:,}"
        )
    units = (chunk[places - 1] - np.uint8(ord("0"))) * (digits > 0) + (digits == 0)
    counts: NDArray[np.int64] = units.astype(np.int64)
    longer, place = np.flatnonzero(digits > 1), 1
    while len(longer):
        counts[longer] += (
            chunk[places[longer] - 1 - place].astype(np.int64) - ord("0")
        ) * 10**place
        place += 1
        longer = longer[digits[longer] > place]
    return counts


def least_length(tree: Quadtree) -> int:
    """Of its code. Each run that starts in a leaf has a letter, and a digit if it is a long one."""
    starts = tree.leaves[..., 1:] != tree.leaves[..., :-1]
    rows = tree.box.height if tree.box else 0  # the gap that ends one is a $ with no digit
    return tree.count(starts) + max(0, tree.count(starts[..., :-1] & ~starts[..., 1:]) - rows)


def encode(runs: NDArray[np.int32], two_states: bool) -> Iterator[bytes]:
    """The lines of an RLE's body, from runs as `Pattern` has them. The last has no line end."""
    states = np.arange(257)
    letters = ((states - 1) % 24 + ord("A")).astype(np.uint8)
    letters[[0, 1, 256]] = list(b"bo$" if two_states else b".A$")
    prefixes = np.where((states > 24) & (states < 256), (states - 1) // 24 + ord("o"), 0)
    x = y = column = 0
    for first in range(0, runs.shape[1], CHUNK // 4):
        ys, xs, lengths, live = runs[:, first : first + CHUNK // 4]
        # Each run is up to three items: rows to skip, cells to skip, and the run itself.
        counts, items = np.empty((2, len(ys), 3), np.int32)
        counts[:, 0] = down = np.diff(ys, prepend=np.int32(y))
        counts[:, 1] = xs - np.append(np.int32(x), (xs + lengths)[:-1]) * (down == 0)
        counts[:, 2] = lengths
        items[:, 0], items[:, 1], items[:, 2] = 256, 0, live
        x, y = int(xs[-1] + lengths[-1]), int(ys[-1])
        kept = np.flatnonzero(counts.ravel() != 0)
        counts, items = counts.ravel()[kept], items.ravel()[kept]

        prefixed = np.flatnonzero(prefixes[items]) if live.max() > 24 else kept[:0]
        sizes = 1 + (counts > 1).astype(np.int32)
        for place in range(1, len(str(counts.max()))):
            sizes += counts >= 10**place
        sizes[prefixed] += 1
        ends = sizes.cumsum(dtype=np.int32)
        text = np.empty(ends[-1], np.uint8)
        text[ends - 1] = letters[items]
        text[ends[prefixed] - 2] = prefixes[items[prefixed]]
        places = ends - 2
        places[prefixed] -= 1
        left = np.flatnonzero(counts > 1)
        while len(left):
            tens = counts[left] // 10
            text[places[left]] = counts[left] - 10 * tens + ord("0")
            left, tens = left[tens > 0], tens[tens > 0]
            counts[left] = tens
            places[left] -= 1
        breaks = ends[
            np.searchsorted(ends, np.arange(LINE - column, len(text) + 1, LINE, dtype=np.int32))
        ]
        column = (column + len(text)) % LINE
        yield np.insert(text, breaks, ord("\n")).tobytes()
