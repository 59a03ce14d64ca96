"""Sorts a batch's worlds into those that one kernel can step together. No OpenGL calls."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gpuca.base.packing import Worlds
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.kernel import Kernel
from gpuca.rules.rule import Background, Rule


@dataclass(frozen=True)
class Kin(Rule):
    """Stands for a sheet's Life-like rules. Each world looks its own up: see feeding.py."""

    one: Rule

    @property
    def name(self) -> str:
        return f"{self.one.name} and its kin"

    @property
    def states(self) -> tuple[int, ...]:
        return self.one.states

    @property
    def background(self) -> Background:
        return self.one.background

    @cached_property
    def kernel(self) -> Kernel:
        shared = self.one.family_kernel or self.one.kernel
        return replace(shared, defines={**shared.defines, "OWN_RULES": True}, uniforms={})

    @property
    def family_kernel(self) -> Kernel:
        return self.kernel


def kinship(rule: Rule) -> Hashable:
    """Rules for which this is the same can share a sheet."""
    shared = rule.family_kernel
    if shared and shared.defines.get("LOOKED_UP"):
        return shared.all_defines, rule.background
    return rule


def sort_by_kin(dynamics: Dynamics, count: int) -> list[Worlds]:
    """World 0 comes first."""
    if not dynamics.rules:
        return [np.arange(count)]
    groups = defaultdict(list)
    for world, rule in enumerate(dynamics.rules):
        groups[kinship(rule)].append(world)
    return [np.array(worlds) for worlds in groups.values()]


def sheet_dynamics(dynamics: Dynamics, worlds: Worlds) -> Dynamics:
    own = dynamics.of_worlds(worlds)
    return replace(own, rule=Kin(own.rule)) if own.rules else own
