"""Refuses what would not fit. The system would grant it, and then kill the process."""

from decimal import Decimal

from gpuca.base.errors import TooLargeError

WORTH_CHECKING = 1 << 26
"""Bytes. Smaller needs do not pay for a look at the free memory."""


def check_memory(needed: int, what: str, advice: str = "") -> None:
    if needed < WORTH_CHECKING:
        return
    import psutil

    free = psutil.virtual_memory().available
    if needed > 0.9 * free:
        amount = f"{needed / 2**30:,.1f}" if needed < 1 << 80 else f"{Decimal(needed >> 30):.3g}"
        raise TooLargeError(
            f"{what} needs {amount} GiB, and {free / 2**30:.1f} GiB is free"
            + (f": {advice}" if advice else "")
        )
