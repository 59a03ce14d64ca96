"""What a run notes in its snapshots, so that `--resume` can take it up again."""

import json
import os
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

from gpuca.cli.options import WORLD_OPTIONS
from gpuca.errors import FileFormatError
from gpuca.formats.files import ending
from gpuca.formats.snapshot import SnapshotReader
from gpuca.geometry import Box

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

    @property
    def target(self) -> int:
        return self.start + int(self.command["steps"])

    def samples_before(self, generation: int) -> int:
        return -(-(generation - self.start) // int(self.command["every"]))

    def is_sampled(self, generation: int) -> bool:
        return (generation - self.start) % int(self.command["every"]) == 0


def command_of(arguments: Namespace) -> dict[str, Any]:
    """The options that decide a run's results, as they come back from JSON."""
    options = {name: getattr(arguments, name) for name in DEFINING_OPTIONS}
    return dict(json.loads(json.dumps(options)), source=os.path.basename(arguments.source))


def read_journal(path: str) -> Journal | None:
    with open(path, "rb") as file:
        run = SnapshotReader(file, path).header.run
    return Journal(**run) if run else None


def find_checkpoint(arguments: Namespace) -> tuple[str, Journal] | None:
    """The snapshot to resume from, if there is one. Refuses to overwrite an unfinished run."""
    snapshots = [path for path in arguments.output if ending(path) == ".npz"]
    if not snapshots and (arguments.resume or arguments.checkpoint_every):
        raise ValueError("--checkpoint-every and --resume need a snapshot: add -o state.npz")

    found = None
    for path in filter(os.path.isfile, snapshots):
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
        elif journal and journal.command == command_of(arguments):
            found = found or (path, journal)
        elif unfinished or os.path.realpath(path) != os.path.realpath(arguments.source):
            raise ValueError(f"cannot resume from {path}: {disagreement(journal, arguments)}")
    return found


def disagreement(journal: Journal | None, arguments: Namespace) -> str:
    if journal is None:
        return "`gpuca run` did not write it"
    now = command_of(arguments)
    changes = (
        f"{name.replace('_', '-')} was {'not given' if was is None else was}"
        for name, was in journal.command.items()
        if now.get(name) != was
    )
    return f"it is from another command, where {' and '.join(changes)}"
