"""Takes soups through trays. While the device steps one, other threads unload and load the rest."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from gpuca.analysis.patches import Cells
from gpuca.analysis.soups.pieces import STRIDE
from gpuca.analysis.soups.trays import Ended, Tray
from gpuca.worlds.board import Board

TRAY_CELLS = {False: 1 << 24, True: 1 << 26}
"""On a software driver, and on hardware."""
MOST_TRAYS = min(8, (os.cpu_count() or 1) // 2) or 1
SOUPS_A_TRAY = 20_000
"""Each tray ends in hundreds of rounds with few soups, which has to be repaid."""


class Round(NamedTuple):
    ended: Ended
    done: int
    """How many soups have ended by now."""
    first_left: int
    """The first that has not."""


def rounds_of(
    like: Board, soups: range, cells_of: Callable[[range], Cells], generations: int
) -> Iterator[Round]:
    """Until each soup has ended, or has had that many generations."""
    count = min(MOST_TRAYS, 1 + len(soups) // SOUPS_A_TRAY)
    trays = [Tray(like, TRAY_CELLS[like.device.hardware]) for _ in range(count)]
    left = dict.fromkeys(trays, (0, soups.stop))  # how many soups each has, and its first
    waiting = soups

    def turn(tray: Tray, fresh: range) -> tuple[Tray, Ended]:
        ended = tray.unload(-(-generations // STRIDE))
        tray.load(fresh, cells_of(fresh))
        return tray, ended

    with ThreadPoolExecutor(count) as pool:
        turns: deque[Future[tuple[Tray, Ended]]] = deque()
        while trays or turns:
            while trays:
                tray = trays.pop()
                fresh, waiting = waiting[: tray.vacancies], waiting[tray.vacancies :]
                left[tray] = left[tray][0] + len(fresh), min(left[tray][1], fresh.start)
                turns.append(pool.submit(turn, tray, fresh))
            tray, ended = turns.popleft().result()
            running = tray.soups
            left[tray] = len(running), int(running.min(initial=soups.stop))
            counts, firsts = zip(*left.values(), (len(waiting), waiting.start), strict=True)
            yield Round(ended, soups.stop - sum(counts), min(firsts))
            if len(running) or waiting:
                tray.step()
                trays.append(tray)
