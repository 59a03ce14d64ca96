"""Catagolue's apgcodes, such as xq4_153: strips of five rows, with a digit for each column."""

import re

from gpuca.formats.pattern import Notes, Pattern
from gpuca.formats.text import Text, decoded, default_corner

APGCODE = re.compile(r"x[spq]\d+_((?:[0-9a-xz]|y[0-9a-z]){1,100000})")
BLANKS = {"w": 2, "x": 3}


def read_apgcode(text: Text) -> Pattern:
    code = decoded(text.data).strip()
    match = APGCODE.fullmatch(code)
    if match is None:
        raise text.error(
            1, "this is not the apgcode of a two-state still life, oscillator or spaceship"
        )
    xs: list[int] = []
    ys, x, top = [], 0, 0
    for item in re.findall("y.|.", match[1]):
        if item == "z":
            x, top = 0, top + 5
        elif item[0] in "wxy":
            x += BLANKS.get(item) or 4 + int(item[1], 36)
        else:
            ys += [top + row for row in range(5) if int(item, 32) >> row & 1]
            xs += [x] * (len(ys) - len(xs))
            x += 1
    pattern, spec = Pattern.from_points(xs, ys), text.rule(None, 1)
    corner = default_corner(spec, pattern.box.right, pattern.box.bottom)
    return pattern.placed(*corner, spec=spec, notes=Notes(code))
