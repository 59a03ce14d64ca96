"""Makes a copy of a function in which numpy's arrays and functions know about the stand-ins.

numpy hands most calls over by itself, but not `table[cells]`, `np.zeros(cells.shape)` or
`np.sum([a, b], axis=0)`. So the copy sees its tables as `Lookup`s, and its modules through `Veil`s.
"""

import builtins
import random
import sysconfig
from copy import copy
from functools import cache, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gpuca.tracing.arrays import FUNCTIONS, Array
from gpuca.tracing.call import USERS, Refusal
from gpuca.tracing.clock import Clock
from gpuca.tracing.functions import looked_up, tabulating
from gpuca.tracing.luck import Fractions
from gpuca.tracing.shapes import Side
from gpuca.tracing.stacks import Stack, reduced

STANDARD_LIBRARY, INSTALLED = sysconfig.get_path("stdlib"), {"site-packages", "dist-packages"}
GENERATORS = np.random.Generator, np.random.RandomState, random.Random
CACHED = type(cache(print))


class Lookup(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else (index,)
        if any(isinstance(part, Array) for part in parts):
            return looked_up(np.asarray(self), parts)
        return super().__getitem__(index)

    def take(self, indices: Any, *given: Any, **named: Any) -> Any:
        if isinstance(indices, Array):
            return Array.call(np.take, self, indices, *given, **named)
        return super().take(indices, *given, **named)


def holds(value: Any, kind: Any) -> bool:
    return isinstance(value, kind) or (
        isinstance(value, list | tuple) and any(holds(item, kind) for item in value)
    )


class Veil:
    """A module, a random generator, or one of numpy's functions."""

    def __init__(self, behind: Any, lifter: "Lifter") -> None:
        self._behind, self._lifter = behind, lifter

    def __getattr__(self, name: str) -> Any:
        if self._behind in (np.random, random) or isinstance(self._behind, GENERATORS):
            raise_for_chance()
        if name == "reduce" and isinstance(self._behind, np.ufunc):
            return partial(self._reduce, self._behind)
        return self._lifter.lift(getattr(self._behind, name))

    def _reduce(self, ufunc: np.ufunc, arrays: Any, axis: int = 0, **named: Any) -> Any:
        if holds(arrays, Array):
            return reduced(ufunc, arrays, axis, **named)
        return self._lifter.lift(ufunc.reduce(arrays, axis, **named))

    def __call__(self, *given: Any, **named: Any) -> Any:
        function = self._behind
        if holds([*given, *named.values()], Array | Side):
            if isinstance(function, np.vectorize):
                cellwise = () if function.signature else {*range(len(given))} - function.excluded
                return tabulating(function, cellwise, *given, **named)
            if function in FUNCTIONS and not holds(given, Stack | Fractions):
                return FUNCTIONS[function](*given, **named)
        unveiled = (one._behind if isinstance(one, Veil) else one for one in given)
        return self._lifter.lift(function(*unveiled, **named))


def raise_for_chance() -> None:
    raise Refusal(
        "chance must come from the world's seed: name a parameter rng, and write "
        "rng.random(cells.shape) < odds"
    )


def passes_for(value: Any, kinds: Any) -> bool:
    """`isinstance`, as it would be on real arrays."""
    real = np.empty(0) if isinstance(value, Array | Stack) else value
    return isinstance(real.kind(0) if isinstance(real, Clock) else real, kinds)


def with_lookups(value: Any) -> Any:
    """A copy of an object that has tables among its attributes."""
    attributes = {} if callable(value) else getattr(value, "__dict__", {})
    tables = {n: a.copy().view(Lookup) for n, a in attributes.items() if type(a) is np.ndarray}
    if tables:
        vars(value := copy(value)).update(tables)
    return value


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(one) for one in code.co_consts if isinstance(one, CodeType))
    return set(code.co_names).union(*inner)


def package_of(names: dict[str, Any]) -> str:
    return str(names.get("__name__")).partition(".")[0]


class Lifter:
    def __init__(self, function: FunctionType) -> None:
        self._home = function.__globals__
        self._copies: dict[FunctionType, FunctionType] = {}

    def lift(self, value: Any) -> Any:
        if type(value) is np.ndarray:
            return value.copy().view(Lookup)
        if type(value) in (list, tuple):
            return type(value)(map(self.lift, value))
        if isinstance(value, tuple) and hasattr(value, "_make"):
            return value._make(map(self.lift, value))
        if type(value) is partial:
            return partial(
                self.lift(value.func), *self.lift(value.args), **self.lift(value.keywords)
            )
        if type(value) is CACHED:
            return self.lift(value.__wrapped__)
        if type(value) is dict:
            return {key: self.lift(item) for key, item in value.items()}
        if isinstance(value, FunctionType) and self._is_users(value):
            return self._copies.get(value) or self._copy(value)
        if isinstance(getattr(value, "__self__", None), GENERATORS):
            return lambda *given, **named: raise_for_chance()
        numpys = callable(value) and f"{getattr(value, '__module__', '')}.".startswith("numpy.")
        if isinstance(value, (ModuleType, np.ufunc, np.vectorize, *GENERATORS)) or (
            numpys and (value is np.vectorize or not isinstance(value, type))
        ):
            return Veil(value, self)
        return with_lookups(value)

    def _import(self, *given: Any) -> Any:
        return self.lift(__import__(*given))

    def _is_users(self, function: FunctionType) -> bool:
        """Beside the rule, in its package, or in none that is installed."""
        if function.__globals__ is self._home:
            return True
        package, file = package_of(function.__globals__), Path(function.__code__.co_filename)
        installed = file.is_relative_to(STANDARD_LIBRARY) or INSTALLED & {*file.parts}
        own = package == package_of(self._home) or not installed
        return own and package not in ("gpuca", "numpy")

    def _copy(self, function: FunctionType) -> FunctionType:
        known, cells = function.__globals__, function.__closure__ or ()
        built_in = vars(builtins) | {"__import__": self._import, "isinstance": passes_for}
        own = {**known, USERS: True, "__builtins__": built_in}
        new_cells = tuple(CellType() for _ in cells)
        lifted = self._copies[function] = FunctionType(function.__code__, own, closure=new_cells)
        own |= {name: self.lift(known[name]) for name in names_in(function.__code__) & {*known}}
        for cell, new in zip(cells, new_cells, strict=True):
            if cell != CellType():  # or it has no value yet
                new.cell_contents = self.lift(cell.cell_contents)
        lifted.__defaults__ = self.lift(function.__defaults__)
        lifted.__kwdefaults__ = self.lift(function.__kwdefaults__)
        return lifted
