"""What a picture that gpuca drew says of its world, as JSON. docs/files.md has the format."""

import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import MAX_HASHED_GENERATION, whole_number, width_and_height
from gpuca.base.errors import FileFormatError
from gpuca.base.files import FileName
from gpuca.base.geometry import Region, Size, region_within
from gpuca.formats.snapshot import dynamics_of, fields_of
from gpuca.rules.dynamics import Dynamics


@dataclass(frozen=True, eq=False)
class Label:
    dynamics: Dynamics
    generation: int
    region: Region
    pixels: Size
    colours: NDArray[np.uint8]
    """RGB (highest state + 1, 3), in the middle of a cell."""

    def text(self) -> str:
        drawing = {"pixels": self.pixels, "colours": self.colours.tobytes().hex()}
        world = {"generation": self.generation, "region": self.region}
        return json.dumps(fields_of(self.dynamics, *self.region[2:]) | world | drawing, default=int)

    @classmethod
    def read(cls, text: str, path: FileName) -> "Label":
        try:
            fields = json.loads(text)
            dynamics = dynamics_of(fields)
            everywhere = Region(0, 0, *fields["region"][2:])
            colours = np.frombuffer(bytes.fromhex(fields["colours"]), np.uint8)
            return cls(
                dynamics,
                whole_number("generation", fields["generation"], 0, MAX_HASHED_GENERATION),
                region_within(fields["region"], everywhere, dynamics.grid.open),
                width_and_height("pixels", fields["pixels"]),
                colours.reshape(dynamics.rule.states[-1] + 1, 3),
            )
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise FileFormatError(
                f"{path} has a label that this gpuca cannot read ({error})"
            ) from None
