"""List the scenes, the patterns and the named rules."""

from argparse import ArgumentParser, Namespace
from typing import cast

from gpuca import NumpyRule
from gpuca.cli.messages import note
from gpuca.cli.statuses import Exit
from gpuca.formats.patterns.library import LIBRARY
from gpuca.rules.families import NAMED
from gpuca.worlds.rule_files import GALLERY, numpy_rule_named
from gpuca.worlds.scenes import SCENES


def add_arguments(parser: ArgumentParser) -> None:
    pass


def execute(arguments: Namespace) -> Exit:
    if arguments.device or arguments.path:
        note("the list is the same on every device and path")
    print("scenes:")
    for name, scene in SCENES.items():
        print(f"  {name:23}{scene.summary}")
    print("patterns:")
    for name, entry in LIBRARY.items():
        print(f"  {name:23}{entry.kind:32}{entry.discoverer or 'discoverer unknown'}")
    print("rules:")
    for name, rule in NAMED.items():
        print(f"  {name:23}{rule}")
    for name in GALLERY:
        print(f"  {name:23}{described(name)}")
    return Exit.OK


def described(name: str) -> str:
    """A rule of the gallery."""
    rule = cast(NumpyRule, numpy_rule_named(name))
    settings = (f"{key}={value}" for key, value in rule.parameters.items())
    return ", ".join([f"{rule.states} states", *settings])
