"""PNG pictures, alone or numbered."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gpuca.base.errors import FileFormatError, TooLargeError
from gpuca.base.files import FileName, ending
from gpuca.base.geometry import MAX_PIXELS, Size
from gpuca.formats.contents import Readable, opened

if TYPE_CHECKING:
    from PIL.Image import Image

LABEL_KEY = "gpuca"
SLICE_PIXELS = 1 << 16
FRAME_NUMBER = re.compile(r"%(0[1-9])?d")


def write_png(file: IO[bytes], rgb: NDArray[np.uint8], label: str = "") -> None:
    from PIL import Image, PngImagePlugin

    texts = PngImagePlugin.PngInfo()
    if label:
        texts.add_text(LABEL_KEY, label, zip=True)
    Image.fromarray(rgb).save(file, "PNG", compress_level=3, pnginfo=texts)


def read_png(path: Readable, size: Size | None) -> tuple["Image", str]:
    """The picture, and its label if it has one. `size` is what it will be scaled to."""
    from PIL import PngImagePlugin

    with opened(path) as file:
        try:
            image = PngImagePlugin.PngImageFile(file)
            if max(image.width * image.height, math.prod(size or ())) > MAX_PIXELS:
                raise TooLargeError(
                    f"{path}: a world from a picture has at most {MAX_PIXELS:,} cells"
                )
            image.load()
        except TooLargeError:
            raise
        except (OSError, SyntaxError, EOFError, ValueError) as error:
            raise FileFormatError(f"{path} is not a whole PNG picture ({error})") from None
    return image, image.info.get(LABEL_KEY, "")


def states_in(
    image: "Image", colours: Mapping[int, NDArray[np.uint8]], sizes: Iterable[Size]
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Scales it to each size in turn. Returns the state whose colour is nearest to each pixel's,
    which is 0 where that is mostly transparent, and the pixels that are not.
    """
    from PIL import Image

    if image.mode.startswith("I"):  # Pillow would clip 16 bits of grey, and not scale them
        grey = np.asarray(image)
        alpha = (grey != image.info.get("transparency", -1)) * np.uint8(255)
        image = Image.fromarray(np.dstack([(grey >> 8).astype(np.uint8), alpha]))
    for size in sizes:
        image = image.resize(size, Image.Resampling.NEAREST)

    states, wanted = np.array(list(colours), np.uint8), np.array(list(colours.values()), np.int32)
    state_of, known = np.zeros(1 << 24, np.uint8), np.zeros(1 << 24, bool)
    cells, rows = np.empty(image.size[::-1], np.uint8), max(1, SLICE_PIXELS // image.width)
    opaque = np.empty(cells.shape, bool)
    for top in range(0, image.height, rows):
        part = image.crop((0, top, image.width, min(top + rows, image.height))).convert("RGBA")
        pixels = np.asarray(part).view("<u4")[..., 0]
        codes = pixels & 0xFFFFFF
        new = np.unique(codes[~known[codes]]).astype("<u4")
        closeness = 2 * new.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32) @ wanted.T - (
            wanted**2
        ).sum(axis=1)
        state_of[new], known[new] = states[closeness.argmax(axis=1)], True
        cells[top : top + rows], opaque[top : top + rows] = state_of[codes], pixels >> 31
    cells *= opaque
    return cells, opaque


def is_numbered(path: FileName) -> bool:
    return ending(path) == ".png" and bool(FRAME_NUMBER.search(Path(path).name))


def frame_name(pattern: FileName, number: int) -> Path:
    """Fills in the first %d or %04d of the file's name. Any other % is just text."""
    folder, name = os.path.split(pattern)
    return Path(folder, FRAME_NUMBER.sub(lambda match: match[0] % number, name, count=1))


def frames_from(pattern: FileName, first: int) -> list[Path]:
    """The files that are there of that number and later ones, in order."""
    folder, name = os.path.split(pattern)
    before, _, after = FRAME_NUMBER.split(name, maxsplit=1)
    form = re.compile(f"{re.escape(before)}([0-9]+){re.escape(after)}")
    matches = map(form.fullmatch, os.listdir(folder or "."))
    numbers = sorted({int(match[1]) for match in matches if match})
    names = (frame_name(pattern, number) for number in numbers if number >= first)
    return [name for name in names if os.path.lexists(name)]
