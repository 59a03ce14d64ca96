"""The `gpuca` command."""

import argparse
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

from gpuca import __version__
from gpuca.cli import bench, census, identify, info, listing, tune, verify, view
from gpuca.cli.messages import describe
from gpuca.cli.options import add_device_options
from gpuca.cli.run import command as run
from gpuca.cli.statuses import Exit
from gpuca.cluster.mpi import whole_job
from gpuca.cluster.team import ALONE

COMMANDS = {
    "run": run,
    "view": view,
    "identify": identify,
    "census": census,
    "list": listing,
    "info": info,
    "verify": verify,
    "bench": bench,
    "tune": tune,
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings, allow_abbrev=False)
        self._negative_number_matcher = re.compile(r"-\d")  # so that --region -5,-5,9,9 is a value

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def build_parser() -> Parser:
    parser = Parser(
        prog="gpuca", description="Life, falling sand and your own cellular automata on the GPU."
    )
    parser.add_argument("--version", action="version", version=f"gpuca {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        add_device_options(command)
        command.set_defaults(execute=module.execute)
    return parser


def main(words: Sequence[str] | None = None) -> int:
    words, team = (sys.argv[1:] if words is None else words) or ["view"], ALONE
    try:
        if "--mpi" in words:  # first, so that even a mistake in the options is told once
            team = whole_job()
        arguments = build_parser().parse_args(words)
        return int(arguments.execute(arguments))
    except KeyboardInterrupt:
        if team.size > 1:
            team.fail("gpuca: interrupted", Exit.INTERRUPTED)
        return Exit.INTERRUPTED
    except Exception as error:  # Python's own status would be 1, which means a mismatch
        message = describe(error)
    with suppress(OSError):  # the terminal may have hung up
        team.fail(f"gpuca: error: {message}", Exit.ERROR)
    return Exit.ERROR
