"""Keeps the host only a little ahead of the device, so that Ctrl-C and progress bars stay live."""

import time
from collections.abc import Callable

from gpuca.gpu.device import Device

QUEUE_SECONDS = 0.05
MOST = 4096
"""Generations. Sleeping tiles can make a world cheap one moment and dear the next."""


Watch = Callable[[], object] | None
"""A caller's function, called each time that the backlog is drained."""


class Backlog:
    def __init__(self, device: Device) -> None:
        self._device = device
        self.queued, self.allowed, self._since = 0, 1, time.perf_counter()

    def drain_if_full(self) -> bool:
        """Sizes the next batch by how long this one took."""
        if self.queued < self.allowed and time.perf_counter() - self._since < 2 * QUEUE_SECONDS:
            return False
        self._device.context.finish()
        now = time.perf_counter()
        in_time = self.queued * QUEUE_SECONDS / max(now - self._since, 1e-6)
        self.allowed = max(1, int(min(in_time, 8 * self.queued, MOST)))
        self.queued, self._since = 0, now
        return True
