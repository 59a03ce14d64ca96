"""Rules that users write in numpy: `gpuca.rule`."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any, overload

import numpy as np

from gpuca import reference
from gpuca.base.arguments import suggestion, whole_number
from gpuca.base.errors import TraceError
from gpuca.formats.colours import Colour, parse_colours, rgb
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import Grid
from gpuca.rules.traced import Traced
from gpuca.tracing.trace import GIVEN, Source, trace

Step = Callable[..., Any]
States = int | Sequence[str]
Colours = str | Sequence[Colour] | None

TRIAL_SIDES = 19, 37


@dataclass(frozen=True)
class NumpyRule:
    """A function with its states. Calling it calls the function."""

    source: Source
    states: int
    names: tuple[str, ...]
    palette: tuple[tuple[int, ...], ...]

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self.source(*given, **named)

    @property
    def name(self) -> str:
        settings = self.source.settings.items()
        shown = (f"{key}={value!s}" for key, value in settings if np.isscalar(value))
        return ",".join([self.source.function.__name__, *shown])

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that can be set, with their values. One with none has `inspect.Parameter.empty`."""
        _, *others = inspect.signature(self.source.function).parameters.values()
        return {p.name: p.default for p in others if p.name not in GIVEN} | {**self.source.settings}

    def using(self, **settings: Any) -> "NumpyRule":
        """The same rule, with those values for its function's keyword parameters."""
        for name in settings.keys() - self.parameters.keys():
            hint = suggestion(name, self.parameters) if self.parameters else "it has none"
            raise ValueError(f"{self.name} has no parameter {name!r} to set: {hint}")
        source = replace(self.source, settings={**self.source.settings, **settings})
        return replace(self, source=source)

    def traced(self, row: bool = False) -> Traced:
        """For a `row`, the function gets an array with one axis, unless it needs two."""
        for name, value in self.parameters.items():
            if value is inspect.Parameter.empty:
                message = (
                    f"gpuca gives a rule {', '.join(GIVEN)} and no {name}: give that a default, "
                    f"or set it with using({name}=...)"
                )
                raise TraceError(self.source.line.with_message(message))
        source = replace(self.source, ndim=1 if row else 2)
        try:
            wiring = trace(source, self.states)
        except TraceError:
            if row:
                return self.traced()
            raise
        rule = Traced(self.name, wiring, self.names, self.palette, source)
        check_alike(rule, source)
        return rule

    def __repr__(self) -> str:
        return f"<gpuca.rule {self.name}, with {self.states} states>"


def check_alike(rule: Traced, source: Source) -> None:
    """Tracing cannot see all that Python does, so the circuit is held to the function itself."""
    height, width = TRIAL_SIDES
    shape = 1 if rule.rows_only else height, width
    cells = np.random.default_rng(0).integers(len(rule.states), size=shape, dtype=np.uint8)
    try:
        with np.errstate(all="ignore"):
            own = reference.run(cells, Dynamics(rule, Grid("T")), 2)
    except Exception as error:
        message = f"on real arrays this function raises {type(error).__name__}: {error}"
        raise TraceError(source.line.with_message(message)) from error
    wired = reference.run(cells, Dynamics(rule.detached, Grid("T")), 2)
    if not np.array_equal(own, wired):
        message = (
            "this function gives other cells on real arrays than when it is traced: it must not "
            "keep anything between calls, or ask for its arguments' types"
        )
        raise TraceError(source.line.with_message(message))


@overload
def rule(function: Step, /, *, states: States = 2, colours: Colours = None) -> NumpyRule: ...
@overload
def rule(*, states: States = 2, colours: Colours = None) -> Callable[[Step], NumpyRule]: ...
def rule(function: Step | None = None, /, *, states: States = 2, colours: Colours = None) -> Any:
    """Makes a numpy function of the cells into a rule: see docs/own-rules.md.

    `states` is how many there are, or their names. `colours` has one for each.
    """
    names: tuple[str, ...] = ()
    if isinstance(states, list | tuple):
        names, states = tuple(states), len(states)
        if not all(isinstance(name, str) for name in names) or len({*names}) < states:
            raise ValueError(f"states must be a number or a list of different names, not {names}")
    count = whole_number("the number of states", states, 2, 256)
    listed = parse_colours(colours) if isinstance(colours, str) else colours
    palette = () if listed is None else tuple(map(rgb, listed))
    if listed is not None and len(palette) != count:
        raise ValueError(f"there are {count} states and {len(palette)} colours: give one for each")

    def decorate(function: Step) -> NumpyRule:
        if not isinstance(function, FunctionType) or not inspect.signature(function).parameters:
            raise ValueError(
                f"gpuca.rule takes a Python function of the cells, and not {function!r}: "
                "write @gpuca.rule(states=3) above its def"
            )
        return NumpyRule(Source(function), count, names, palette)

    return decorate if function is None else decorate(function)
