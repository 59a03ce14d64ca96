"""Which class a rule's worlds have."""

from gpuca.rules.rule import Rule
from gpuca.worlds.life import Life
from gpuca.worlds.sand import Sand
from gpuca.worlds.world import World


def kind_for(rule: Rule) -> type[World]:
    if rule.option[0] == "materials":
        return Sand
    return Life if rule.has_notation else World
