import math

import pytest

from tests.cli.conftest import command, run  # noqa: F401


@pytest.fixture(autouse=True)
def shallow(device):
    """Each table has kernels of its own, so only the `path` fixture asks for the deep ones."""
    with device.tuned(work_per_stage=math.inf, relay=False):
        yield
