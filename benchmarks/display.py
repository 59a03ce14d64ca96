"""A display with no screen, for the viewer's benchmarks and tests."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def virtual_display() -> Iterator[str]:
    """Runs Xvfb, and gives its name."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24"]
    command += "-nolisten", "tcp", "-noreset"
    # It complains of each display number that it finds taken.
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=quiet, text=True) as server:
        try:
            if not (number := server.stdout and server.stdout.readline().strip()):
                raise OSError(f"Xvfb did not start: run `{' '.join(command)}` to see why")
            yield f":{number}"
        finally:
            server.terminate()
