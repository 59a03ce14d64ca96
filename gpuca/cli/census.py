"""Count the objects that random soups leave, or those in a pattern."""

import csv
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from gpuca.analysis.settling import LIMIT
from gpuca.analysis.soups.census import SoupCensus, SoupSearch
from gpuca.cli.messages import note, progress_bar
from gpuca.cli.options import SOURCE_HELP, WORLD_OPTIONS, add_world_options, at_least, load_source
from gpuca.cli.statuses import Exit
from gpuca.formats.patterns.soups import SYMMETRIES

SOUP_OPTIONS = ("rule", "seed", "symmetry", "limit")


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True).add_argument
    what("source", nargs="?", metavar="SOURCE", help=SOURCE_HELP)
    what("--soups", type=at_least(1), metavar="N", help="run so many soups until they settle")
    add = parser.add_argument
    add("--symmetry", metavar="NAME", help=f"of the soups: {', '.join(SYMMETRIES)} (default: C1)")
    add(
        "--limit",
        type=at_least(1),
        metavar="N",
        help=f"the generations that a soup has to settle in (default: {LIMIT})",
    )
    form = parser.add_mutually_exclusive_group().add_argument
    form("--csv", action="store_true", help="print CSV, and not a table")
    form("--json", action="store_true", help="print one object")
    add_world_options(parser, palette=False)


def execute(arguments: Namespace) -> Exit:
    options = {*WORLD_OPTIONS, *SOUP_OPTIONS}
    given = {
        name: value
        for name, value in vars(arguments).items()
        if name in options and value is not None
    }
    for name in sorted(given.keys() - (SOUP_OPTIONS if arguments.soups else WORLD_OPTIONS)):
        raise ValueError(
            f"--{name} is for a census of {'a SOURCE' if arguments.soups else '--soups'}"
        )
    if not arguments.soups:
        world = load_source(arguments)
        counts = world.census()
        record = {"rule": world.rule, "generation": world.generation, "counts": counts}
        show(arguments, record, ("apgcode", "count"), [*counts.items()])
        return Exit.OK
    if arguments.engine != "auto":
        raise ValueError("--engine is for a census of a SOURCE")
    search = SoupSearch(arguments.soups, **given, device=arguments.device, path=arguments.path)
    status = Exit.OK
    try:
        with progress_bar(arguments.soups, "soup") as reach:
            search.run(reach)
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    found = search.result()
    if status:
        note(f"interrupted: this is the census of the first {found.soups:,} soups")
    rows = [
        (code, count, count / found.soups, found.samples[code])
        for code, count in found.counts.items()
    ]
    show(arguments, asdict(found), ("apgcode", "count", "per_soup", "sample"), rows, summary(found))
    return status


def summary(found: SoupCensus) -> str:
    each = found.objects / max(1, found.soups - found.unsettled)
    return (
        f"{found.soups:,} soups of {found.rule}, {found.symmetry}, seed {found.seed}: "
        f"{found.objects:,} objects, {each:.2f} a soup; {found.unsettled:,} did not settle"
    )


def show(
    arguments: Namespace,
    record: object,
    heads: tuple[str, ...],
    rows: Sequence[tuple[Any, ...]],
    title: str = "",
) -> None:
    if arguments.json:
        print(json.dumps(record))
    elif arguments.csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows([heads, *rows])
    else:
        print(*filter(None, [title]), *table(heads, rows), sep="\n")


def table(heads: tuple[str, ...], rows: Sequence[tuple[Any, ...]]) -> Iterator[str]:
    """The apgcode comes last, as some are very long."""
    forms = {int: "{:,}", float: "{:.6f}", str: "{}"}
    lines = [[forms[type(one)].format(one) for one in (*row[1:], row[0])] for row in (heads, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for *fields, code in lines:
        yield "  ".join([*map(str.rjust, fields, widths), code])
