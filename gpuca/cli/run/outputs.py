"""All the files of one run. One that fails takes no other with it."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from gpuca import DeviceError, World
from gpuca.base.files import KeptElsewhere, unused_name
from gpuca.cli.run import piping
from gpuca.cli.run.checks import look_of
from gpuca.cli.run.journal import Journal, snapshots_of
from gpuca.cli.run.movies import RecordingFile, check_earlier_part
from gpuca.cli.run.statistics import StatisticsFile
from gpuca.cluster.team import SHARED_ERRORS
from gpuca.formats.pictures.look import Look
from gpuca.worlds import diagrams, recording, saving


class Outputs:
    """Opens them all before the run. `cleanup` removes whatever is not finished."""

    def __init__(
        self,
        world: World,
        arguments: Namespace,
        journal: Journal,
        cleanup: ExitStack,
        prepare: Callable[[list[str], Look], Look],
    ) -> None:
        """`prepare` checks the recordings, and fixes the region that they show."""
        self._world, self._journal = world, journal
        self.failures: dict[str, Exception] = {}
        self.written: list[str] = []
        # Of processes that share a world, only these errors leave all in step.
        self._survivable = SHARED_ERRORS if world.team.size > 1 else (Exception,)

        self._look = recording.with_palette_read(look_of(arguments), world)
        stills = [path for path in arguments.output if not recording.is_recording(path)]
        self._snapshots = snapshots_of(arguments)
        self._stills = [path for path in stills if path not in self._snapshots]
        world.region(arguments.region)
        for path in stills:
            saving.check(world, path, self._look)
        self._piped = arguments.piped
        if self._piped:
            saving.check_text(world, piping.NAME, arguments.region)
        self._spacetime, self._every = arguments.spacetime, arguments.every
        if self._spacetime:
            steps = 0 if arguments.until_stable else arguments.steps
            diagrams.check_spacetime(world, self._spacetime, steps, self._every, self._look)
            self._start = world.copy()

        now, self._sampled = world.generation, -1
        resumed = now > journal.start
        paths = list(filter(recording.is_recording, arguments.output))
        for path in paths if resumed and world.team.leads else ():
            check_earlier_part(path, journal, now, arguments)
        self._statistics = None
        self._streams: list[RecordingFile | StatisticsFile] = []
        if arguments.stats:
            self._statistics = StatisticsFile(world, arguments.stats, journal)
            self._streams.append(self._statistics)
            cleanup.callback(self._statistics.discard)
            if resumed and world.team.leads:
                self._statistics.carry_over()
        self._recordings: list[RecordingFile] = []
        if paths and not (resumed and journal.is_complete(now)):
            look = prepare(paths, self._look)
            for path in paths:
                self._recordings.append(RecordingFile(world, path, look, journal, arguments))
                cleanup.callback(self._recordings[-1].discard)
        self._streams += self._recordings

    @property
    def wants_samples(self) -> bool:
        return bool(self._streams)

    @contextmanager
    def _attempting(self, path: str) -> Iterator[None]:
        try:
            yield
        except self._survivable as error:
            self.failures[path] = error

    def _sound_streams(self) -> list[RecordingFile | StatisticsFile]:
        """A device that fails does no harm to what they already hold."""
        return [
            stream
            for stream in self._streams
            if isinstance(self.failures.get(stream.path), DeviceError | None)
        ]

    def sample(self) -> None:
        if self._sampled != self._world.generation:
            self._sampled = self._world.generation
            for stream in self._sound_streams():
                with self._attempting(stream.path):
                    stream.sample()

    def checkpoint(self) -> None:
        # The statistics go first: rows past the snapshot are dropped on resuming, and missing
        # ones could not be had again.
        if self._statistics:
            with self._attempting(self._statistics.path):
                self._statistics.checkpoint()
        self._save_snapshots(finished=False)

    def finish(self, complete: bool) -> None:
        """Tries every output. The snapshots go last, to say whether all the others were written."""
        self.sample()
        self.written.clear()
        for stream in self._sound_streams():
            with self._attempting(stream.path):
                stream.finish()
                self.written.append(stream.path)
        for path in self._stills:
            self._save(path)
        if self._spacetime:  # a row is quicker to run again than to read after each step
            with self._attempting(self._spacetime):
                span = self._world.generation - self._start.generation, self._every
                diagrams.record_spacetime(self._start, self._spacetime, *span, self._look)
                self.written.append(self._spacetime)
        if self._piped:
            with self._attempting(piping.NAME):
                piping.pipe(self._world, self._look.region)
                self.written.append(piping.NAME)
        self._save_snapshots(complete and not self.failures)
        self._keep_world()

    def _save(self, path: str, finished: bool = False) -> None:
        with self._attempting(path):
            run = asdict(replace(self._journal, finished=finished))
            saving.save(self._world, path, self._look, run)
            self.written.append(path)

    def _save_snapshots(self, finished: bool) -> None:
        if self._recordings and self._snapshots and self._world.team.leads:
            with suppress(OSError):
                self._journal.recordings = [
                    mark for file in self._recordings for mark in file.fingerprints()
                ]
        for path in self._snapshots:
            if not isinstance(self.failures.get(path), KeptElsewhere):
                self._save(path, finished)

    def _keep_world(self) -> None:
        """If an output is lost and no snapshot has the world, one is added."""
        harmless = KeptElsewhere | BrokenPipeError  # a reader such as `head` has all it wants
        lost = [path for path, error in self.failures.items() if not isinstance(error, harmless)]
        if not lost or any(path in self.written or path not in lost for path in self._snapshots):
            return
        stem = f"{Path(lost[0]).stem.replace('%', '')}-at-{self._world.generation}"
        for folder in dict.fromkeys([Path(lost[0]).parent, Path()]):
            with suppress(*self._survivable):
                saving.save(self._world, path := unused_name(folder, stem, ".npz"), Look())
                self.written.append(os.fspath(path))
                return
