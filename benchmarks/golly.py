"""Runs Golly's `bgolly` on an array, as a peer and as an oracle for the tests."""

import math
import re
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gpuca.rules.rule import Rule

ALGORITHMS = {
    "larger": "Larger than Life",
    "annotated": "Super",
    "wireworld": "RuleLoader",
    "tabled": "RuleLoader",
}
RULES_FOLDER = Path("/usr/share/golly/Rules")


def algorithm_for(rule: Rule) -> str:
    """bgolly does not choose for itself."""
    if rule.name == "LifeHistory":  # Golly 3.3 has no Super, but has this as a table
        return "RuleLoader"
    return ALGORITHMS.get(rule.family, "Generations" if len(rule.states) > 2 else "QuickLife")


def write_rle(path: Path, cells: NDArray[np.uint8], rule: str) -> None:
    """Spells out every cell, so that the header's size places the pattern."""
    height, width = cells.shape
    pairs = [
        f"{chr(ord('o') + (n - 1) // 24) * (n > 24)}{chr(ord('A') + (n - 1) % 24)}"
        for n in range(256)
    ]
    letters = np.array([".", *pairs[1:]] if cells.max() > 1 else ["b", "o"], "S")[cells]
    header = f"x = {width}, y = {height}, rule = {rule}\n".encode()
    path.write_bytes(
        header + b"$\n".join(row.tobytes().replace(b"\0", b"") for row in letters) + b"!\n"
    )


def read_rle(path: Path) -> NDArray[np.uint8]:
    """What bgolly wrote: the live cells' bounding box."""
    header, _, body = path.read_text().partition("\n")
    width, height = map(int, re.findall(r"[xy] = (\d+)", header))
    cells, x, y = np.zeros((height, width), np.uint8), 0, 0
    for digits, prefix, letter in re.findall(r"(\d*)([p-y]?)([bo.A-X$])", body.replace("\n", "")):
        count = int(digits or 1)
        if letter not in "b.$":
            state = 1 if letter == "o" else ord(letter) - ord("@")
            cells[y, x : x + count] = state + 24 * (ord(prefix or "o") - ord("o"))
        x, y = (0, y + count) if letter == "$" else (x + count, y)
    return cells


def bgolly(
    pattern: Path,
    steps: int,
    output: Path | None = None,
    algorithm: str = "QuickLife",
    start: int = 0,
    rules: Path = RULES_FOLDER,
) -> int:
    """Runs on from generation `start` in one leap, and returns the population."""
    command = ["bgolly", "-a", algorithm, "-s", f"{rules}/", "-m", str(start + steps)]
    command += ["-M", "4096", "-i", str(max(1, math.gcd(start, steps)))]
    command += ["-o", str(output)] if output else []
    done = subprocess.run([*command, str(pattern)], capture_output=True, text=True, check=True)
    return int(re.findall(r"^[\d,]+: ([\d,]+)", done.stdout, re.MULTILINE)[-1].replace(",", ""))
