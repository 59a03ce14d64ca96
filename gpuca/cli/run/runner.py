"""Takes a world to its target, stopping for samples and checkpoints on the way."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any

from gpuca import GpucaError, World
from gpuca.base.arguments import whole_number
from gpuca.cli.messages import describe
from gpuca.cli.run.checks import note_odd_options
from gpuca.cli.run.journal import Journal
from gpuca.cli.run.outputs import Outputs
from gpuca.cli.run.progress import progress_bar
from gpuca.cli.run.signals import Stopped, StopRequest
from gpuca.formats.pictures.look import Look
from gpuca.formats.pictures.png import frames_from, is_numbered
from gpuca.worlds.recording import check_no_later_frames, holding_the_run
from gpuca.worlds.stability import Search


class Runner:
    def __init__(self, world: World, journal: Journal, arguments: Namespace) -> None:
        self.world, self.journal, self._arguments = world, journal, arguments
        self.stop = StopRequest(world.team)
        self.seconds = 0.0
        left = journal.target - world.generation
        whole_number("steps", left, 0, world.last_generation - world.generation)
        self._search = self._search_of(world) if arguments.until_stable else None

    def _search_of(self, world: World) -> Search[Any]:
        left, longest = self.journal.target - world.generation, self._arguments.longest_period
        search = world.stability_search(left, longest)
        search.stop, search.period = self.journal.stable_at, self.journal.period
        return search

    @property
    def stable(self) -> bool:
        return self.world.generation == self.journal.stable_at

    @property
    def complete(self) -> bool:
        return self.journal.is_complete(self.world.generation)

    def run(self) -> None:
        """Whatever ends the stepping, every output that can be written is."""
        world, first, errors = self.world, self.world.generation, []
        with self.stop, ExitStack() as cleanup:
            outputs = Outputs(world, self._arguments, self.journal, cleanup, self._prepare)
            if world.team.leads:
                note_odd_options(self._arguments, has_periods=not world.dynamics.rule.random)
            started = time.perf_counter()
            try:
                with ExitStack() as display, suppress(Stopped):
                    self._advance(outputs, self._watcher(display))
                world.wait()
            except Exception as error:
                if world.team.size > 1:  # the other ranks are no longer in step with this one
                    raise
                errors.append(error)
            self.seconds = time.perf_counter() - started
            # A run that fails at once has nothing to put in the place of earlier files.
            if world.generation > first or not (errors or outputs.failures):
                outputs.finish(self.complete)
        if errors := [*errors, *outputs.failures.values()]:
            told = list(dict.fromkeys(map(describe, errors)))
            if outputs.written:
                told.append(f"wrote {', '.join(outputs.written)} at generation {world.generation}")
            raise GpucaError("; ".join(told))

    @cached_property
    def _last_generation(self) -> int:
        """With --until-stable, a copy has to run ahead to find it."""
        if self._search is None:
            return self.journal.target
        scout = self.world.copy()
        self._search_of(scout).advance(self.journal.target - scout.generation, self.stop.check)
        return scout.generation

    def _prepare(self, recordings: list[str], look: Look) -> Look:
        world, journal, every = self.world, self.journal, self._arguments.every
        try:
            for path in filter(is_numbered, recordings):
                if world.team.gather(world.team.leads and bool(frames_from(path, 1)))[0]:
                    check_no_later_frames(path, self._last_generation - journal.start, every)
            if look.region is not None or not world.dynamics.grid.unbounded:
                return look
            if journal.frame is None:
                steps = self._last_generation - world.generation
                journal.frame = holding_the_run(look, world, steps, every, self.stop.check).region
            return look.framing(world.region(journal.frame))
        except Stopped:
            return holding_the_run(look, world, 0, every)

    def _advance(self, outputs: Outputs, watch: Callable[[], None]) -> None:
        world, journal, arguments = self.world, self.journal, self._arguments
        intervals = [arguments.checkpoint_every, arguments.every if outputs.wants_samples else None]
        if journal.is_sampled(world.generation):
            outputs.sample()
        while not outputs.failures:
            done = world.generation - journal.start
            due = [every - done % every for every in intervals if every]
            self._step(min([journal.target - world.generation, *due]), watch)
            if self.complete:
                return
            if journal.is_sampled(world.generation):
                outputs.sample()
            every = arguments.checkpoint_every
            if every and (world.generation - journal.start) % every == 0 and not outputs.failures:
                outputs.checkpoint()
            watch()

    def _step(self, steps: int, watch: Callable[[], None]) -> None:
        if self._search is None:
            self.world.step(steps, watch)
            return
        try:
            self._search.advance(steps, watch)
        finally:
            self.journal.stable_at, self.journal.period = self._search.stop, self._search.period

    def _watcher(self, display: ExitStack) -> Callable[[], None]:
        if not sys.stderr.isatty() or not self.world.team.leads:
            return self.stop.check
        start = self.world.generation
        show = progress_bar(self.journal.target - start, display)

        def watch() -> None:
            self.stop.check()
            show(self.world.generation - start)

        return watch
