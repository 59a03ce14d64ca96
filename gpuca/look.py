"""How a world is shown in a picture or a recording."""

from dataclasses import dataclass

from gpuca.arguments import whole_number, width_and_height
from gpuca.geometry import Box, Region, Size, View, fitted, region_within
from gpuca.palettes import PaletteChoice


@dataclass(frozen=True)
class Look:
    """The arguments of `World.render`."""

    scale: int = 1
    fit: Size | None = None
    region: Box | None = None
    palette: PaletteChoice = None

    def view(self, extent: Region, is_open: tuple[bool, bool]) -> View:
        """The part of a world that is shown, and the size of its picture."""
        shown = region_within(self.region, extent, is_open)
        shown = shown._replace(width=shown.width or 1, height=shown.height or 1)
        scale = whole_number("scale", self.scale, 1)
        if self.fit is None:
            return View(shown, scale * shown.width, scale * shown.height)
        if scale != 1:
            raise ValueError("give a scale or a size to fit, not both")
        return View(shown, *fitted(shown, *width_and_height("fit", self.fit)))
