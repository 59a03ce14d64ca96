"""Turns the rule and the edges that a user gives a world into values."""

from gpuca.base.arguments import checked_seed
from gpuca.base.geometry import Size
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import RuleSpec, parse_rule
from gpuca.rules.grids import Grid
from gpuca.rules.rule import Rule

RuleChoice = str | Rule


def find_rule(rule: RuleChoice) -> RuleSpec:
    return RuleSpec(rule) if isinstance(rule, Rule) else parse_rule(rule)


def dynamics_for(rule: RuleChoice, boundary: str | None, seed: int) -> tuple[Dynamics, Size]:
    """With the size that the rule's suffix asks for, in which a side of 0 is left open."""
    spec = find_rule(rule)
    edges = spec.grid or Grid.named("dead" if boundary is None else boundary)
    if boundary not in (None, edges.name):
        raise ValueError(f"the rule {rule} has {edges.name} edges, and not {boundary}")
    return Dynamics(spec.rule, edges, checked_seed(seed)), spec.size
