"""An OpenGL context, and the rules for using it from any thread and beside any other."""

import os
import re
import threading
import weakref
from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

import moderngl

from gpuca.arguments import one_of
from gpuca.errors import DeviceError, TooLargeError
from gpuca.gpu import binding
from gpuca.gpu.programs import LONG_WORDS, Defines, Program
from gpuca.gpu.tuning import Tuning, remembered_tuning

PATHS = ("compute", "fragment")
SOFTWARE = re.compile("llvmpipe|softpipe|swiftshader|software|basic render|gdi generic", re.I)
KEPT_PROGRAMS = 128

LOCK = threading.RLock()
"""One for all devices, so that no two threads can each hold one and wait for the other."""
_driver_process: list[int] = []


def claim_process() -> None:
    """A driver's threads do not survive a fork, so a child that called it would hang."""
    if not _driver_process:
        _driver_process.append(os.getpid())
    elif _driver_process[0] != os.getpid():
        raise DeviceError(
            "OpenGL cannot be used in a process forked after gpuca started: "
            'start workers with multiprocessing.get_context("spawn")'
        )


class Resource(Protocol):
    def release(self) -> None: ...


@dataclass(frozen=True)
class Surface:
    """A texture that can be drawn into."""

    texture: moderngl.Texture
    framebuffer: moderngl.Framebuffer

    def release(self) -> None:
        self.framebuffer.release()
        self.texture.release()


class Device:
    """Runs worlds in a moderngl context, which must be current when this is called.

    gpuca makes headless ones itself. Wrap your own context to draw into its framebuffers.
    """

    def __init__(self, context: moderngl.Context, index: int | None = None) -> None:
        claim_process()
        bound = binding.current()
        if bound is None:
            raise DeviceError("make the context current before wrapping it in a Device")
        self._binding = bound
        self.context = context
        self.index = index
        self.renderer: str = context.info["GL_RENDERER"]
        self.driver: str = context.info["GL_VERSION"]
        self.hardware = not SOFTWARE.search(self.renderer)
        self.paths = PATHS if context.version_code >= 430 else PATHS[1:]
        self.max_texture_side: int = context.info["GL_MAX_TEXTURE_SIZE"]
        self.name = f"{self.renderer}, OpenGL {self.driver}"
        self._long_words = LONG_WORDS in context.extensions
        self.tuning = self._feasible(remembered_tuning(self.name, self.hardware))
        self.work_asked: Counter[Hashable] = Counter()
        self._programs: OrderedDict[tuple[str, Defines], Program] = OrderedDict()
        self._scratch: dict[str, Surface] = {}
        self._discarded: list[Resource] = []
        self._in_use = self._closed = False
        self._idle = context.simple_framebuffer((1, 1))

    def __repr__(self) -> str:
        return f"<gpuca.Device {self.renderer}>"

    def choose_path(self, path: str | None) -> str:
        if path is None:
            return self.paths[0]
        if one_of("path", path, PATHS) not in self.paths:
            raise DeviceError(
                f"the compute path needs OpenGL 4.3, and {self.renderer} has {self.driver}"
            )
        return path

    def check_usable(self) -> None:
        claim_process()
        if self._closed:
            raise DeviceError("this world's device has been closed")

    @contextmanager
    def active(self) -> Iterator[moderngl.Context]:
        """Makes the context current for a while. Every OpenGL call goes inside this."""
        claim_process()  # a forked child may have the lock taken for ever
        with LOCK:
            self.check_usable()
            was_current, was_in_use = self._binding.is_current(), self._in_use
            before = None if was_current else binding.current()
            try:
                if not was_current:
                    if before:
                        before.unbind()
                    self._binding.bind()
                self._in_use = True
                if not was_in_use:
                    self._release_discarded()
                    self.context.enable_only(moderngl.NOTHING)
                yield self.context
            finally:
                self._in_use = was_in_use
                if not was_current:
                    self._binding.unbind()
                    if before:
                        before.bind()

    @contextmanager
    def tuned(self, **changes: Any) -> Iterator[None]:
        """Worlds made inside this keep a `Tuning` with these fields changed."""
        before = self.tuning
        self.tuning = self._feasible(replace(before, **changes))
        try:
            yield
        finally:
            self.tuning = before

    def _feasible(self, tuning: Tuning) -> Tuning:
        return tuning if self._long_words else replace(tuning, word_runs=1)

    def close(self) -> None:
        """Call this before destroying a context that you wrapped. Its worlds become unusable."""
        with LOCK:
            self._closed = True

    def program(self, name: str, defines: Defines) -> Program:
        key = name, defines
        if key not in self._programs:
            self._programs[key] = Program(self.context, name, defines)
            if len(self._programs) > KEPT_PROGRAMS:
                self._discarded.append(self._programs.popitem(last=False)[1])
        self._programs.move_to_end(key)
        return self._programs[key]

    def surface(self, size: tuple[int, int], components: int = 4, dtype: str = "u4") -> Surface:
        """A new surface, which the caller owns."""
        texture = self.context.texture(size, components, dtype=dtype)
        try:
            if self.context.error == "GL_OUT_OF_MEMORY":
                raise moderngl.Error("out of memory")
            texture.filter = moderngl.NEAREST, moderngl.NEAREST
            return Surface(texture, self.context.framebuffer(texture))
        except moderngl.Error as error:
            texture.release()
            raise TooLargeError(f"{self.renderer} is out of memory: use a smaller size") from error

    def scratch(
        self, name: str, size: tuple[int, int], components: int = 4, dtype: str = "u4"
    ) -> Surface:
        """A surface of at least this size, shared by all who ask for that name."""
        old = self._scratch.get(name)
        if old is None or old.texture.width < size[0] or old.texture.height < size[1]:
            self._scratch[name] = self.surface(size, components, dtype)
            if old:
                self._discarded.append(old)
        return self._scratch[name]

    def release_with(
        self, owner: object, resources: Sequence[Resource]
    ) -> "weakref.finalize[..., object]":
        """Releases what is then in `resources` when `owner` goes, or when the result is called."""
        finalizer: weakref.finalize[..., object] = weakref.finalize(owner, self._discard, resources)
        finalizer.atexit = False
        return finalizer

    def _discard(self, resources: Sequence[Resource]) -> None:
        # The collector calls this at any moment, on any thread. What cannot go now goes when the
        # device is next used.
        self._discarded.extend(resources)
        if LOCK.acquire(blocking=False):
            try:
                with suppress(DeviceError), self.active():
                    pass
            finally:
                LOCK.release()

    def _release_discarded(self) -> None:
        while self._discarded:
            resource = self._discarded.pop()
            # moderngl goes on rebinding the last framebuffer used, even a released one.
            if isinstance(resource, Surface) and self.context.fbo is resource.framebuffer:
                self._idle.use()
            resource.release()
