"""All the files of one run."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from gpuca import TooLargeError, World, recording, saving
from gpuca.cli.journal import Journal
from gpuca.cli.statistics import StatisticsFile
from gpuca.cluster import check_own_names
from gpuca.formats.files import check_writable, ending
from gpuca.formats.png import frame_name, is_numbered
from gpuca.gpu.team import Team
from gpuca.look import Look


def check_names(arguments: Namespace, team: Team) -> None:
    """Finds what can be found before there is a world."""
    endings = saving.ENDINGS + recording.ENDINGS
    for path in arguments.output:
        if not saving.can_save(path) and not recording.is_recording(path):
            raise ValueError(f"{path}: an output must end in one of {', '.join(endings)}")
    if arguments.stats is not None and ending(arguments.stats) != ".csv":
        raise ValueError(f"{arguments.stats}: the statistics must end in .csv")
    seen, paths = set(), list(filter(None, [*arguments.output, arguments.stats]))
    if not arguments.mpi:
        check_own_names(paths)
    for path in paths:
        check_writable(frame_name(path, 0) if is_numbered(path) else path, team.leads)
        if os.path.realpath(path) in seen:
            raise ValueError(f"{path} is named twice")
        seen.add(os.path.realpath(path))


def continuation(path: str, generation: int) -> str:
    """A GIF or a video cannot be added to, so a resumed one goes into a file of its own."""
    if is_numbered(path):
        return path
    later = str(Path(path).with_stem(f"{Path(path).stem}-from-{generation}"))
    print(f"gpuca: the recording goes on in {later}", file=sys.stderr)
    return later


class Outputs:
    """Opens them all before the run. `cleanup` removes whatever is not finished."""

    def __init__(
        self,
        world: World,
        arguments: Namespace,
        journal: Journal,
        cleanup: ExitStack,
        frame: Callable[[Look], Look],
    ) -> None:
        """`frame` fixes the region that recordings show."""
        self._world, self._journal = world, journal
        colours = world.colours(arguments.palette)
        self._look = Look(arguments.scale, arguments.fit, arguments.region, colours)
        stills = [path for path in arguments.output if not recording.is_recording(path)]
        self._snapshots = [path for path in stills if ending(path) == ".npz"]
        self._stills = [path for path in stills if ending(path) != ".npz"]
        if arguments.fit or arguments.region:
            world.view(self._look)
        for path in stills:
            saving.check(world, path, self._look)

        now = world.generation
        self._sampled: int | None = None
        self._streams: list[recording.Recorder | StatisticsFile] = []
        recordings = (
            [] if journal.finished else list(filter(recording.is_recording, arguments.output))
        )
        framed = frame(self._look) if recordings else self._look
        for path in recordings:
            name = continuation(path, now) if now > journal.start and world.team.leads else path
            first_frame = journal.samples_before(now)
            self._streams.append(
                recording.Recorder(world, name, framed, arguments.fps, first_frame)
            )
            cleanup.callback(self._streams[-1].discard)
        self._statistics = None
        if arguments.stats:
            self._statistics = StatisticsFile(world, arguments.stats)
            self._streams.append(self._statistics)
            cleanup.callback(self._statistics.discard)
            if now > journal.start and world.team.leads:
                self._statistics.carry_over(lambda then: then < now and journal.is_sampled(then))

    @property
    def wants_samples(self) -> bool:
        return bool(self._streams)

    def sample(self) -> None:
        if self._sampled != self._world.generation:
            self._sampled = self._world.generation
            for stream in self._streams:
                stream.sample()

    def checkpoint(self) -> None:
        # The statistics go first: rows past the snapshot are dropped on resuming, and missing
        # ones could not be had again.
        if self._statistics and self._world.team.leads:
            self._statistics.publish_so_far()
        self._save_snapshots(finished=False)

    def finish(self, finished: bool) -> None:
        """Tries every output, even after one fails. The snapshot goes last, to say if all did."""
        self.sample()
        actions = [stream.finish for stream in self._streams]
        actions += [partial(saving.save, self._world, path, self._look) for path in self._stills]
        errors: list[Exception] = []
        for action in actions:
            try:
                action()
            except (OSError, MemoryError, TooLargeError) as error:
                if self._world.team.size > 1:
                    raise  # the other ranks are no longer in step with this one
                errors.append(error)
        self._save_snapshots(finished and not errors)
        if errors:
            raise errors[0]

    def _save_snapshots(self, finished: bool) -> None:
        run = asdict(replace(self._journal, finished=finished))
        for path in self._snapshots:
            saving.save(self._world, path, self._look, run)
