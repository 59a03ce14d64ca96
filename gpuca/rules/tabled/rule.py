"""A rule from one of Golly's rule files.

Its table's lines (transitions.py) become a tree (trees.py), and that a kernel (kernels.py).
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gpuca.rules.kernel import Kernel
from gpuca.rules.rule import Rule
from gpuca.rules.tabled.kernels import kernel_for, update_for
from gpuca.rules.tabled.transitions import Transitions
from gpuca.rules.tabled.trees import Tree
from gpuca.tracing.wiring import Wiring


@dataclass(frozen=True)
class Tabled(Rule):
    title: str
    text: str = field(repr=False)
    """That of a .rule file, from which all the rest is read."""
    tree: Tree = field(compare=False, repr=False)
    transitions: Transitions | None = field(compare=False, repr=False)
    """None if the file has the tree itself."""
    names: Mapping[int, str] = field(compare=False, repr=False)
    palette: Mapping[int, tuple[int, ...]] = field(compare=False, repr=False)

    family = "tabled"

    @property
    def name(self) -> str:
        return self.title

    @property
    def states(self) -> tuple[int, ...]:
        return tuple(range(self.tree.states))

    @cached_property
    def kernel(self) -> Kernel:
        return kernel_for(self.update)

    @cached_property
    def update(self) -> Wiring | Tree:
        return update_for(self.tree)

    @property
    def isotropic(self) -> bool:
        return False

    @property
    def needs_bounds(self) -> bool:
        return self.tree.stirs_empty_space

    @cached_property
    def detached(self) -> Rule:
        return replace(self, transitions=None)

    @property
    def attachment(self) -> str:
        return self.text

    @property
    def option(self) -> tuple[str, Any]:
        return "rule", self

    @property
    def definition(self) -> dict[str, Any]:
        return {"rule_file": self.text}

    @property
    def state_names(self) -> Mapping[int, str]:
        return {state: self.names.get(state, name) for state, name in super().state_names.items()}

    @property
    def colours(self) -> Mapping[int, tuple[int, ...]]:
        return self.palette
