"""What a run notes in its snapshots, so that `--resume` can take it up again."""

import json
import os
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gpuca import World
from gpuca.base.errors import FileFormatError
from gpuca.base.files import ending
from gpuca.base.geometry import Box
from gpuca.cli.options import WORLD_OPTIONS
from gpuca.formats.patterns.lookup import is_pattern_name
from gpuca.formats.snapshot import SnapshotReader, digest, fields_of
from gpuca.worlds.rule_files import file_named
from gpuca.worlds.scenes import find_scene
from gpuca.worlds.settings import find_rule
from gpuca.worlds.vastness import checksum_if_any

DEFINING_OPTIONS = (*WORLD_OPTIONS, "steps", "every", "until_stable", "longest_period")


@dataclass
class Journal:
    command: dict[str, Any]
    start: int
    """The generation that the run first started from."""
    stable_at: int | None = None
    period: int | None = None
    frame: Box | None = None
    """The region that an unbounded world's recordings show."""
    finished: bool = False

    # Digests, by which the run knows its files again. A snapshot from gpuca 0.1.0 has none.
    source: str | None = None
    statistics: tuple[int, str] | None = None
    """How many rows were on the disk, and their digest."""
    recordings: list[str] | None = None

    @property
    def target(self) -> int:
        return self.start + int(self.command["steps"])

    def is_complete(self, generation: int) -> bool:
        return generation in (self.stable_at, self.target)

    def samples_before(self, generation: int) -> int:
        return -(-(generation - self.start) // int(self.command["every"]))

    def is_sampled(self, generation: int) -> bool:
        return (generation - self.start) % int(self.command["every"]) == 0


def command_of(arguments: Namespace) -> dict[str, Any]:
    """The options that decide a run's results, as they come back from JSON."""
    options = {name: getattr(arguments, name) for name in DEFINING_OPTIONS}
    return dict(json.loads(json.dumps(options)), source=os.path.basename(arguments.source))


def snapshots_of(arguments: Namespace) -> list[str]:
    return [path for path in arguments.output if ending(path) == ".npz"]


def rule_text(rule: str | None) -> str:
    """What the rule's file holds, if it has one."""
    if python := file_named(rule or ""):
        return Path(python).read_bytes().hex()
    return find_rule(rule).rule.attachment if rule else ""


def source_digest(arguments: Namespace, world: Callable[[], World]) -> str:
    """Of the world that the source gives, where that can change from one run to the next."""
    source, text = arguments.source, rule_text(arguments.rule)
    if os.path.realpath(source) in map(os.path.realpath, arguments.output):
        # The run writes over it, so it is known by its place, and a rule's file by its text.
        folder = os.path.dirname(os.path.realpath(snapshots_of(arguments)[0]))
        rule = {"rule": text} if text else {}
        return digest({"place": os.path.relpath(os.path.realpath(source), folder), **rule})
    named = ending(source) != ".toml" and (find_scene(source) or is_pattern_name(source))
    if named and source != "-" and arguments.materials is None and not text:
        return digest({"name": source})
    start = world()
    checksum = checksum_if_any(start) or start.tree().compact().digest
    cells = {"checksum": checksum, "origin": start.origin, "generation": start.generation}
    return digest(cells | fields_of(start.dynamics, start.width, start.height))


def read_journal(path: str) -> Journal | None:
    with open(path, "rb") as file:
        run = SnapshotReader(file, path).header.run
    return Journal(**run) if run else None


def find_checkpoint(arguments: Namespace, source: str) -> tuple[str, Journal] | None:
    """The snapshot to resume from, if there is one. Refuses to overwrite an unfinished run."""
    found = None
    for path in filter(os.path.isfile, snapshots_of(arguments)):
        try:
            journal = read_journal(path)
        except FileFormatError:
            if arguments.resume:
                raise
            continue
        unfinished = journal is not None and not journal.finished
        if not arguments.resume:
            if unfinished:
                raise ValueError(
                    f"{path} is the checkpoint of an unfinished run: "
                    "add --resume to go on, or delete it to start again"
                )
        elif journal and not disagreement(journal, arguments, source):
            found = found or (path, journal)
        elif unfinished or os.path.realpath(path) != os.path.realpath(arguments.source):
            cause = disagreement(journal, arguments, source)
            raise ValueError(f"cannot resume from {path}: {cause}")
    return found


def disagreement(journal: Journal | None, arguments: Namespace, source: str) -> str:
    """Why it is not this run's journal, or nothing if it is. `source` is a digest."""
    if journal is None:
        return "`gpuca run` did not write it"
    now = command_of(arguments)
    changes = [
        f"{name.replace('_', '-')} was {'not given' if was is None else was}"
        for name, was in journal.command.items()
        if now.get(name) != was and not (name == "source" and journal.source == source)
    ]
    if changes:
        return f"it is from another command, where {' and '.join(changes)}"
    if journal.source not in (None, source):
        start = arguments.source + f" under {arguments.rule}" * bool(rule_text(arguments.rule))
        return f"the source differs: {start} is not the world that it started from"
    return ""
