"""Gives the device the passes of a plan."""

import numpy as np

from gpuca.engines.planes.backlog import Submissions
from gpuca.engines.planes.feeding import Feeder, LazyTexture, rule_texels, table_texels
from gpuca.engines.planes.partition import Partition
from gpuca.engines.planes.planning import Passes, steps_ahead
from gpuca.engines.planes.recipes import Recipe, step_recipe, survey_recipe
from gpuca.engines.planes.sleep import Sleep
from gpuca.engines.planes.storage import Band, Clock, Planes
from gpuca.gl.limits import cut, cut_box
from gpuca.gl.programs import Program


class PassRunner:
    def __init__(self, planes: Planes, partition: Partition) -> None:
        self.planes, self.partition, dynamics = planes, partition, partition.dynamics
        self.sleep = Sleep(planes, partition)
        self._table, self._own_rules = LazyTexture(planes.device), LazyTexture(planes.device)
        random = dynamics.rule.random
        self._feeder = Feeder(planes, dynamics, steps_ahead(partition)) if random else None

    def run(self, plan: Passes, recipe: Recipe | None = None) -> Submissions:
        """`recipe` takes the place of the plan's own shader."""
        planes, partition = self.planes, self.partition
        edited, planes.edited = planes.edited, planes.everything
        if plan.sleeps:
            survey = survey_recipe(partition, plan.shape, plan.strips[0].together)
            self.sleep.prepare(plan, edited, lambda band: self._aimed(survey, plan, band))
        recipe = recipe or step_recipe(partition, plan.shape)
        spoiled = plan.depth * planes.layout.reach
        for _ in range(plan.repeats):
            for index, band in enumerate(planes.bands):
                yield from self._step_band(recipe, plan, index, band)
            generation, front, fresh_rows = planes.clock
            planes.clock = Clock(generation + plan.depth, 1 - front, fresh_rows - spoiled)
        if plan.sleeps:
            planes.edited = None

    def populations_ahead(self, plan: Passes) -> list[int]:
        """Runs a pass that `counts`, and leaves the world where it was."""
        planes, device = self.planes, self.planes.device
        counts, planes.edited = device.buffer(4 * plan.depth), planes.everything
        try:
            counts.clear()
            counts.bind_to_storage_buffer(2)
            list(self._step_band(step_recipe(self.partition, plan.shape), plan, 0, planes.bands[0]))
            found = np.frombuffer(counts.read(), np.uint32)
            device.wait()  # which shows that they can be trusted
        finally:
            device.disposal.discard(counts)
        return list(map(int, found))

    def _step_band(self, recipe: Recipe, plan: Passes, index: int, band: Band) -> Submissions:
        planes, device, parts = self.planes, self.planes.device, plan.parts[index]
        gates = plan.gates[index] // parts
        if plan.sleeps:
            for part in range(parts):
                yield gates
                self.sleep.dispatch(self._fed(recipe, plan, band), plan, index, part)
        elif self.partition.path == "compute":
            strips = plan.strips[index]
            for groups in cut(range(strips.groups(planes.layout.worlds)), parts):
                yield gates
                if plan.shape.resident:  # it works in place, so on a copy, which may be spoiled
                    planes.copy_rows(band, band.owned, planes.back(band), 0)
                program = self._fed(recipe, plan, band)
                program.set(listed=False, **strips.uniforms)
                device.dispatch(program, groups)
        else:
            target = planes.back(band).framebuffer
            for box in cut_box((0, 0, *target.size), parts):
                yield gates
                device.draw(self._fed(recipe, plan, band), target, box)

    def _aimed(self, recipe: Recipe, plan: Passes, band: Band) -> Program:
        planes, layout = self.planes, self.planes.layout
        program = planes.device.program(*recipe)
        kernel = self.partition.kernel(plan.shape.own_kernel)
        program.update(kernel.uniforms)
        if (table := kernel.table) is not None:
            texture = self._table.of(lambda: table_texels(table))
            if self.partition.path == "compute":
                texture.bind_to_image(3, read=True, write=False)
            else:
                texture.use(1)
                program.set(table=1)
        high, low = divmod(planes.clock.generation, 1 << 32)
        program.set(parity=low & 1, first_generation=(low, high), steps=plan.depth)
        if layout.seam:
            program.set(tiling=layout.tiling, tail_start=-16 % layout.width)
        if self.partition.path == "compute":
            planes.bind_images(program, band)
        else:
            planes.sample(program, band)
        return program

    def _fed(self, recipe: Recipe, plan: Passes, band: Band) -> Program:
        program, dynamics = self._aimed(recipe, plan, band), self.partition.dynamics
        if self._feeder:
            self._feeder.feed(program, self.planes.clock.generation, plan.depth)
        elif dynamics.rules:
            self._own_rules.of(lambda: rule_texels(dynamics, self.planes.layout)).use(1)
            program.set(own_rules=1)
        return program
