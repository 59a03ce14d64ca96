"""Compiled shaders. Start them through a `Device`, which keeps to its limits."""

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, cast

import moderngl

from gpuca.base.errors import DeviceError
from gpuca.base.geometry import Box
from gpuca.gl.assembly import Defines, assemble, first_error
from gpuca.gl.disposal import Disposal

Uniform = int | float | bytes | tuple[int, ...] | tuple[float, ...]

KEPT_PROGRAMS = 128


class Program:
    """A compute shader, or a fragment shader that covers a viewport."""

    def __init__(self, context: moderngl.Context, name: str, defines: Defines) -> None:
        text, origins = assemble(name, dict(defines))
        self._triangle: moderngl.VertexArray | None = None
        self._shader: moderngl.Program | moderngl.ComputeShader
        try:
            if name.endswith(".comp"):
                self._shader = context.compute_shader(text)
            else:
                cover = assemble("draw_cover.vert", {})[0]
                self._shader = context.program(vertex_shader=cover, fragment_shader=text)
                self._triangle = context.vertex_array(self._shader, [])
        except moderngl.Error as error:
            cause = first_error(str(error), origins)
            raise DeviceError(f"the driver rejects {name}: {cause}") from error
        self._uniforms = {name: cast(moderngl.Uniform, self._shader[name]) for name in self._shader}
        self._values: dict[str, Uniform] = {}

    def set(self, **uniforms: Uniform) -> None:
        self.update(uniforms)

    def update(self, uniforms: Mapping[str, Uniform]) -> None:
        """Sets those that the compiler kept, and that have changed. Bytes fill an array, as
        far as the compiler kept it.
        """
        if uniforms.items() <= self._values.items():
            return
        for name, value in uniforms.items():
            if (uniform := self._uniforms.get(name)) and self._values.get(name) != value:
                if isinstance(value, bytes):
                    size = cast(Any, uniform).element_size  # which moderngl's stubs lack
                    uniform.write(value[: uniform.array_length * size])
                else:
                    uniform.value = value
            self._values[name] = value

    def draw(self, target: moderngl.Framebuffer, box: Box) -> None:
        target.viewport = box
        target.use()
        cast(moderngl.VertexArray, self._triangle).render(vertices=3)

    def run(self, groups: int | moderngl.Buffer) -> None:
        """That many work groups, or as many as a buffer starts with."""
        shader = cast(moderngl.ComputeShader, self._shader)
        if isinstance(groups, int):
            shader.run(groups)
        else:
            shader.run_indirect(groups)
        shader.ctx.memory_barrier()  # whatever comes next sees the results

    def release(self) -> None:
        if self._triangle:
            self._triangle.release()
        self._shader.release()


class Programs:
    """Compiles each when it is first asked for, and keeps those that were used last."""

    def __init__(self, context: moderngl.Context, disposal: Disposal) -> None:
        self._context, self._disposal = context, disposal
        self._kept: OrderedDict[tuple[str, Defines], Program] = OrderedDict()

    def __call__(self, name: str, defines: Defines) -> Program:
        key = name, defines
        if (program := self._kept.get(key)) is None:
            program = self._kept[key] = Program(self._context, name, defines)
            if len(self._kept) > KEPT_PROGRAMS:
                self._disposal.discard(self._kept.popitem(last=False)[1])
        self._kept.move_to_end(key)
        return program
