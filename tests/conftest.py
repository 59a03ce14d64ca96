import os
import tempfile

import pytest

import gpuca
from gpuca.gpu.device import PATHS


def pytest_configure(config):
    """Keeps the user's own tuning out of the tests, and the tests out of it."""
    folder = tempfile.TemporaryDirectory()
    os.environ["GPUCA_CACHE"] = folder.name
    config.add_cleanup(folder.cleanup)


def pytest_make_parametrize_id(val, argname):
    """Workers must agree on the names, and gzip's bytes hold the time."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def device():
    """With no driver this is an error, and no skip."""
    return gpuca.find_device()


@pytest.fixture(params=PATHS)
def path(request, device):
    """Each path, with its deepest kernels at once, in the form that compiles soonest."""
    with device.tuned(work_per_stage=0, pairs=1):
        yield request.param


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
