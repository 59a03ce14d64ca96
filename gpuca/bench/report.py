"""Results as JSON, as a table, and beside earlier ones."""

import json
import os
import platform
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gpuca import Device, FileFormatError, __version__
from gpuca.bench.harness import Result

Report = dict[str, Any]

MARGIN = 0.1
"""A regression is a best run that is this much slower than the earlier worst."""
MAX_BYTES = 1 << 24


def report_of(results: Iterable[Result], device: Device, path: str, engine: str) -> Report:
    return {
        "gpuca": __version__,
        "renderer": device.renderer,
        "driver": device.driver,
        "path": path,
        "engine": engine,
        "system": f"{platform.system()} {platform.machine()}, {os.cpu_count()} CPUs",
        "results": [result.record() for result in results],
    }


def describe(report: Report) -> str:
    return "{renderer}, OpenGL {driver}, {path} path, {engine} engine".format(
        **{"engine": "gpu"} | report
    )


def table(report: Report) -> Iterator[str]:
    yield f"{describe(report)}; {report['system']}"
    yield f"{'best':>40}{'median':>10}{'spread':>8}  {'a second':14}{'a run':>11}{'first':>9}"
    for row in report["results"]:
        spread = 1 - row["worst"] / row["best"]
        yield (
            f"{row['name']:30}{row['best']:10.3g}{row['median']:10.3g}{spread:8.0%}  "
            f"{row['unit']:14}{1000 * min(row['seconds']):8.2f} ms{row['warm_up_seconds']:7.2f} s"
        )


@dataclass(frozen=True)
class Baseline:
    machine: str
    rates: dict[str, tuple[float, float]]
    """The best and the worst, by workload."""

    @classmethod
    def read(cls, path: str) -> "Baseline":
        try:
            if Path(path).stat().st_size > MAX_BYTES:
                raise ValueError("it is too long")
            report = json.loads(Path(path).read_bytes())
            rates = {
                row["name"]: (float(row["best"]), float(row["worst"])) for row in report["results"]
            }
            if not all(0 < rate < float("inf") for pair in rates.values() for rate in pair):
                raise ValueError("a rate is not a positive number")
            return cls(describe(report), rates)
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise FileFormatError(f"{path} is not from `gpuca bench --json`: {cause}") from None

    def compare(self, report: Report) -> list[str]:
        """Adds `change` and `regressed` to each result measured before, and describes it."""
        lines = [f"against {self.machine}:"]
        for row in report["results"]:
            if row["name"] not in self.rates:
                lines.append(f"{row['name']:30} was not measured")
                continue
            best, worst = self.rates[row["name"]]
            row["change"] = row["best"] / best - 1
            row["regressed"] = row["best"] < (1 - MARGIN) * worst
            verdict = "  REGRESSION" if row["regressed"] else ""
            lines.append(f"{row['name']:30}{row['change']:+10.0%}{verdict}")
        return lines
