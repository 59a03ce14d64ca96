"""Watch and edit a world in a window."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from gpuca import Device, World, load
from gpuca.cli.options import SOURCE_HELP, add_world_options, at_least, world_options
from gpuca.cli.statuses import Exit
from gpuca.gl.discovery import Seat
from gpuca.viewer.model.session import Settings, name_of, opens_paused
from gpuca.viewer.shortcuts import help_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", default="life", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument(
        "--history",
        type=at_least(0),
        metavar="MIB",
        help="memory for rewind and undo (default: two snapshots' worth, from 512 to 4096)",
    )
    add_world_options(parser)
    parser.epilog, parser.formatter_class = help_text(), RawDescriptionHelpFormatter


def execute(arguments: Namespace) -> Exit:
    from gpuca.viewer.window import check_choice, opened

    source, history = arguments.source, arguments.history

    def make_world(device: Device) -> World:
        check_choice(device, arguments.device)
        is_named = arguments.device is not None or arguments.path is not None
        engine = "gpu" if is_named and arguments.engine == "auto" else arguments.engine
        seat = Seat(device, engine=engine)
        return load(source, **world_options(arguments), device=seat, path=arguments.path)

    settings = Settings(arguments.palette, arguments.density, history and history << 20)
    with opened(make_world, name_of(source), opens_paused(source), settings) as viewer:
        viewer.run()
    return Exit.OK
