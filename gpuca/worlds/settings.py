"""Turns the rule and the edges that a user gives a world into values."""

import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import checked_seed
from gpuca.base.files import FileName
from gpuca.base.geometry import Size
from gpuca.formats.tabled.finding import given_rule
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import RuleSpec, spelled
from gpuca.rules.grids import Grid
from gpuca.rules.rule import Rule
from gpuca.worlds.own_rules import NumpyRule
from gpuca.worlds.rule_files import DECORATE, numpy_rule_named

RuleChoice = FileName | NumpyRule | Rule | RuleSpec
SeedChoice = int | Sequence[int] | NDArray[np.integer]
"""A list is for a batch, with one for each world."""


def read_rule(rule: RuleChoice | Sequence[RuleChoice]) -> NumpyRule | RuleSpec:
    """Runs any file that it names, so a rule's name from a file must go to `named_rule` instead."""
    if isinstance(rule, NumpyRule | RuleSpec):
        return rule
    if isinstance(rule, Rule):
        return RuleSpec(rule)
    if callable(rule):
        raise ValueError(f"{getattr(rule, '__name__', rule)} is not a rule yet: {DECORATE}")
    if not isinstance(rule, str | os.PathLike):
        raise ValueError(
            f"rule {rule!r:.60} is not supported: it must be a short text or a gpuca.rule"
        )
    return numpy_rule_named(os.fspath(rule)) or given_rule(os.fspath(rule))


def find_rule(rule: RuleChoice | Sequence[RuleChoice], row: bool = False) -> RuleSpec:
    """`row` is for a world of that one row. A numpy rule is traced as its function now stands."""
    found = read_rule(rule)
    return RuleSpec(found.traced(row)) if isinstance(found, NumpyRule) else found


def dynamics_for(
    rule: RuleChoice | Sequence[RuleChoice], boundary: str | None, seed: object, row: bool = False
) -> tuple[Dynamics, Size]:
    """With the size that the rule's suffix asks for, in which a side of 0 is left open."""
    spec = find_rule(rule, row and boundary != "infinite")
    edges = spec.grid or Grid.named("dead" if boundary is None else boundary)
    if boundary not in (None, edges.name):
        raise ValueError(f"the rule {spelled(spec)} has {edges.name} edges, and not {boundary}")
    return Dynamics(spec.rule, edges, checked_seed(seed)), spec.size


def is_list(value: object) -> bool:
    """Whether a batch's seed or rule is one for each world."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)
