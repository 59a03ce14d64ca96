"""Runs Golly's `bgolly` on an array, as a peer and as an oracle for the tests."""

import re
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def write_rle(path: Path, cells: NDArray[np.uint8], rule: str) -> None:
    """Spells out every cell, so that the header's size places the pattern."""
    height, width = cells.shape
    letters = np.where(cells, ord("o"), ord("b")).astype(np.uint8)
    header = f"x = {width}, y = {height}, rule = {rule}\n".encode()
    path.write_bytes(header + b"$\n".join(row.tobytes() for row in letters) + b"!\n")


def read_rle(path: Path) -> NDArray[np.uint8]:
    """What bgolly wrote: the live cells' bounding box."""
    header, _, body = path.read_text().partition("\n")
    width, height = map(int, re.findall(r"[xy] = (\d+)", header))
    cells, x, y = np.zeros((height, width), np.uint8), 0, 0
    for digits, letter in re.findall(r"(\d*)([bo$])", body.replace("\n", "")):
        count = int(digits or 1)
        if letter == "o":
            cells[y, x : x + count] = 1
        x, y = (0, y + count) if letter == "$" else (x + count, y)
    return cells


def bgolly(pattern: Path, steps: int, output: Path | None = None) -> int:
    """Runs QuickLife in one leap, and returns the population."""
    command = ["bgolly", "-a", "QuickLife", "-m", str(steps), "-i", str(max(steps, 1))]
    command += ["-o", str(output)] if output else []
    done = subprocess.run([*command, str(pattern)], capture_output=True, text=True, check=True)
    return int(re.findall(r"^[\d,]+: ([\d,]+)", done.stdout, re.MULTILINE)[-1].replace(",", ""))
