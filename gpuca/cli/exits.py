"""The command's exit statuses."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    MISMATCH = 1
    ERROR = 2
    NOT_STABLE = 3
    INTERRUPTED = 130
    TERMINATED = 143
