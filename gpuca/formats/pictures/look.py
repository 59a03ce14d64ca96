"""How a world is shown in a picture or a recording."""

from dataclasses import dataclass, fields, replace

from gpuca.base.arguments import whole_number, width_and_height
from gpuca.base.geometry import MAX_PIXELS, MAX_SIDE, Box, Region, Size, View, fitted, region_within
from gpuca.formats.pictures.palettes import PaletteChoice, cell_marks

USUAL_FIT = 1024, 1024


@dataclass(frozen=True)
class Look:
    """The arguments of `World.render`."""

    scale: int = 1
    fit: Size | None = None
    region: Box | None = None
    palette: PaletteChoice = None
    grid: bool = False

    def given(self) -> list[str]:
        """The fields that are not at their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return [
            field.name
            for field, value in values
            if (value is not None if field.default is None else value != field.default)
        ]

    def marks(self, view: View) -> str:
        """What the cells are drawn with in that view: "grid", "discs" or nothing."""
        return cell_marks(self.palette, self.grid) if view.has_room_for_marks else ""

    def framing(self, region: Region) -> "Look":
        """Of that region. With no size asked for, one too large for a pixel a cell is fitted."""
        too_large = region.area > MAX_PIXELS or max(region.width, region.height) > MAX_SIDE
        fit = USUAL_FIT if too_large and self.fit is None and self.scale == 1 else self.fit
        return replace(self, region=region, fit=fit)

    def view(self, extent: Region, is_open: tuple[bool, bool]) -> View:
        """The part of a world that is shown, and the size of its picture."""
        shown = region_within(self.region, extent, is_open)
        shown = shown._replace(width=shown.width or 1, height=shown.height or 1)
        scale = whole_number("scale", self.scale, 1)
        fit = self.framing(shown).fit if all(is_open) and self.region is None else self.fit
        if fit is None:
            return View(shown, scale * shown.width, scale * shown.height)
        if scale != 1:
            raise ValueError("give a scale or a size to fit, not both")
        return View(shown, *fitted(shown, *width_and_height("fit", fit))).checked(is_open)
