"""The progress bar, on a terminal."""

from collections.abc import Callable
from contextlib import ExitStack

from gpuca.base.arguments import short

LONGEST_EVEN = 1 << 40
"""Steps. Only HashLife ends a longer run, and its pace doubles and doubles."""


def progress_bar(total: int, display: ExitStack) -> Callable[[int], object]:
    """A function that shows how many steps are done."""
    from tqdm import tqdm

    bar = display.enter_context(tqdm(total=total, unit="step", delay=0.5, leave=False, miniters=0))
    if total <= LONGEST_EVEN:
        return lambda done: bar.update(done - bar.n)
    bar.total, bar.bar_format = total.bit_length(), "{desc} |{bar}| {elapsed}"

    def show(done: int) -> None:
        bar.set_description_str(f"{short(done)} of {short(total)} steps", refresh=False)
        bar.update(done.bit_length() - bar.n)

    return show
