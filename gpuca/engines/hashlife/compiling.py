"""Has numba compile a module, in another process, so that a run goes on and Ctrl-C works."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from gpuca.base.interrupts import uninterrupted
from gpuca.engines.protocol import Watch
from gpuca.gl.records import Records
from gpuca.rules.rule import Rule

if TYPE_CHECKING:
    from gpuca.engines.hashlife.leaves import Stepper

STORE = "gpuca.engines.hashlife.store"
LOADING, COMPILING, RULE_SECONDS = 0.6, 10.0, 0.05
"""About how long it takes to read numba's cache, to fill that first, and to compile a rule."""
MOST_STEPPERS = 64

_compilers: dict[str, subprocess.Popen[bytes]] = {}
_steppers: dict[Rule, "Stepper"] = {}


@cache
def numba_file() -> str | None:
    """None where there is no numba."""
    found = find_spec("numba")
    return found.origin if found else None


@cache
def records(module: str) -> Records:
    """For these very versions, as numba's cache is."""
    folder = Path(import_module(module.rpartition(".")[0]).__path__[0])
    files = numba_file() or "", *sorted(map(str, folder.glob("*.py")))
    return Records(f"{sys.version}; {[(file, os.stat(file).st_mtime) for file in files]}")


def seconds_to_load(module: str = STORE) -> float:
    if module in sys.modules:
        return 0
    done = module in _compilers and _compilers[module].poll() == 0
    return LOADING if done or records(module).get("compiled", module) else COMPILING


def seconds_to_prepare(rule: Rule) -> float:
    return 0 if rule in _steppers else seconds_to_load() + RULE_SECONDS


def prepare(rule: Rule, watch: Watch) -> "Stepper":
    if (stepper := _steppers.get(rule)) is None:
        load(watch)
        from gpuca.engines.hashlife.leaves import stepper_for

        if len(_steppers) >= MOST_STEPPERS:
            _steppers.clear()
        stepper = _steppers[rule] = stepper_for(rule)
    return stepper


def is_under_way(module: str) -> bool:
    return module in _compilers and _compilers[module].poll() is None


def start_compiling(module: str = STORE) -> None:
    """It goes on if this process ends first, for the next run's sake."""
    if seconds_to_load(module) == COMPILING and module not in _compilers:
        program = f"import {__name__} as it; it.load_here({module!r})"
        command = [sys.executable, "-P", "-c", program]  # -P: no file of the working folder runs
        paths = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        silent = subprocess.DEVNULL
        _compilers[module] = subprocess.Popen(
            command, stdin=silent, stdout=silent, stderr=silent, env=paths, start_new_session=True
        )


def load(watch: Watch, module: str = STORE) -> None:
    if module in sys.modules:
        return
    start_compiling(module)
    while is_under_way(module):
        if watch:
            watch()
        with suppress(subprocess.TimeoutExpired):
            _compilers[module].wait(0.05)
    load_here(module)


@uninterrupted()
def load_here(module: str = STORE) -> None:
    import_module(module)
    records(module).put("compiled", module, "yes")
