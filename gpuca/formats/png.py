"""PNG pictures, alone or numbered."""

import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from gpuca.errors import FileFormatError, TooLargeError
from gpuca.formats.files import FileName, ending
from gpuca.geometry import MAX_PIXELS, Size

SLICE_PIXELS = 1 << 16
FRAME_NUMBER = re.compile(r"%(0[1-9])?d")


def write_png(file: IO[bytes], rgb: NDArray[np.uint8]) -> None:
    from PIL import Image

    Image.fromarray(rgb).save(file, "PNG", compress_level=3)


def read_png(
    path: FileName, colours: Mapping[int, NDArray[np.uint8]], size: Size | None
) -> NDArray[np.uint8]:
    """The state whose colour is nearest to each pixel's, and 0 where that is mostly transparent."""
    from PIL import Image, PngImagePlugin

    with open(path, "rb") as file:
        try:
            image: Image.Image = PngImagePlugin.PngImageFile(file)
            if max(image.width * image.height, math.prod(size or ())) > MAX_PIXELS:
                raise TooLargeError(
                    f"{path}: a world from a picture has at most {MAX_PIXELS:,} cells"
                )
            image.load()
        except TooLargeError:
            raise
        except (OSError, SyntaxError, EOFError, ValueError) as error:
            raise FileFormatError(f"{path} is not a whole PNG picture ({error})") from None
    if image.mode.startswith("I"):  # Pillow would clip 16 bits of grey, and not scale them
        grey = np.asarray(image)
        alpha = (grey != image.info.get("transparency", -1)) * np.uint8(255)
        image = Image.fromarray(np.dstack([(grey >> 8).astype(np.uint8), alpha]))
    image = image.resize(size or image.size, Image.Resampling.NEAREST)

    states, wanted = np.array(list(colours), np.uint8), np.array(list(colours.values()), np.int32)
    state_of, known = np.zeros(1 << 24, np.uint8), np.zeros(1 << 24, bool)
    cells, rows = np.empty(image.size[::-1], np.uint8), max(1, SLICE_PIXELS // image.width)
    for top in range(0, image.height, rows):
        part = image.crop((0, top, image.width, min(top + rows, image.height))).convert("RGBA")
        pixels = np.asarray(part).view("<u4")[..., 0]
        codes = pixels & 0xFFFFFF
        new = np.unique(codes[~known[codes]]).astype("<u4")
        closeness = 2 * new.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32) @ wanted.T - (
            wanted**2
        ).sum(axis=1)
        state_of[new], known[new] = states[closeness.argmax(axis=1)], True
        cells[top : top + rows] = state_of[codes] * (pixels >> 31)
    return cells


def is_numbered(path: FileName) -> bool:
    return ending(path) == ".png" and bool(FRAME_NUMBER.search(Path(path).name))


def frame_name(pattern: FileName, number: int) -> Path:
    """Fills in the first %d or %04d of the file's name. Any other % is just text."""
    folder, name = os.path.split(pattern)
    return Path(folder, FRAME_NUMBER.sub(lambda match: match[0] % number, name, count=1))
