"""`-o -`, which writes the world to standard output as RLE."""

import sys
from argparse import Action, ArgumentParser, Namespace
from typing import Any

from gpuca import World
from gpuca.base.files import blaming
from gpuca.base.geometry import Box
from gpuca.cli.messages import abandon

NAME = "standard output"


class AddOutput(Action):
    """Keeps `-` apart from the files."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, option_string: Any = None
    ) -> None:
        if values == "-":
            namespace.piped = True
        else:
            namespace.output = [*namespace.output, values]


def pipe(world: World, region: Box | None) -> None:
    text = world.to_rle(region)
    with world.team.together(), blaming(NAME):
        try:
            if world.team.leads:
                sys.stdout.buffer.write(text.encode("utf-8", "surrogateescape"))
                sys.stdout.buffer.flush()
        except OSError:
            abandon(sys.stdout)
            raise
