import json
import shlex

import pytest

from gpuca.cli import main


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
