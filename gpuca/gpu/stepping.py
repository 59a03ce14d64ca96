"""Orders the passes that advance a world."""

from functools import partial

from gpuca.gpu.backlog import Backlog, Watch
from gpuca.gpu.ladder import Ladder
from gpuca.gpu.planes import Band, Clock, Planes
from gpuca.gpu.programs import Program
from gpuca.gpu.relay import Relay
from gpuca.gpu.schedule import Schedule
from gpuca.gpu.shape import DEEP, Column, strip_rows_for
from gpuca.gpu.sleep import Sleep
from gpuca.rules.dynamics import Dynamics


def aim(planes: Planes, path: str, program: Program, band: Band) -> None:
    layout = planes.layout
    program.set(parity=planes.clock.generation & 1)
    if layout.seam:
        program.set(tiling=layout.tiling, tail_start=-16 % layout.width)
    if path == "compute":
        planes.bind_images(program, band)
    else:
        planes.sample(program, band)


class Stepper:
    """For dead edges and the plain torus, whichever the planes are laid out for."""

    def __init__(self, planes: Planes, dynamics: Dynamics, path: str) -> None:
        self.planes, self.path = planes, path
        layout, device, rule = planes.layout, planes.device, dynamics.rule
        self._tuning = tuning = device.tuning
        pipelined = path == "compute" and not rule.wide
        column = Column(layout.texel_runs)
        if pipelined:
            closed = (
                Column.closed(layout, tuning) if layout.worlds > 1 and not rule.random else None
            )
            column = closed or Column.tuned(layout, tuning)
        self._ladder = Ladder(device, layout, dynamics, path, column)
        self._columns = layout.texels if rule.wide else column.count(layout)
        self._shader = ("wide" if rule.wide else "step") + (
            ".comp" if path == "compute" else ".frag"
        )
        self._schedule = Schedule(planes, dynamics) if rule.random else None
        self._backlog = Backlog(device)

        self._aim = partial(aim, planes, path)  # not a method, as Sleep would then make a cycle
        self._strip_rows = {
            band: 1
            if rule.wide
            else strip_rows_for(band.rows, self._columns * layout.worlds, tuning)
            for band in planes.bands
        }
        self._sleep = self._relay = None
        if pipelined and layout.worlds == 1:
            self._relay = Relay.suiting(planes, dynamics)
            if layout.width * layout.height >= tuning.sleep_cells and not layout.one_band:
                self._sleep = Sleep(planes, dynamics, self._ladder, self._strip_rows, self._aim)

    def advance(self, steps: int, watch: Watch = None) -> None:
        """Calls `watch` every so often. If that raises, the world is at a whole generation."""
        planes = self.planes
        if self._relay:
            steps -= self._relay.advance(steps, self._backlog, watch)
        depths = self._ladder.climb(steps)
        lasting = planes.halo_rows // planes.layout.reach or steps
        # Processes must trade halos and watch at the same generations, whatever their speeds.
        in_step = planes.team.size > 1
        while steps:
            left = min(steps, lasting)
            steps -= left
            if in_step and watch:
                watch()
            with planes.device.active():
                planes.refresh_halos(left * planes.layout.reach)
            while left:
                left -= self._some_passes(left, depths, None if in_step else watch)

    def _some_passes(self, most: int, depths: list[int], watch: Watch) -> int:
        """Leaves the device now and then, which gives other threads their turn."""
        done, waited = 0, False
        with self.planes.device.active():
            while done < most and not waited:
                sleep = self._sleep
                if depths[0] == 1 < self._ladder.deepest or (sleep and sleep.on_holiday):
                    sleep = None
                longest = min(most - done, DEEP) if sleep else most - done
                depth = next(depth for depth in depths if depth <= longest)
                waited = self._pass(depth, sleep, watch)
                done += depth
        return done

    def _pass(self, depth: int, sleep: Sleep | None, watch: Watch) -> bool:
        planes, waited = self.planes, False
        generation, front, fresh_rows = planes.clock
        edited, planes.edited = planes.edited, planes.everything
        if sleep:
            sleep.prepare(depth, edited)
        for band in planes.bands:
            if self._backlog.drain_if_full():
                waited = True
                if watch:
                    watch()
            program = self._ladder.program(self._shader, depth)
            self._aim(program, band)
            if self._schedule:
                self._schedule.feed(program, generation, depth)
            if sleep:
                sleep.dispatch(program, band)
            elif self.path == "compute":
                self._dispatch(program, band)
            else:
                program.draw(planes.back(band).framebuffer)
            self._backlog.queued += depth
        spoiled = depth * planes.layout.reach
        planes.clock = Clock(generation + depth, 1 - front, fresh_rows - spoiled)
        if sleep:
            planes.edited = None
        return waited

    def _dispatch(self, program: Program, band: Band) -> None:
        strip_rows = self._strip_rows[band]
        strips = -(-band.rows // strip_rows)
        program.set(listed=False, columns=self._columns, strips=strips, strip_rows=strip_rows)
        invocations = self._columns * strips * self.planes.layout.worlds
        program.dispatch(-(-invocations // self._tuning.group_size))
