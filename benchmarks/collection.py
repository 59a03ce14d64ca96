"""Runs pattern files beside bgolly: `python -m benchmarks.collection FOLDER...`."""

import math
import sys
from collections import Counter
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import gpuca
from benchmarks.golly import RULES_FOLDER, algorithm_for, bgolly
from gpuca.formats.patterns.lookup import find_pattern
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.writing import format_of
from gpuca.formats.patterns.zips import PATTERN_ENDINGS, split_path
from gpuca.formats.text import encoded
from gpuca.rules.families import RuleSpec
from gpuca.worlds.from_pattern import world_of
from gpuca.worlds.saving import pattern_of

STEPS = 100


def pattern_files(folder: Path) -> list[Path]:
    """Those in zips too, as archive.zip/inner.rle."""
    paths = [*folder.rglob("*")]
    for archive in folder.rglob("*.zip"):
        paths += [archive / member for member in ZipFile(archive).namelist()]
    return sorted(p for p in paths if format_of(p) in PATTERN_ENDINGS and p.name[0] != ".")


def unzipped(path: Path, scratch: Path) -> Path:
    archive, member = split_path(str(path))
    return Path(ZipFile(archive).extract(member, scratch)) if member else path


def shape_of(pattern: Pattern) -> str:
    """The same for the same cells, wherever they are."""
    return pattern.placed(-pattern.box.x, -pattern.box.y).tree.compact().digest


def outcome(path: Path, scratch: Path, most_cells: float = math.inf) -> str:
    """Compares every cell after 100 generations, and the position where bgolly can give it."""
    try:
        pattern = find_pattern(path)
        if (
            max(pattern.box.area, math.prod(pattern.spec.size)) * pattern.spec.rule.reach
            > most_cells
        ):
            return "left out"
        world = world_of(pattern, None, None, 0, None, None)
        start = pattern.generation
        del pattern  # it and the world may fill most of the memory
        world.step(STEPS)
        ours = pattern_of(world)
    except gpuca.TooLargeError:
        return "too large"
    except gpuca.FileFormatError as error:
        if "is not supported" not in str(error):
            raise
        return "another rule"

    rule, algorithm = world.dynamics.rule, algorithm_for(world.dynamics.rule)
    placed = rule.family != "larger" and not rule.background.value and world.population > 0
    del world
    if placed and algorithm == "QuickLife":
        algorithm = "HashLife"
    output = scratch / ("golly.mc" if placed else "golly.rle")
    path, rules = unzipped(path, scratch), scratch if rule.attachment else RULES_FOLDER
    if rule.attachment:  # bgolly looks in one folder, and for .rule files alone
        (scratch / f"{rule.name}.rule").write_bytes(encoded([rule.attachment]))
    try:
        population = bgolly(path, STEPS, output, algorithm, start, rules)
    except CalledProcessError:  # a rule by name, such as Life
        population = bgolly(path, STEPS, output, "RuleLoader", start)
    theirs = find_pattern(output, RuleSpec(rule))
    if shape_of(ours) != shape_of(theirs) or ours.population != population:
        return "DIFFERS"
    return "PLACED APART" if placed and ours.box != theirs.box else "agrees"


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        for folder in sys.argv[1:]:
            tally: Counter[str] = Counter()
            for file in pattern_files(Path(folder)):
                tally[result := outcome(file, Path(name))] += 1
                if result not in ("agrees", "another rule"):
                    print(f"{file}: {result}", flush=True)
            print(f"{folder}: {dict(tally)}", flush=True)
