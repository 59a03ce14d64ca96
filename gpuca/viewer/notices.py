"""What the viewer tells its user."""

import time
from dataclasses import dataclass, field

from gpuca import GpucaError

MISTAKES = (GpucaError, ValueError, OSError, MemoryError)
"""What a bad file, rule or request raises. The viewer shows these and goes on."""


def explain(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return "out of memory" if isinstance(error, MemoryError) else str(error)


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False
    shown: float = field(default_factory=time.monotonic)

    @property
    def expired(self) -> bool:
        return time.monotonic() - self.shown > (12 if self.is_error else 5)
