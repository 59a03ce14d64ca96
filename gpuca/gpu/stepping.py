"""Orders the passes that advance a world."""

import time
from collections.abc import Callable

from gpuca.gpu.layout import Layout
from gpuca.gpu.planes import Band, Clock, Planes
from gpuca.gpu.programs import Defines, Program
from gpuca.gpu.schedule import Schedule
from gpuca.rules.dynamics import Dynamics

PASS_OVERHEAD = 1 << 20
"""Starting a pass costs about as much as this many cell updates."""
QUEUE_SECONDS = 0.05
"""How far the host may run ahead of the device, so that Ctrl-C and progress bars stay live."""
MAX_GROUPS = 65535
GATES = 900
"""A word's gates over all stages. Past this, compiling is slow and the kernel no faster."""


def kernel_defines(layout: Layout, dynamics: Dynamics, runs: int) -> Defines:
    """What a rule's GLSL needs, for columns of that many runs."""
    kernel = dynamics.rule.kernel
    return (
        *layout.defines,
        *kernel.defines,
        ("RUNS", runs),
        ("TORUS", layout.torus),
        ("SEAM", layout.seam),
        ("OUTSIDE", f"{kernel.outside}u"),
        ("BACKGROUND", dynamics.rule.background.value),
        ("UNBOUNDED", dynamics.grid.unbounded),
        ("SOURCE_ROWS", len(dynamics.source_rows)),
        ("DRAINS", bool(dynamics.drains)),
    )


class Stepper:
    """For dead edges and the plain torus, whichever the planes are laid out for."""

    def __init__(self, planes: Planes, dynamics: Dynamics, path: str) -> None:
        self.planes, self.path = planes, path
        layout, tuning, kernel = planes.layout, planes.device.tuning, dynamics.rule.kernel
        self._tuning = tuning
        self._schedule = Schedule(planes, dynamics) if kernel.random else None
        self._queued, self._allowed, self._since = 0, 1, time.perf_counter()

        deepest = min(
            planes.halo_rows or 16,
            16 // max(kernel.spread, len(dynamics.source_rows)),
            GATES // kernel.gates,
        )
        if path == "fragment" or kernel.wide:
            deepest = 1
        self._depths = [depth for depth in tuning.depths if depth <= max(1, deepest)]
        runs = layout.texel_runs
        if path == "compute":
            runs = max(runs, min(4, tuning.column_words // layout.stride))
        self._columns = layout.texels if kernel.wide else -(-layout.runs // runs)
        self._shader = "wide" if kernel.wide else "step"
        self._strip_rows = (1, 1) if kernel.wide else tuning.strip_rows
        self._defines = kernel_defines(layout, dynamics, runs)
        self._seam = {}
        if layout.seam:
            tiling = sum(1 << x for x in range(0, 32, layout.width))
            self._seam = {"tiling": tiling, "tail_start": -16 % layout.width}

    def advance(self, steps: int, watch: Callable[[], object] | None = None) -> None:
        """Calls `watch` every so often. If that raises, the world is at a whole generation."""
        planes = self.planes
        depths = self._depths_worth_compiling(steps)
        while steps:
            # Leaving the device now and then gives other threads their turn.
            with planes.device.active():
                waited = False
                while steps and not waited:
                    depth = next(depth for depth in depths if depth <= steps)
                    waited = self._pass(depth, watch)
                    steps -= depth

    def _depths_worth_compiling(self, steps: int) -> list[int]:
        layout, asked = self.planes.layout, self.planes.device.work_asked
        asked[self._defines] += steps * max(layout.width * layout.height, PASS_OVERHEAD)
        work, cost = asked[self._defines], self._tuning.work_per_stage
        return [depth for depth in self._depths if depth == 1 or depth * cost <= work]

    def _pass(self, depth: int, watch: Callable[[], object] | None) -> bool:
        planes, waited = self.planes, False
        spoiled = depth * planes.layout.reach
        planes.refresh_halos(spoiled)
        generation, front, fresh_rows = planes.clock
        for band in planes.bands:
            if self._queued >= self._allowed:
                self._wait()
                waited = True
                if watch:
                    watch()
            program = self._program(depth)
            program.set(parity=generation & 1, **self._seam)
            if self._schedule:
                self._schedule.feed(program, generation, depth)
            if self.path == "compute":
                self._dispatch(program, band)
            else:
                planes.sample(program, band)
                program.draw(planes.back(band).framebuffer)
            self._queued += depth
        planes.clock = Clock(generation + depth, 1 - front, fresh_rows - spoiled)
        return waited

    def _program(self, depth: int) -> Program:
        if self.path == "fragment":
            return self.planes.device.program(
                f"{self._shader}.frag", (*self._defines, ("DEPTH", 1))
            )
        pairs = self._tuning.pairs if depth > 1 else 1
        shape = ("DEPTH", depth), ("PAIRS", pairs), ("GROUP_SIZE", self._tuning.group_size)
        return self.planes.device.program(f"{self._shader}.comp", self._defines + shape)

    def _dispatch(self, program: Program, band: Band) -> None:
        planes, tuning, rows = self.planes, self._tuning, len(band.held)
        shortest, longest = self._strip_rows
        strips = max(tuning.invocations // self._columns, -(-rows // longest))
        strips = min(strips, MAX_GROUPS * tuning.group_size // self._columns)
        strip_rows = max(shortest, -(-rows // strips))
        program.set(
            world_size=(planes.layout.width, planes.layout.height),
            band_top=band.held.start,
            band_size=(planes.layout.texels, rows),
            columns=self._columns,
            strip_rows=strip_rows,
        )
        planes.front(band).texture.bind_to_image(0, read=True, write=False)
        planes.back(band).texture.bind_to_image(1, read=False, write=True)
        program.dispatch(-(-self._columns * -(-rows // strip_rows) // tuning.group_size))
        planes.device.context.memory_barrier()

    def _wait(self) -> None:
        """Drains the queue, and sizes the next batch by how long this one took."""
        self.planes.device.context.finish()
        now = time.perf_counter()
        in_time = self._queued * QUEUE_SECONDS / max(now - self._since, 1e-6)
        self._allowed = max(1, int(min(in_time, 8 * self._queued)))
        self._queued, self._since = 0, now
