"""Takes a world through the passes that planning.py decides on, and tells it what they find."""

from collections.abc import Hashable
from functools import cached_property

from gpuca.base.packing import Packed
from gpuca.engines.planes.backlog import Backlog, Submissions
from gpuca.engines.planes.filming import film, is_trusted, plan_film
from gpuca.engines.planes.framing import Frame
from gpuca.engines.planes.gathering import gather
from gpuca.engines.planes.partition import Column, Partition
from gpuca.engines.planes.passes import PassRunner
from gpuca.engines.planes.planning import Known, gates_for, plan_passes, round_steps, updates_in
from gpuca.engines.planes.proving import fault_in, plainer
from gpuca.engines.planes.racing import Race
from gpuca.engines.planes.recipes import world_defines
from gpuca.engines.planes.storage import Planes
from gpuca.engines.protocol import Watch
from gpuca.rules.dynamics import Dynamics


class Stepper:
    def __init__(self, planes: Planes, dynamics: Dynamics, path: str) -> None:
        self.planes, device = planes, planes.device
        self._frame = Frame(planes, dynamics) if dynamics.grid.needs_frame else None
        self._stepped = stepped = self._frame.planes if self._frame else planes
        rows = tuple(band.rows for band in stepped.bands)
        self._partition = partition = Partition(
            stepped.layout, dynamics, path, device.profile, device.limits, rows, stepped.halo_rows
        )
        gates = gates_for(partition, partition.kernel(own=False), stepped.layout.height, 1)
        self._backlog, self._slept = Backlog(planes, gates), False

    @cached_property
    def _race(self) -> Race:
        return Race(self._stepped, self._partition)

    @cached_property
    def _accounts(self) -> tuple[Hashable, Hashable, Hashable]:
        """Under which the device adds up each kind of work in a `Known`."""
        partition, dynamics = self._partition, self._partition.dynamics
        world = partition.path, world_defines(partition.layout, dynamics, Column(0))
        family = hash((world, partition.kernel(own=False).all_defines))
        return hash((world, dynamics.rule)), family, hash((family, partition.layout))

    def advance(self, steps: int, watch: Watch = None) -> None:
        """Calls `watch` every so often. If that raises, the world is at a whole generation."""
        asked, partition = self.planes.device.work_asked, self._partition
        work = steps * updates_in(partition, partition.layout.height)
        for account in self._accounts:
            asked[account] += work
        if self.planes.team.size == 1:
            self._backlog.run(self._rounds(steps), watch)
            return
        # Processes must trade halos and watch at the same generations, whatever their speeds.
        for done in range(0, steps, most := round_steps(partition)):
            if watch:
                watch()
            self._backlog.run(self._rounds(min(most, steps - done)), None)

    def populations_ahead(self, steps: int) -> list[int]:
        """Those of up to that many coming generations, if one dispatch can count them."""
        runner, device = self._race.next_runner(), self.planes.device
        plan = plan_passes(runner.partition, self._known_by(runner), steps)
        if self._frame or not plan.shape.resident:
            return []
        plan = plan._replace(shape=plan.shape._replace(counts=True))
        return [] if fault_in(device, runner.partition, plan) else runner.populations_ahead(plan)

    def film(self, frames: int, every: int) -> Packed | None:
        """Takes up to that many frames, if it has a quicker way than reading each."""
        runner = self._race.next_runner()
        plan = None if self._frame else plan_film(runner.partition, frames, every)
        if plan and is_trusted(self.planes.device, runner.partition, plan):
            return film(runner, plan)
        on_card = self._partition.profile.proves
        return gather(self.planes, frames, lambda: self.advance(every)) if on_card else None

    def _rounds(self, steps: int) -> Submissions:
        planes, frame = self._stepped, self._frame
        for done in range(0, steps, most := round_steps(self._partition)):
            taken = min(most, steps - done)
            if frame:
                yield frame.gates
                frame.take_world()
            planes.refresh_halos(taken * planes.layout.reach)
            goal = planes.clock.generation + taken
            while left := goal - planes.clock.generation:
                yield from self._take_some(left)
            if frame:
                frame.give_world_back()

    def _take_some(self, steps: int) -> Submissions:
        planes, race = self._stepped, self._race
        runner = race.next_runner()
        plan = plan_passes(runner.partition, self._known_by(runner), steps)
        if fault := fault_in(planes.device, runner.partition, plan):
            race.stand_in(runner, plainer(runner.partition, fault))
            return
        if self._slept and (planes.edited or not plan.sleeps):
            self._backlog.expect_slower()
        self._slept = plan.sleeps
        yield from race.run(runner, plan)

    def _known_by(self, runner: PassRunner) -> Known:
        planes, (rule, family, size) = self._stepped, self._accounts
        asked = planes.device.work_asked
        work = planes.clock.generation, asked[rule], asked[family], asked[size]
        # A speed that was measured with tiles asleep says nothing of a whole pass.
        proven = 0 if self._slept else self._backlog.allowed
        edited = planes.edited.area if planes.edited else 0
        return Known(*work, proven, edited, *runner.sleep.findings)
