"""Has numba compile HashLife, in another process, so that a run goes on and Ctrl-C works."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from gpuca.base.interrupts import uninterrupted
from gpuca.engines.protocol import Watch
from gpuca.gl.records import Records

STORE = "gpuca.engines.hashlife.store"
LOADING, COMPILING = 0.6, 10.0
"""About how many seconds it takes to import numba and read its cache, and to fill that first."""

_compilers: list[subprocess.Popen[bytes]] = []


@cache
def numba_file() -> str | None:
    """None where there is no numba."""
    found = find_spec("numba")
    return found.origin if found else None


@cache
def records() -> Records:
    """For these very versions, as numba's cache is."""
    files = numba_file() or "", Path(__file__).with_name("recursion.py")
    return Records(f"{sys.version}; {[(file, os.stat(file).st_mtime) for file in files]}")


def seconds_to_load() -> float:
    if STORE in sys.modules:
        return 0
    done = _compilers and _compilers[0].poll() == 0
    return LOADING if done or records().get("compiled", STORE) else COMPILING


def start_compiling() -> None:
    """It goes on if this process ends first, for the next run's sake."""
    if seconds_to_load() == COMPILING and not _compilers:
        command = [sys.executable, "-c", f"import {__name__} as module; module.load_here()"]
        paths = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        silent = subprocess.DEVNULL
        _compilers.append(
            subprocess.Popen(
                command,
                stdin=silent,
                stdout=silent,
                stderr=silent,
                env=paths,
                start_new_session=True,
            )
        )


def load(watch: Watch) -> None:
    if STORE in sys.modules:
        return
    start_compiling()
    while _compilers and _compilers[0].poll() is None:
        if watch:
            watch()
        with suppress(subprocess.TimeoutExpired):
            _compilers[0].wait(0.05)
    load_here()


@uninterrupted()
def load_here() -> None:
    import_module(STORE)
    records().put("compiled", STORE, "yes")
