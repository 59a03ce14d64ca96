"""Takes a world to its target, stopping for samples and checkpoints on the way."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from gpuca import Sand, World
from gpuca.arguments import MAX_GENERATION, whole_number
from gpuca.cli.journal import Journal
from gpuca.cli.outputs import Outputs
from gpuca.cli.signals import Stopped, StopRequest
from gpuca.look import Look
from gpuca.recording import holding_the_run
from gpuca.stability import RepeatSearch, RestSearch, Search


class Runner:
    def __init__(self, world: World, journal: Journal, arguments: Namespace) -> None:
        self.world, self.journal, self._arguments = world, journal, arguments
        self.stop = StopRequest(world.team)
        self.seconds = 0.0
        left = journal.target - world.generation
        whole_number("steps", left, 0, MAX_GENERATION - world.generation)
        self._search: Search[Any] | None = None
        if arguments.until_stable:
            if isinstance(world, Sand):
                self._search = RestSearch(world, left)
            else:
                self._search = RepeatSearch(world, left, arguments.longest_period)
            self._search.stop, self._search.period = journal.stable_at, journal.period

    @property
    def stable(self) -> bool:
        return self.world.generation == self.journal.stable_at

    @property
    def complete(self) -> bool:
        return self.stable or self.world.generation == self.journal.target

    def run(self) -> None:
        with self.stop, ExitStack() as cleanup:
            outputs = Outputs(self.world, self._arguments, self.journal, cleanup, self._frame)
            started = time.perf_counter()
            with ExitStack() as display, suppress(Stopped):
                self._advance(outputs, self._watcher(display))
            self.world.wait()
            self.seconds = time.perf_counter() - started
            outputs.finish(self.complete)

    def _frame(self, look: Look) -> Look:
        world, journal, every = self.world, self.journal, self._arguments.every
        if look.region is not None or not world.dynamics.grid.unbounded:
            return look
        try:
            if journal.frame is None:
                steps = journal.target - world.generation
                if self._search:
                    scout = world.copy()
                    RepeatSearch(scout, steps, self._arguments.longest_period).advance(
                        steps, self.stop.check
                    )
                    steps = scout.generation - world.generation
                journal.frame = holding_the_run(look, world, steps, every, self.stop.check).region
            return replace(look, region=journal.frame)
        except Stopped:
            return holding_the_run(look, world, 0, every)

    def _advance(self, outputs: Outputs, watch: Callable[[], None]) -> None:
        world, journal, arguments = self.world, self.journal, self._arguments
        intervals = [arguments.checkpoint_every, arguments.every if outputs.wants_samples else None]
        if journal.is_sampled(world.generation):
            outputs.sample()
        while True:
            done = world.generation - journal.start
            due = [every - done % every for every in intervals if every]
            self._step(min([journal.target - world.generation, *due]), watch)
            if self.complete:
                return
            if journal.is_sampled(world.generation):
                outputs.sample()
            every = arguments.checkpoint_every
            if every and (world.generation - journal.start) % every == 0:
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
        from tqdm import tqdm

        start = self.world.generation
        bar = tqdm(
            total=self.journal.target - start, unit="step", delay=0.5, leave=False, miniters=0
        )
        display.enter_context(bar)

        def watch() -> None:
            self.stop.check()
            bar.update(self.world.generation - start - bar.n)

        return watch
