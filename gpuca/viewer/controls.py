"""What keys and clicks mean, with no window in sight."""

from gpuca import Life, World
from gpuca.arguments import MAX_SEED
from gpuca.geometry import MAX_SHRINK, Region, Size, fitted
from gpuca.scenes import draw_square
from gpuca.viewer.brushes import Cell, Pencil, Spout
from gpuca.viewer.pacing import Pacing

HELP = """\
keys:
  Space   pause or go on
  N       pause and take one step
  9 to 1  a delay of 0 to 800 ms a step
  0       single-step mode
  C       clear
  R, S    in Life: a new soup, the square
  mouse   in Life: toggle cells; in sand: pour (left) or erase (right)
  Esc     quit
"""

LIFE_DELAY, SAND_DELAY = 1 / 20, 1 / 120


def placement(region: Region, window: Size) -> Region:
    """The window's pixels that show the world: centred, with square cells of whole pixels."""
    least = -(-max(region.width, region.height) // (MAX_SHRINK // 2))
    width, height = fitted(region, max(window[0], least), max(window[1], least))
    return Region((window[0] - width) // 2, (window[1] - height) // 2, width, height)


class Controls:
    def __init__(self, world: World, density: float | None = None) -> None:
        self.world = world
        self.pacing = Pacing(LIFE_DELAY if isinstance(world, Life) else SAND_DELAY)
        self.changed = True
        self._density = 0.5 if density is None else density
        self._brush: Pencil | Spout | None = None
        self._pointer: Cell = 0, 0
        self._region = world.extent

    @property
    def region(self) -> Region:
        """What the window shows. On an unbounded side it grows to keep the pattern in view."""
        extent, is_open = self.world.extent, self.world.dynamics.grid.open
        if any(is_open) and (
            self._region == extent or (extent.area and extent.overlap(self._region) != extent)
        ):
            dx, dy = (
                max(32, side // 2) * grows for side, grows in zip(extent[2:], is_open, strict=True)
            )
            self._region = Region(
                extent.x - dx, extent.y - dy, extent.width + 2 * dx, extent.height + 2 * dy
            )
        return self._region

    def press_key(self, key: str) -> None:
        """`key` is a capital letter, a digit or a space."""
        world = self.world
        if key == " ":
            self.pacing.toggle()
        elif key.isdecimal():
            self.pacing.choose(int(key))
        elif key == "N":
            self.pacing.paused |= self.pacing.running
            world.step()
        elif key == "C":
            world.clear()
        elif key == "R" and isinstance(world, Life):
            world.fill_soup(self._density, (world.seed + 1) & MAX_SEED)
        elif key == "S" and isinstance(world, Life):
            draw_square(world, self.region[2:])
        self.changed = True

    def press_button(self, x: float, y: float, window: Size, primary: bool) -> None:
        """(x, y) is in the window's pixels, from its top-left corner."""
        cell = self._cell_at(x, y, window)
        if cell != self._nearest(cell):
            return
        if isinstance(self.world, Life):
            self._brush = Pencil(self.world, cell)
        else:
            self._brush = Spout(self.world, cell, erase=not primary)
        self._paint(cell)

    def drag(self, x: float, y: float, window: Size) -> None:
        self._paint(self._nearest(self._cell_at(x, y, window)))

    def release_button(self) -> None:
        self._brush = None

    def tick(self, now: float) -> None:
        if steps := self.pacing.steps_due(now):
            if self._brush and self._brush.flows:
                self._paint(self._pointer)
            self.world.step(steps)
            self.changed = True

    def title(self) -> str:
        world = self.world
        return (
            f"gpuca | {world.rule} | generation {world.generation} | "
            f"population {world.population} | {self.pacing}"
        )

    def _paint(self, cell: Cell) -> None:
        if self._brush:
            self._brush.move_to(cell)
            self._pointer, self.changed = cell, True

    def _cell_at(self, x: float, y: float, window: Size) -> Cell:
        region = self.region
        shown = placement(region, window)
        return (
            region.x + int((x - shown.x) * region.width // shown.width),
            region.y + int((y - shown.y) * region.height // shown.height),
        )

    def _nearest(self, cell: Cell) -> Cell:
        (x, y), region = cell, self.region
        return min(max(x, region.x), region.right - 1), min(max(y, region.y), region.bottom - 1)
