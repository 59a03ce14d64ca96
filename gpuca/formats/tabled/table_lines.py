"""Reads the lines of a @TABLE section, or of a .table file."""

import re
from collections.abc import Collection

from gpuca.base.arguments import suggestion
from gpuca.rules.tabled.transitions import (
    NEIGHBOURHOODS,
    SYMMETRIES,
    Entry,
    Transition,
    Transitions,
)

KEYS = "n_states", "neighborhood", "symmetries"
SETTING = re.compile(r"(n_states|neighbou?rhood|symmetries)\s*[:=]\s*(.*)", re.IGNORECASE)
VARIABLE = re.compile(r"var\s+([^\s={},]+)(.*)", re.IGNORECASE)
STATE = re.compile(r"(\d{1,9})\W*")
"""Tables that Golly runs have stray marks after a number."""


class TableReader:
    """Takes each line in turn, without its comment. A fault is a ValueError."""

    def __init__(self) -> None:
        self._states, self._shape, self._symmetry = 0, "", ""
        self._variables: dict[str, Entry] = {}
        self._lines: list[Transition] = []

    def take(self, line: str) -> None:
        if setting := SETTING.fullmatch(line):
            self._set(setting[1].lower(), setting[2])
            return
        self._check_settings()
        if variable := VARIABLE.fullmatch(line):
            entries = [*map(self._entry, re.findall(r"[^\s={},]+", variable[2]))]
            if not entries:
                raise ValueError("a variable is written as in var a = {0,1,2}")
            states = dict.fromkeys(state for entry in entries for state in entry.states)
            self._variables[variable[1]] = Entry(tuple(states), variable[1])
        else:
            self._lines.append(self._transition(line))

    def result(self) -> Transitions:
        self._check_settings()
        symmetry = SYMMETRIES[self._shape][self._symmetry]
        return Transitions(self._states, NEIGHBOURHOODS[self._shape], symmetry, tuple(self._lines))

    @property
    def _settings(self) -> tuple[int, str, str]:
        return self._states, self._shape, self._symmetry

    def _set(self, key: str, value: str) -> None:
        before = self._settings
        if key == "n_states":
            if not re.fullmatch(r"\d{1,3}", value) or not 2 <= int(value) <= 256:
                raise ValueError(f"n_states must be from 2 to 256, not {value:.30}")
            self._states = int(value)
        elif key == "symmetries":
            self._symmetry = value
        else:
            self._shape = spelled("neighborhood", value, NEIGHBOURHOODS)
        if self._shape and self._symmetry:
            self._symmetry = spelled("symmetry", self._symmetry, SYMMETRIES[self._shape])
        if (self._lines or self._variables) and before != self._settings:
            raise ValueError(f"{key} changes here: a table has one, before its other lines")

    def _check_settings(self) -> None:
        for key, value in zip(KEYS, self._settings, strict=True):
            if not value:
                raise ValueError(f"a table starts with {', '.join(KEYS)}, and this lacks {key}")

    def _transition(self, line: str) -> Transition:
        count, words = len(NEIGHBOURHOODS[self._shape]) + 1, re.findall(r"[^\s,]+", line)
        if "," not in line and self._states <= 10 and re.match(rf"\d{{{count}}}", line):
            words = [*words[0]]
        if len(words) < count or all(map(self._is_entry, words[count:] or [""])):
            raise ValueError(f"a transition has {count} entries, and this line has {len(words)}")
        transition = Transition(tuple(map(self._entry, words[:count])))
        *inputs, result = transition.entries
        if len(result.states) > 1 and result not in inputs:
            raise ValueError(
                f"the result, {result.variable:.30}, must be a state or a variable among the inputs"
            )
        return transition

    def _is_entry(self, word: str) -> bool:
        return word in self._variables or bool(STATE.fullmatch(word))

    def _entry(self, word: str) -> Entry:
        if word in self._variables:
            return self._variables[word]
        if not (number := STATE.fullmatch(word)):
            raise ValueError(f"{word!r:.30} is neither a state nor a variable from an earlier line")
        if int(number[1]) >= self._states:
            raise ValueError(f"there is no state {number[1]}, as n_states is {self._states}")
        return Entry((int(number[1]),))


def spelled(what: str, name: str, choices: Collection[str]) -> str:
    for known in choices:
        if known.lower() == "".join(name.lower().split()):
            return known
    raise ValueError(f"the {what} {name!r:.40} is not supported: {suggestion(name, choices)}")
