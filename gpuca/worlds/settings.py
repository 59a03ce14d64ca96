"""Turns the rule and the edges that a user gives a world into values."""

import os

from gpuca.base.arguments import checked_seed
from gpuca.base.files import FileName
from gpuca.base.geometry import Size
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import RuleSpec, parse_rule
from gpuca.rules.grids import Grid
from gpuca.rules.rule import Rule
from gpuca.worlds.own_rules import NumpyRule
from gpuca.worlds.rule_files import DECORATE, numpy_rule_named

RuleChoice = FileName | NumpyRule | Rule | RuleSpec


def read_rule(rule: RuleChoice) -> NumpyRule | RuleSpec:
    """Runs any file that it names, so a rule's name from a file must go to `parse_rule` instead."""
    if isinstance(rule, NumpyRule | RuleSpec):
        return rule
    if isinstance(rule, Rule):
        return RuleSpec(rule)
    if callable(rule):
        raise ValueError(f"{getattr(rule, '__name__', rule)} is not a rule yet: {DECORATE}")
    text = os.fspath(rule) if isinstance(rule, os.PathLike) else rule
    return (isinstance(text, str) and numpy_rule_named(text)) or parse_rule(text)


def find_rule(rule: RuleChoice, row: bool = False) -> RuleSpec:
    """`row` is for a world of that one row. A numpy rule is traced as its function now stands."""
    found = read_rule(rule)
    return RuleSpec(found.traced(row)) if isinstance(found, NumpyRule) else found


def dynamics_for(
    rule: RuleChoice, boundary: str | None, seed: int, row: bool = False
) -> tuple[Dynamics, Size]:
    """With the size that the rule's suffix asks for, in which a side of 0 is left open."""
    spec = find_rule(rule, row)
    edges = spec.grid or Grid.named("dead" if boundary is None else boundary)
    if boundary not in (None, edges.name):
        raise ValueError(f"the rule {spelled(spec)} has {edges.name} edges, and not {boundary}")
    return Dynamics(spec.rule, edges, checked_seed(seed)), spec.size


def spelled(spec: RuleSpec) -> str:
    return spec.rule.name + (spec.grid.suffix(*spec.size) if spec.grid else "")
