import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from tests.support import CHECKOUT


def test_a_built_wheel_runs_outside_the_checkout():
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    shutil.copytree(CHECKOUT, "source", ignore=ignored)
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "./source"], check=True
    )
    with zipfile.ZipFile(next(Path().glob("gpuca-*.whl"))) as wheel:
        wheel.extractall("site")
    for folder, package in ("gpuca", "gpuca"), ("shaders", "gpuca_shaders"):
        source, installed = Path("source", folder), Path("site", package)
        assert {p.relative_to(installed) for p in installed.rglob("*")} == {
            p.relative_to(source) for p in source.rglob("*")
        }

    # -S leaves out the editable install's import hook.
    search = os.pathsep.join(["site", sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", "-m", "gpuca", "run", "sand", "--steps", "9", "-o", "a.png"]
    subprocess.run(command, check=True, env={**os.environ, "PYTHONPATH": search})
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
