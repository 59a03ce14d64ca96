"""Time named workloads on this device, and check their results."""

import json
import sys
from argparse import ArgumentParser, Namespace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from gpuca import Device, find_device
from gpuca.base.files import check_writable, ending
from gpuca.cli.options import add_imposed_engine, at_least
from gpuca.cli.statuses import Exit

if TYPE_CHECKING:
    from gpuca.bench.harness import Contender


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="WORKLOAD", help="a name, its start or a glob (default: all)")
    add("--list", action="store_true", help="only list the workloads")
    add("--repeats", type=at_least(1), default=5, metavar="N", help="timed runs each (default: 5)")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--plot", metavar="FILE", help="draw rate against size in a .png or .svg")
    add("--compare", metavar="OLD.json", help="exit with 1 on a regression beyond the noise")
    add_imposed_engine(parser)


def chosen(
    names: list[str], device: Device, path: str, engine: str, folder: Path
) -> "list[Contender]":
    from gpuca.bench.features import feature_contenders
    from gpuca.bench.workloads import WORKLOADS

    suited = [w for w in WORKLOADS if device.hardware or not w.hardware_only or w.name in names]
    if engine == "hashlife":
        known = [
            w.contender(device, path, engine) for w in suited if w.name.startswith("unbounded")
        ]
    else:
        known = [w.contender(device, path) for w in suited]
        known += feature_contenders(device, path, folder)
    picked = {}
    for name in names or ["*"]:
        found = {
            c.name: c
            for c in known
            if fnmatchcase(c.name, name) or fnmatchcase(c.name, f"{name}-*")
        }
        if not found:
            raise ValueError(
                f"no workload matches {name!r}: see gpuca bench --engine {engine} --list"
            )
        picked.update(found)
    return list(picked.values())


def execute(arguments: Namespace) -> Exit:
    from tqdm import tqdm

    from gpuca.bench.harness import WrongResult, race
    from gpuca.bench.report import Baseline, report_of, table

    if arguments.list and (arguments.json or arguments.plot or arguments.compare):
        raise ValueError("--list times nothing, so it takes no --json, --plot or --compare")
    device = find_device(arguments.device)
    path = device.choose_path(arguments.path)
    baseline = Baseline.read(arguments.compare) if arguments.compare else None
    with TemporaryDirectory() as folder:
        contenders = chosen(arguments.names, device, path, arguments.engine, Path(folder))
        if arguments.list:
            print(*(contender.name for contender in contenders), sep="\n")
            return Exit.OK
        if baseline and not any(contender.name in baseline.rates for contender in contenders):
            raise ValueError(f"{arguments.compare} has none of these workloads")
        if arguments.plot:
            from gpuca.bench.plot import plot

            if ending(arguments.plot) not in (".png", ".svg"):
                raise ValueError(f"{arguments.plot}: a plot must end in .png or .svg")
            if not any("family" in contender.facts for contender in contenders):
                raise ValueError("a plot needs a stepping workload, such as life")
            check_writable(arguments.plot)
        try:
            results = race(contenders, arguments.repeats, partial(tqdm, disable=None, leave=False))
        except WrongResult as error:
            print(f"gpuca: {error}", file=sys.stderr)
            return Exit.MISMATCH

    report = report_of(results, device, path, arguments.engine)
    comparison = baseline.compare(report) if baseline else []
    print(
        json.dumps(report, indent=1) if arguments.json else "\n".join([*table(report), *comparison])
    )
    if arguments.plot:
        plot(report, arguments.plot)
    return Exit.MISMATCH if any(row.get("regressed") for row in report["results"]) else Exit.OK
