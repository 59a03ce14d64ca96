"""Loads GLSL files, and runs them."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import cast

import moderngl

from gpuca.errors import DeviceError

Defines = tuple[tuple[str, str | int], ...]
Uniform = int | float | bytes | tuple[int, ...] | tuple[float, ...]

LONG_WORDS = "GL_ARB_gpu_shader_int64"
INCLUDE = re.compile(r'^#include (?:"(?P<file>[\w.]+)"|(?P<define>\w+))$', re.MULTILINE)


@cache
def read_shader(name: str) -> str:
    return files("gpuca_shaders").joinpath(name).read_text(encoding="ascii")


def assemble(name: str, defines: Mapping[str, str | int]) -> tuple[str, list[str]]:
    """A shader's full text, and the file that each source number in an error stands for.

    `#include "file"` takes a file in once; `#include NAME` takes the file that a define names.
    """
    included: list[str] = []

    def expand(name: str) -> str:
        if name in included:
            return ""
        number, text = len(included), read_shader(name)
        included.append(name)

        def replace(match: re.Match[str]) -> str:
            inner = expand(match["file"] or str(defines[match["define"]]))
            next_line = text.count("\n", 0, match.end()) + 2
            return f"{inner}\n#line {next_line} {number}"

        return f"#line 1 {number}\n{INCLUDE.sub(replace, text)}"

    body = expand(name)
    lines = [f"#version {430 if name.endswith('.comp') else 330}"]
    if defines.get("WORD_RUNS") == 2:
        lines.append(f"#extension {LONG_WORDS} : require")
    for key, value in defines.items():
        if value not in included:
            lines.append(f"#define {key} {int(value) if isinstance(value, bool) else value}")
    return "\n".join([*lines, body]), included


class Program:
    """A compute shader, or a fragment shader that covers a viewport."""

    def __init__(self, context: moderngl.Context, name: str, defines: Defines) -> None:
        text, sources = assemble(name, dict(defines))
        self._triangle: moderngl.VertexArray | None = None
        self._shader: moderngl.Program | moderngl.ComputeShader
        try:
            if name.endswith(".comp"):
                self._shader = context.compute_shader(text)
            else:
                cover = assemble("cover.vert", {})[0]
                self._shader = context.program(vertex_shader=cover, fragment_shader=text)
                self._triangle = context.vertex_array(self._shader, [])
        except moderngl.Error as error:
            log = " ".join(str(error).split())
            raise DeviceError(
                f"the driver rejects {name}: {log} (sources from 0: {', '.join(sources)})"
            ) from error
        self._values: dict[str, Uniform] = {}

    def set(self, **uniforms: Uniform) -> None:
        """Sets those that the compiler kept. Bytes fill an array."""
        for name, value in uniforms.items():
            if self._values.get(name) == value:
                continue
            self._values.pop(name, None)  # or Ctrl-C just below would leave a stale record
            uniform = cast("moderngl.Uniform | None", self._shader.get(name, None))
            if uniform is not None and isinstance(value, bytes):
                uniform.write(value)
            elif uniform is not None:
                uniform.value = value
            self._values[name] = value

    def draw(
        self, target: moderngl.Framebuffer, viewport: tuple[int, int, int, int] | None = None
    ) -> None:
        target.viewport = viewport or (0, 0, *target.size)
        target.use()
        cast(moderngl.VertexArray, self._triangle).render(vertices=3)

    def dispatch(self, groups: int | moderngl.Buffer) -> None:
        """A buffer starts with their number. Whatever comes next sees the results."""
        shader = cast(moderngl.ComputeShader, self._shader)
        if isinstance(groups, int):
            shader.run(groups)
        else:
            shader.run_indirect(groups)
        shader.ctx.memory_barrier()

    def release(self) -> None:
        if self._triangle:
            self._triangle.release()
        self._shader.release()
