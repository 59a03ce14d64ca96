"""The whole command, from start to exit, as a contender."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import gpuca
from gpuca.bench.harness import Contender, Trial


def first_picture(folder: Path, warm: bool) -> Contender:
    """`gpuca run sand --steps 100 -o a.png`, with Mesa's shader cache full or empty."""
    picture, world = folder / "a.png", gpuca.load("sand")
    world.step(100)
    command = [sys.executable, "-m", "gpuca", "run", "sand", "--steps", "100", "-o", str(picture)]

    def prepare() -> Trial:
        picture.unlink(missing_ok=True)
        cache = str(folder / "cache") if warm else tempfile.mkdtemp(dir=folder)
        environment = {**os.environ, "MESA_SHADER_CACHE_DIR": cache}
        return Trial(
            lambda: subprocess.run(command, env=environment, check=True, capture_output=True),
            lambda: np.array_equal(np.asarray(Image.open(picture)), world.render()),
        )

    return Contender(f"command-{'warm' if warm else 'cold'}", 1, "runs", prepare)
