"""gpuca's own errors. A bad argument is a plain `ValueError`."""

from collections.abc import Iterator
from contextlib import contextmanager


class GpucaError(Exception):
    """The base of gpuca's own errors."""


class DeviceError(GpucaError):
    """There is no driver, the device or path that was asked for cannot be used, or it failed."""


class TooLargeError(GpucaError, ValueError):
    """A world or a picture is past a limit of gpuca or of the device."""


class FileFormatError(GpucaError, ValueError):
    """A file is damaged, or is not what its name says."""


class TraceError(GpucaError, ValueError):
    """A rule's function does something that cannot become a circuit."""


class MissingExtraError(GpucaError):
    """A feature needs an optional package."""


MISTAKES = (GpucaError, ValueError, OSError, MemoryError)
"""What a bad file, rule or request raises, or a machine that cannot meet it."""


@contextmanager
def too_large_for(name: object) -> Iterator[None]:
    """Has a `TooLargeError` name the file that it is about."""
    try:
        yield
    except TooLargeError as error:
        raise TooLargeError(f"{name}: {error}") from None


def explain(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return "out of memory" if isinstance(error, MemoryError) else str(error)
