"""What a world and a batch of worlds have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuca.base.arguments import MAX_GENERATION, whole_number
from gpuca.engines.protocol import Clockwork, Watch
from gpuca.formats.pictures.palettes import PaletteChoice, colour_table
from gpuca.gl.device import Device
from gpuca.rules.dynamics import Dynamics
from gpuca.worlds.history import frames_of, gaps_between, gathered, room_for


class Automaton(ABC):
    _engine: Clockwork

    @property
    def dynamics(self) -> Dynamics:
        return self._engine.dynamics

    @property
    def width(self) -> int:
        return self._engine.extent.width

    @property
    def height(self) -> int:
        return self._engine.extent.height

    @property
    def generation(self) -> int:
        return self._engine.generation

    @property
    def last_generation(self) -> int:
        """The furthest that it can be stepped."""
        return MAX_GENERATION

    @property
    def rule(self) -> str:
        return self.dynamics.rule.name

    @property
    def states(self) -> tuple[int, ...]:
        return self.dynamics.rule.states

    @property
    def boundary(self) -> str:
        return self.dynamics.boundary

    @property
    def seed(self) -> int:
        return self.dynamics.seed

    @property
    def device(self) -> Device:
        return self._engine.device

    @property
    def path(self) -> str:
        return self._engine.path

    @property
    @abstractmethod
    def population(self) -> int | NDArray[np.int64]: ...

    @abstractmethod
    def to_numpy(self) -> NDArray[np.uint8]: ...

    @abstractmethod
    def copy(self) -> Self: ...

    @property
    def _worlds_shape(self) -> tuple[int, ...]:
        return ()

    def step(self, steps: int = 1, watch: Watch = None) -> None:
        """Advances the world. The device may still be busy on return: see `wait`.

        `watch` is called about 20 times a second; it may read the world but not change it. If it
        raises, or on Ctrl-C, the world stays whole at whichever generation it had reached.
        """
        self._engine.advance(self._checked(steps), watch)

    def _checked(self, steps: int) -> int:
        return whole_number("steps", steps, 0, self.last_generation - self._engine.generation)

    def wait(self) -> None:
        """Returns when the device has done all that was asked. Only timing needs this."""
        self._engine.wait()

    def history(
        self,
        steps: int,
        every: int = 1,
        *,
        populations: bool = False,
        out: NDArray[Any] | None = None,
    ) -> NDArray[Any]:
        """Advances `steps`, and returns the start, every `every` steps and the end.

        That is uint8 (worlds, time, height, width), or with `populations` int64 (worlds, time).
        A single world has no first axis. `out` can be any array of that shape that holds the
        values, such as a float32 one or a `numpy.memmap`. Populations past int64 come as Python's
        integers, in an array of objects.
        """
        steps, every = self._checked(steps), whole_number("every", every, 1)
        if self.dynamics.grid.unbounded and not populations:
            raise ValueError(
                "an unbounded world's frames have no one size: "
                "load it with a size, or ask for populations=True"
            )
        shape = *self._worlds_shape, 1 + -(-steps // every)
        if not populations:
            return frames_of(self._engine, steps, every, (*shape, self.height, self.width), out)

        def counts() -> Iterator[int | NDArray[np.int64]]:
            for gap in gaps_between(steps, every):
                if gap:
                    self.step(gap)
                yield self.population

        most = 1 if self.dynamics.grid.unbounded else self._engine.room.area
        return gathered(counts(), room_for(out, shape, np.int64, most), may_widen=out is None)

    def colours(self, palette: PaletteChoice = None) -> NDArray[np.uint8]:
        """RGB (highest state + 1, 3): the colour of each state under a palette."""
        return colour_table(palette, self.states, self.dynamics.rule.colours)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a world lives on a device and cannot be pickled: use world.save(path)")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a world lives on a device, so an array of it is always a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __dlpack__(self, *, copy: bool | None = None, **options: Any) -> Any:
        """A copy of the cells in the host's memory, for `torch.from_dlpack` and the like."""
        if copy is False:
            raise BufferError("a world lives on a device, so an array of it is always a copy")
        return self.to_numpy().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return np.empty(0).__dlpack_device__()
