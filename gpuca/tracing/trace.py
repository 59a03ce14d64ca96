"""Calls a rule's function on stand-ins, and gives the circuit that it has wired up."""

import inspect
import sys
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from importlib import import_module
from types import FunctionType
from typing import Any

import numpy as np

from gpuca.base.errors import TraceError
from gpuca.circuits.circuit import Circuit, Wire, Wires, any_of, at_least, inputs_behind
from gpuca.circuits.numbers import Number, chosen
from gpuca.circuits.proofs import is_never_set
from gpuca.tracing.arrays import Array
from gpuca.tracing.call import CALL, Call, Doubt, Line, Refusal, users_line
from gpuca.tracing.clock import Branches, Clock
from gpuca.tracing.fields import Field
from gpuca.tracing.functions import coordinate
from gpuca.tracing.lifting import Lifter
from gpuca.tracing.luck import Fractions, Generator, Luck
from gpuca.tracing.wiring import MOST_GATES, Odds, Wiring, inputs_for, tried

GIVEN = "rng", "generation", "x", "y"
"""The parameters that a function may name, after the cells."""


@dataclass(frozen=True)
class Source:
    """A function, and how to call it."""

    function: FunctionType
    settings: Mapping[str, Any] = field(default_factory=dict)
    """For its other parameters."""
    ndim: int = 2

    def arguments(self, offered: Mapping[str, Any]) -> dict[str, Any]:
        """Those that it takes after the cells, given a value for each of `GIVEN`."""
        named = [*inspect.signature(self.function).parameters][1:]
        return {name: offered[name] for name in GIVEN if name in named}

    def __call__(self, *given: Any, **named: Any) -> Any:
        """While a rule is being traced, it calls a copy that knows about stand-ins."""
        function, settings = self.function, dict(self.settings)
        if CALL.get(None):
            function, settings = Lifter(function).lift((function, settings))
        return function(*given, **settings | named)

    def __reduce__(self) -> tuple[Any, ...]:
        """pickle finds a function by its name, which the decorator may have given to the rule."""
        module, name = self.function.__module__, self.function.__qualname__
        rule = getattr(sys.modules.get(module), name, None)
        if getattr(getattr(rule, "source", None), "function", None) is self.function:
            return source_of_rule, (module, name, self.settings, self.ndim)
        return Source, (self.function, self.settings, self.ndim)

    @property
    def line(self) -> Line:
        return Line(self.function.__code__.co_filename, self.function.__code__.co_firstlineno)


def source_of_rule(module: str, name: str, settings: Mapping[str, Any], ndim: int) -> Source:
    return Source(getattr(import_module(module), name).source.function, settings, ndim)


def trace(source: Source, states: int) -> Wiring:
    inputs = inputs_for(states)
    luck, cases, doubts, rows_only = Luck(inputs["coins"]), [], [], source.ndim == 1
    for branch in Branches():
        token = CALL.set(call := Call(source.ndim, inputs))
        try:
            with np.errstate(all="ignore"):  # a table has entries that never occur
                cases.append((traced_call(source, states, inputs, luck, branch), branch.taken))
        except Exception as error:
            cause = None if isinstance(error, Refusal) else error
            raise TraceError(explained(error, source.line)) from cause
        finally:
            CALL.reset(token)
        doubts += [doubt._replace(happens=doubt.happens & branch.taken) for doubt in call.doubts]
        rows_only |= call.rows_only

    inputs["wins"], odds = [*luck.wins.values()], tuple(one for _, one in luck.wins)
    for doubt in doubts:
        if not is_ruled_out(doubt, inputs, odds, states):
            raise TraceError((doubt.line or source.line).with_message(doubt.message))
    later = reduce(lambda rest, case: chosen(case[1], case[0], rest), cases[1:], cases[0][0])
    planes = later.digits(len(inputs["cells"]))
    used = inputs_behind(planes)
    wins = {wire: one for (_, one), wire in luck.wins.items() if wire in used}
    circuit = Circuit.between({**inputs, "wins": [*wins]}, planes)
    if circuit.gates > MOST_GATES:
        message = f"this takes {circuit.gates:,} gates, and a rule can have {MOST_GATES:,}"
        raise TraceError(
            source.line.with_message(f"{message}: use smaller tables, or fewer states")
        )
    return Wiring(states, circuit, tuple(wins.values()), rows_only)


def explained(error: Exception, otherwise: Line) -> str:
    running = users_line(reversed([*traceback.walk_tb(error.__traceback__)])) or otherwise
    if isinstance(error, Refusal):
        return (error.line or running).with_message(error)
    return running.with_message(f"{type(error).__name__}: {error}")


def traced_call(
    source: Source, states: int, inputs: Mapping[str, Wires], luck: Luck, branch: Branches
) -> Number:
    cells = Array(Field(np.dtype(np.uint8), Number.spelled(inputs["cells"]).within(0, states - 1)))
    arguments = source.arguments(
        {
            "rng": Generator(luck),
            "generation": Clock(Number.spelled(inputs["generation"]), branch),
            "x": coordinate("x"),
            "y": coordinate("y"),
        }
    )
    result = source(cells, **arguments)
    if isinstance(result, Fractions):
        result.refuse()
    if not isinstance(result, Array):
        raise Refusal(f"a rule must return an array like its cells, and not {result!r:.40}")
    try:
        result.part.check_whole()
    except Refusal as refusal:
        raise Refusal(str(refusal), result.line) from None
    if (number := result.field.number) is None:
        message = "the result may not be a whole number: use astype(int) or np.round"
        raise Refusal(message, result.line)
    CALL.get().rule_out(
        number.reaches(Number.always(states)) | ~number.reaches(Number.always(0)),
        f"the result may be from {number.least} to {number.most}, and the states are 0 to "
        f"{states - 1}: give the rule more states, or end it with % or np.clip",
        result.line,
    )
    return number


def is_ruled_out(
    doubt: Doubt, inputs: Mapping[str, Wires], odds: tuple[Odds, ...], states: int
) -> bool:
    """Given that each cell is in a state, and that a toss which wins also wins at better odds."""
    happens = Circuit.between(inputs, doubt.happens)
    if tried(happens, states).any():  # which is far quicker than a proof that fails
        return False
    valid = ~at_least(inputs["cells"], states)

    def wins_at(mine: Odds) -> Wire:
        pairs = zip(odds, inputs["wins"], strict=True)
        return any_of(wire for one, wire in pairs if one.toss == mine.toss and one <= mine)

    known = {"cells": [wire & valid for wire in inputs["cells"]], "wins": [*map(wins_at, odds)]}
    return is_never_set(happens(*{**inputs, **known}.values()))
