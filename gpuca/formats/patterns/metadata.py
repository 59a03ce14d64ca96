"""What a pattern file says beside its cells: notes, settings and the rule."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gpuca.base.arguments import MAX_HASHED_GENERATION, short
from gpuca.base.errors import GpucaError, TooLargeError
from gpuca.formats.patterns.pattern import Notes
from gpuca.formats.patterns.text import Text
from gpuca.formats.tabled.finding import named_rule
from gpuca.formats.text import plain
from gpuca.rules.families import RuleSpec, on_grid, parse_rule

MAX_NOTES = 1 << 21
LIFE = parse_rule("Life")

RULE_TAG = re.compile(r"#(?:rule\b\s*[:=]?|r(?![a-z]{2}))(.*)", re.IGNORECASE)
RULE_REMARK = re.compile(
    r"""[^\w(]*+
        (?: rule(?:string)? \s*+ [:=]        # Rule: HighLife
          | rule \s++ (?=[^\s/]*+/\S*+$)     # rule 23/36
          | (?=b\d++/s\d*+$)                 # B36/S23
        ) ([^(]*)""",
    re.IGNORECASE | re.VERBOSE,
)


class Setting(NamedTuple):
    value: str
    line: int


class Heading:
    """A reader hands it each line that is not cells. It refuses lines that disagree."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.settings: dict[str, Setting] = {}
        self.rules: list[Setting] = []
        """Where the format provides for one."""
        self.remarked_rules: list[Setting] = []
        """In comments. They count only if `rules` is empty."""
        self._name = self._author = ""
        self._comments: list[str] = []
        self._length = 0

    def note(self, kind: str, words: str) -> None:
        """N is a name, O an author, and any other kind a comment."""
        self.count(words)
        if kind == "N" and not self._name:
            self._name = words.strip()
        elif kind == "O" and not self._author:
            self._author = words.strip()
        else:
            self._comments.append(words.rstrip())

    def comment(self, kind: str, words: str, line: int) -> None:
        """A note that may name the rule."""
        self.note(kind, words)
        if kind not in "NO" and (named := rule_remarked(words)):
            self.remarked_rules.append(Setting(named, line))

    def hash_line(self, words: str, line: int) -> None:
        """A line that starts with #, as Life 1.05 has them."""
        if named := rule_tagged(words):
            self.name_rule(named, line)
        elif words == "#N":  # for "normal"
            self.name_rule("Life", line)
        elif words != "#R":
            self.comment(*labelled(re.sub("^#([DCN] ?)?", "", words)), line)

    def name_rule(self, named: str, line: int) -> None:
        self.count(named)
        if named := plain(named).strip():
            self.rules.append(Setting(named, line))

    def set(self, key: str, value: str, line: int) -> None:
        self.count(value)
        first = self.settings.setdefault(key, Setting(value, line))
        if first.value.replace(" ", "") != value.replace(" ", ""):
            raise self._disagreement(key, first, Setting(value, line))

    def notes(self) -> Notes:
        return Notes(self._name, self._author, tuple(self._comments))

    def generation(self) -> int:
        digits, line = self.settings.get("gen", ("0", 0))
        digits = digits.replace(",", "")
        if not re.fullmatch(r"\d{1,200}", digits) or int(digits) > MAX_HASHED_GENERATION:
            last = short(MAX_HASHED_GENERATION)
            raise self.text.error(line, f"the generation must be from 0 to {last}")
        return int(digits)

    def spec(self) -> RuleSpec:
        """The rule to run. The file's grid outlives an override."""
        first, *others = self.rules or self.remarked_rules or [Setting("Life", 0)]
        spec = self._parsed(first)
        for other in others:
            if other.value != first.value and self._parsed(other) != spec:
                raise self._disagreement("the rule", first, other)
        return spec

    def _parsed(self, named: Setting) -> RuleSpec:
        override, suffix = self.text.override, named.value.partition(":")[2]
        try:
            if override is None:
                return named_rule(named.value, self.text.shelves if named.line else ())
            if override.grid or not suffix:
                return override
            return on_grid(override.rule, suffix)
        except GpucaError:  # it is in the rule's own file
            raise
        except ValueError as error:
            raise self.text.error(named.line, error) from None

    def _disagreement(self, what: str, first: Setting, other: Setting) -> Exception:
        return self.text.error(
            other.line,
            f"{what} is {other.value!r:.60} here, and {first.value!r:.60} on line {first.line}: "
            "delete the wrong one",
        )

    def count(self, words: str) -> None:
        """Holds the whole heading to a limit."""
        self._length += len(words) + 8
        if self._length > MAX_NOTES:
            raise TooLargeError(f"a pattern can have at most {MAX_NOTES:,} bytes of comments")


def spec_of(named: str) -> RuleSpec | None:
    """None if it is no rule that gpuca runs."""
    try:
        return parse_rule(named)
    except ValueError:
        return None


def rule_tagged(line: str) -> str:
    """The rule in a line such as `#R 23/36`, or nothing."""
    if tag := RULE_TAG.match(line):
        return plain(tag[1]).strip()
    return line[2:] if line.startswith("#R") and spec_of(line[2:]) else ""


def rule_remarked(comment: str) -> str:
    """The rule in a comment such as `Rule: B36/S23 (HighLife)`, or nothing."""
    remark = RULE_REMARK.match(plain(comment).rstrip())
    return remark[1].strip(" \t.,*`") if remark else ""


def tagged(comment: str) -> tuple[str, str]:
    """A note's kind and words, from what follows the # of a line such as `#N Glider`."""
    match = re.fullmatch(r"([NOCcD])(?:\s(.*))?", comment)
    return (match[1], match[2] or "") if match else ("C", comment.removeprefix(" "))


def labelled(comment: str) -> tuple[str, str]:
    """A note's kind and words, from a comment such as `Name: Glider`."""
    match = re.match(r"\s*(?:(name)|author):(.*)", comment, re.IGNORECASE)
    return ("N" if match[1] else "O", match[2]) if match else ("C", comment)


def note_lines(
    notes: Notes, name: str, author: str, comment: str, *, implies_life: bool = False
) -> Iterator[str]:
    """Each line behind its prefix, so that no text can pass for cells or a rule."""
    texts = [(name, notes.name), (author, notes.author)]
    for prefix, text in [
        *(pair for pair in texts if pair[1]),
        *((comment, c) for c in notes.comments),
    ]:
        for line in re.split(r"\r\n?|\n", text):
            named = implies_life and prefix == comment and rule_remarked(line)
            yield prefix + (f"({line})" if named and spec_of(named) != LIFE else line)
