"""What the command says beside its results."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from gpuca.base.errors import MISTAKES, explain


def say(text: str, stream: TextIO) -> None:
    """A terminal that has hung up must cost neither an output nor the exit status."""
    try:
        print(text, file=stream, flush=True)
    except OSError:
        abandon(stream)


def abandon(stream: TextIO) -> None:
    """Or Python would try to flush it again as it exits."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def note(text: str) -> None:
    say(f"gpuca: {text}", sys.stderr)


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with how many are done. It shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, delay=0.5, leave=False, miniters=0) as bar:
        yield lambda done: bar.update(max(0, min(done, total) - bar.n))


def describe(error: Exception) -> str:
    """In one line. If it is gpuca's own fault, the traceback is shown too."""
    if isinstance(error, MISTAKES):
        return " ".join(explain(error).splitlines())
    say("".join(traceback.format_exception(error)).rstrip(), sys.stderr)
    return f"internal error: {error!r}"
