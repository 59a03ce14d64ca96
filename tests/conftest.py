import json
import math
import os
import shlex
import signal
import tempfile
from collections import Counter

import pytest

import gpuca
from gpuca.cli import main
from gpuca.gl.device import PATHS
from gpuca.gl.profiles.choosing import default_profile
from gpuca.gl.programs import Programs


def pytest_configure(config):
    """Keeps the user's own tuning out of the tests, and the tests out of it."""
    folder = tempfile.TemporaryDirectory()
    os.environ["GPUCA_CACHE"] = folder.name
    config.add_cleanup(folder.cleanup)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` has it ignored


def pytest_make_parametrize_id(val, argname):
    """Workers must agree on the names, and gzip's bytes hold the time."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def device(request, monkeypatch):
    """With short kernels, which compile soonest, and with no work on account from earlier tests.

    No wrong kernel gives way unseen, and no world leaves the GPU for speed.
    With no driver this is an error, and no skip.
    """
    if request.node.get_closest_marker("no_device"):
        monkeypatch.setattr("gpuca.gl.discovery.open_device", lambda _: pytest.fail("a device"))
        yield None
        return
    monkeypatch.setattr("gpuca.engines.ledger.SHARE", 0)
    device = gpuca.find_device()
    device.work_asked = Counter()
    with device.tuned(pairs=1, depths=(4, 1), resides=False, rivals=(), proves=False):
        yield device


@pytest.fixture
def deep(device):
    """Every depth that the driver uses by default."""
    with device.tuned(depths=default_profile(device.renderer).depths):
        yield


@pytest.fixture
def shallow(device):
    """For tests of many tables, each with kernels of its own. `path` still asks for deep ones."""
    with device.tuned(work_per_stage=math.inf):
        yield


@pytest.fixture(params=PATHS)
def path(request, device):
    """Each path, with the rule's own circuit and its deepest kernels from the first step."""
    with device.tuned(work_per_stage=0):
        yield request.param


@pytest.fixture
def impose(device):
    """A whole profile, but never its proofs, which would have a wrong kernel give way unseen."""
    return lambda profile, **more: device.tuned(
        **vars(profile) | {"proves": False, "work_per_stage": 0, **more}
    )


@pytest.fixture
def shaders_run(device, monkeypatch):
    """Each shader that the test has asked for so far, as its file and its defines."""
    seen, program = {}, device.program

    def noting(name, defines):
        seen[name, defines] = {"file": name, **dict(defines)}
        return program(name, defines)

    monkeypatch.setattr(device, "program", noting)
    return seen.values()


@pytest.fixture
def cold_device(device, monkeypatch):
    """It has compiled nothing, and keeps nothing that the test compiles."""
    monkeypatch.setattr(device, "program", Programs(device.context, device.disposal))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    """Runs a command line in this process: its status, its output and its errors."""

    def run(line):
        return main(shlex.split(line)), *capsys.readouterr()

    return run


@pytest.fixture
def run(command):
    """The JSON of a `gpuca run` that has to end with `status`."""

    def run(line, status=0):
        got, output, errors = command(f"run {line} --json")
        assert got == status, errors
        return json.loads(output)

    return run
