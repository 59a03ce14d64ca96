"""Watch and edit a world in a window."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from functools import partial

from gpuca import load
from gpuca.cli.exits import Exit
from gpuca.cli.options import SOURCE_HELP, add_world_options, world_options
from gpuca.viewer.controls import HELP


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", default="life", metavar="SOURCE", help=SOURCE_HELP)
    add_world_options(parser)
    parser.epilog, parser.formatter_class = HELP, RawDescriptionHelpFormatter


def execute(arguments: Namespace) -> Exit:
    from gpuca.viewer.window import show

    make_world = partial(load, arguments.source, **world_options(arguments), path=arguments.path)
    show(make_world, arguments.device, arguments.palette, arguments.density)
    return Exit.OK
