"""PNG pictures, alone or numbered."""

import os
import re
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from gpuca.formats.files import FileName, ending

FRAME_NUMBER = re.compile(r"%(0[1-9])?d")


def write_png(file: IO[bytes], rgb: NDArray[np.uint8]) -> None:
    from PIL import Image

    Image.fromarray(rgb).save(file, "PNG", compress_level=3)


def is_numbered(path: FileName) -> bool:
    return ending(path) == ".png" and bool(FRAME_NUMBER.search(Path(path).name))


def frame_name(pattern: FileName, number: int) -> Path:
    """Fills in the first %d or %04d of the file's name. Any other % is just text."""
    folder, name = os.path.split(pattern)
    return Path(folder, FRAME_NUMBER.sub(lambda match: match[0] % number, name, count=1))
