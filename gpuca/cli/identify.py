"""Say whether a pattern is a still life, an oscillator or a spaceship, or how long it lives."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from fractions import Fraction

from gpuca.analysis.identity import Identity, identify
from gpuca.analysis.settling import LIMIT
from gpuca.cli.messages import progress_bar
from gpuca.cli.options import SOURCE_HELP, add_world_options, at_least, load_source
from gpuca.cli.statuses import Exit
from gpuca.worlds.board import Board


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add(
        "--limit",
        type=at_least(1),
        default=LIMIT,
        metavar="N",
        help=f"the generations to look ahead (default: {LIMIT})",
    )
    add("--json", action="store_true", help="print one object")
    add_world_options(parser, palette=False)


def execute(arguments: Namespace) -> Exit:
    world = load_source(arguments)
    with progress_bar(arguments.limit, "generation") as reach:

        def watcher(copy: Board) -> None:
            reach(copy.generation - world.generation)

        found = identify(world, arguments.limit, watcher)
    if arguments.json:
        print(json.dumps(asdict(found) | {"rule": world.rule, "population": world.population}))
    else:
        print(*(f"{name:14}{value}" for name, value in described(found)), sep="\n")
    return Exit.NOT_STABLE if found.reason else Exit.OK


def described(found: Identity) -> Iterator[tuple[str, object]]:
    yield "kind", found.kind or f"none: {found.reason or 'it does not come back as it is'}"
    if found.period and found.displacement:
        yield "period", f"{found.period:,}"
        if any(found.displacement):
            yield "displacement", f"{found.displacement}: {speed(found.displacement, found.period)}"
    elif found.lifespan is not None:
        yield "lifespan", f"{found.lifespan:,}"
    if found.apgcode:
        yield "apgcode", found.apgcode
    if found.objects is not None and found.objects != {found.apgcode: 1}:
        counts = (f"{count:,} {code}" for code, count in found.objects.items())
        yield "objects" if found.kind else "leaves", ", ".join(counts) or "nothing"


def speed(displacement: tuple[int, int], period: int) -> str:
    lesser, greater = sorted(map(abs, displacement))
    if 0 < lesser < greater:
        return f"({greater},{lesser})c/{period} oblique"
    cells, steps = Fraction(greater, period).as_integer_ratio()
    ratio = f"{cells if cells > 1 else ''}c{f'/{steps}' if steps > 1 else ''}"
    return f"{ratio} {'diagonal' if lesser else 'orthogonal'}"
