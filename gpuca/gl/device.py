"""An OpenGL context, and the rules for using it from any thread and beside any other."""

import os
import threading
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NoReturn

import moderngl
from numpy.typing import NDArray

from gpuca.base.arguments import one_of
from gpuca.base.errors import DeviceError, TooLargeError
from gpuca.base.geometry import Box, Size
from gpuca.base.interrupts import uninterrupted
from gpuca.base.memory import WORTH_CHECKING
from gpuca.gl import binding
from gpuca.gl.assembly import LONG_WORDS
from gpuca.gl.disposal import Disposal, Surface
from gpuca.gl.limits import Limits, cut_box
from gpuca.gl.profiles.choosing import profile_for, tuned_profile
from gpuca.gl.profiles.profile import Profile
from gpuca.gl.profiles.software import SOFTWARE
from gpuca.gl.programs import Program, Programs
from gpuca.gl.records import Records
from gpuca.gl.threads import foreign_threads
from gpuca.gl.witness import Witness

PATHS = ("compute", "fragment")
MOST_ERRORS = 8
"""OpenGL keeps a flag for each kind of error, and gives one at a time."""
FREE_KIB = {"GL_NVX_gpu_memory_info": 0x9049, "GL_ATI_meminfo": 0x87FC}
"""The extensions that tell of a card's own memory, and what to ask each."""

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


class SkippedWork(DeviceError):
    """The driver flagged an error, so any call since the last look may have done nothing."""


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
        self.hardware = profile_for(self.renderer) is not SOFTWARE
        self.paths = PATHS if context.version_code >= 430 else PATHS[1:]
        self.limits = Limits.reported(context.info)
        self.name = f"{self.renderer}, OpenGL {self.driver}"
        self._long_words = LONG_WORDS in context.extensions and context.version_code >= 400
        self.records = Records(self.name)
        self.profile = self._feasible(tuned_profile(self.renderer, self.records))
        self.work_asked: Counter[Hashable] = Counter()
        """Cell updates, by rule. Deeper kernels are compiled as they add up."""
        self.seconds_stepped: defaultdict[str, float] = defaultdict(float)
        """By kind of world. Other shapes are timed once they add up."""
        self.verdicts: dict[Hashable, str] = {}
        """The fault of each stepping kernel that has been proved, or nothing."""
        self._scratch: dict[str, Surface] = {}
        self._scratch_buffer: moderngl.Buffer | None = None
        self.disposal = Disposal()
        self.program = Programs(context, self.disposal)
        self.fault = ""
        """Why it can no longer be used."""
        self._unwitnessed: set[str] = set()
        """The paths that have been given work since the witness last counted."""
        self._in_use = self._closed = False
        self._take_errors()
        self._idle = context.simple_framebuffer((1, 1))
        self._witness = Witness(context, self.program, [self.surface((1, 1)) for _ in range(2)])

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
        if self.fault:
            raise DeviceError(self.fault)

    @contextmanager
    def active(self) -> Iterator[moderngl.Context]:
        """Makes the context current, and holds Ctrl-C back. Every OpenGL call goes inside this.

        It ends in `DeviceError` if the driver has failed, so that no result gets out unchecked.
        """
        claim_process()  # a forked child may have the lock taken for ever
        with LOCK, uninterrupted():
            self.check_usable()
            displaced, was_in_use = self._binding.enter(), self._in_use
            try:
                self._in_use = True
                if not was_in_use:
                    if self.index is None:  # they are those of the context's owner
                        self._take_errors()
                    self._release_dropped()
                    self.context.enable_only(moderngl.NOTHING)
                try:
                    yield self.context
                finally:
                    self.check_errors()
                    if not was_in_use:
                        self._bear_witness()
            except moderngl.Error as error:
                raise DeviceError(f"{self.renderer} refuses a call: {error}") from error
            finally:
                self._in_use = was_in_use
                self._binding.leave(displaced)

    def _take_errors(self) -> list[str]:
        errors: list[str] = []
        while (error := self.context.error) != "GL_NO_ERROR" and len(errors) < MOST_ERRORS:
            errors.append(error)
        return errors

    def check_errors(self) -> None:
        if errors := self._take_errors():
            self._fail(errors)

    def _fail(self, errors: list[str]) -> NoReturn:
        if "GL_UNKNOWN_ERROR" in errors:  # moderngl has no name for GL_CONTEXT_LOST
            self._lose()
        raise SkippedWork(f"{self.renderer} failed with {errors[0]}")

    def _bear_witness(self) -> None:
        """A software driver cannot be reset, and a count would cost it as much as a small pass."""
        if self.hardware and not self.fault:
            for path in list(self._unwitnessed):
                self._witness.count(path, self.check_errors)
        self._unwitnessed.clear()

    def _check_witness(self) -> None:
        agrees = self._witness.agrees()
        self.check_errors()
        if not agrees:
            self._lose()

    def _lose(self) -> NoReturn:
        self.fault = (
            f"{self.renderer} was reset or lost its memory, and its worlds with it: "
            "go on from the last snapshot"
        )
        raise DeviceError(self.fault)

    def wait(self) -> None:
        """Returns when it has done all that it was given."""
        with self.active():
            self._bear_witness()
            self.context.finish()
            self._check_witness()

    def prove(self) -> None:
        """Has it show that it still works and remembers, even if it is a software driver."""
        with self.active():
            self._witness.count(self.paths[0], self.check_errors)
            self._check_witness()

    def read(self, source: moderngl.Framebuffer, box: Box, out: NDArray[Any]) -> None:
        """Fills (..., components) of uint8 or uint32, and checks that they can be trusted."""
        self._bear_witness()
        dtype = "u4" if out.itemsize == 4 else "f1"
        source.read_into(out, box, components=out.shape[-1], dtype=dtype)
        self._check_witness()

    def write(self, target: Surface, box: Box, texels: NDArray[Any]) -> None:
        target.texture.write(texels, box)
        self._unwitnessed.add("fragment")

    def draw(
        self, program: Program, target: moderngl.Framebuffer, box: Box | None = None, gates: int = 0
    ) -> None:
        """`gates` is about what the whole box takes, if that may be too much for one submission."""
        for index, part in enumerate(
            cut_box(box or (0, 0, *target.size), self.limits.parts(gates))
        ):
            if index:
                self.wait()
            program.draw(target, part)
            self._unwitnessed.add("fragment")

    def dispatch(self, program: Program, groups: range) -> None:
        """Runs the groups of those numbers: see `strip_in` in shaders/pass_strips.glsl."""
        for first in groups[:: self.limits.groups]:
            program.update({"part": (first, 1)})
            program.run(min(self.limits.groups, groups.stop - first))
            self._unwitnessed.add("compute")

    def dispatch_listed(
        self, program: Program, count: moderngl.Buffer, part: int, parts: int
    ) -> None:
        """Runs one in every `parts` groups, from `part` on. The buffer starts with how many."""
        program.set(part=(part, parts))
        program.run(count)
        self._unwitnessed.add("compute")

    @contextmanager
    def tuned(self, **changes: Any) -> Iterator[None]:
        """Worlds made inside this keep a `Profile` with these fields changed."""
        before = self.profile
        self.profile = self._feasible(replace(before, **changes))
        try:
            yield
        finally:
            self.profile = before

    def _feasible(self, profile: Profile) -> Profile:
        return profile if self._long_words else replace(profile, word_runs=1)

    def close(self) -> None:
        """Call this before destroying a context that you wrapped. Its worlds become unusable."""
        with LOCK:
            self._closed, self.fault = True, "this world's device has been closed"

    def place_threads(self, earlier: set[int]) -> None:
        """`earlier` is what `foreign_threads` gave before the context was made."""
        if self.profile.place_threads:
            self.profile.place_threads(foreign_threads() - earlier)

    def own_free_bytes(self) -> int:
        """Of a card's own memory, or 0 if it has none that it tells of."""
        with self.active() as context:
            names = [name for key, name in FREE_KIB.items() if key in context.extensions]
            return 1024 * binding.integer(names[0]) if names and self.hardware else 0

    def surface(self, size: Size, components: int = 4, dtype: str = "u4") -> Surface:
        """A new surface, which the caller owns."""
        self.limits.check_texture(size)
        self.check_errors()
        texture = self.context.texture(size, components, dtype=dtype)
        try:
            self._check_room()
            texture.filter = moderngl.NEAREST, moderngl.NEAREST
            surface = Surface(texture, self.context.framebuffer(texture))
        except BaseException as error:
            texture.release()
            if isinstance(error, moderngl.Error):  # a texture with no storage is incomplete
                raise self._out_of_memory() from error
            raise
        if self.hardware and 16 * size[0] * size[1] >= WORTH_CHECKING:
            # A driver takes the memory only at its first use, which would be too late to refuse.
            surface.framebuffer.clear()
            self.context.finish()
            self._check_room(surface)
        return surface

    def buffer(self, size: int) -> moderngl.Buffer:
        """A new storage buffer, which the caller owns."""
        self.limits.check_buffer(size)
        self.check_errors()
        buffer = self.context.buffer(reserve=size)
        self._check_room(buffer)
        return buffer

    def _check_room(self, *made: Surface | moderngl.Buffer) -> None:
        if errors := self._take_errors():
            self.disposal.discard(*made)
            if "GL_OUT_OF_MEMORY" in errors:
                raise self._out_of_memory()
            self._fail(errors)

    def _out_of_memory(self) -> TooLargeError:
        return TooLargeError(f"{self.renderer} is out of memory: use a smaller size")

    def scratch(self, name: str, size: Size, components: int = 4, dtype: str = "u4") -> Surface:
        """A surface of at least this size, shared by all who ask for that name."""
        old = self._scratch.get(name)
        if old is None or old.texture.width < size[0] or old.texture.height < size[1]:
            self._scratch[name] = self.surface(size, components, dtype)
            if old:
                self.disposal.discard(old)
        return self._scratch[name]

    def scratch_buffer(self, size: int) -> moderngl.Buffer:
        """A storage buffer of at least this size, which is the caller's while it is active."""
        buffer = old = self._scratch_buffer
        if buffer is None or buffer.size < size:
            buffer = self._scratch_buffer = self.buffer(size)
            if old:
                self.disposal.discard(old)
        return buffer

    def release_dropped(self) -> None:
        """Frees what has lost its owner, as each use of the device does."""
        with LOCK, uninterrupted():
            if not self._closed:
                displaced = self._binding.enter()
                try:
                    self._release_dropped()
                finally:
                    self._binding.leave(displaced)

    def _release_dropped(self) -> None:
        for resource in self.disposal.take_due():
            # moderngl goes on rebinding the last framebuffer used, even a released one.
            if isinstance(resource, Surface) and self.context.fbo is resource.framebuffer:
                self._idle.use()
            resource.release()
