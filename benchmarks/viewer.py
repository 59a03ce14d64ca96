"""The viewer's frame rates, in a real window under Xvfb. Arguments pick rows by name."""

import os
import sys
import time
from contextlib import nullcontext
from statistics import median
from typing import NamedTuple

import glfw
import numpy as np
from PIL import ImageGrab

import gpuca
from benchmarks.display import virtual_display
from benchmarks.golly import RULES_FOLDER
from gpuca.base.geometry import Size, View
from gpuca.gl.discovery import Seat
from gpuca.quadtrees.pictures import in_blocks
from gpuca.viewer.loop import Viewer
from gpuca.viewer.model.pacing import MAX, Speed
from gpuca.viewer.model.reopening import same_cells
from gpuca.viewer.model.session import Session, Settings
from gpuca.viewer.window import opened

WARM_UP_SECONDS, ROUND_SECONDS, ROUNDS = 1.0, 1.0, 5


class Row(NamedTuple):
    scene: str
    size: Size | None
    """None for one of Golly's patterns."""
    goal: int | None = None
    """Frames a second."""
    speed: Speed = Speed()
    path: str | None = None
    start: int = 0

    def __str__(self) -> str:
        name = "{}-{}x{}".format(self.scene, *self.size) if self.size else self.scene
        return name + "-max" * (self.speed == MAX) + f"-{self.path}" * bool(self.path)

    def load(self, device: gpuca.Device | None = None) -> gpuca.World:
        seat = Seat(gpuca.find_device(device), engine="auto")
        source = (
            self.scene
            if self.size
            else next(RULES_FOLDER.parent.glob(f"Patterns/**/{self.scene}.*"))
        )
        world = gpuca.load(source, self.size, device=seat, path=self.path)
        world.step(self.start)
        return world


ROWS = (
    Row("life", (320, 200), 60),
    Row("life", (4096, 4096), 40),
    Row("life", (16384, 16384), 8),
    Row("life", (4096, 4096), 40, path="fragment"),
    Row("life", (4096, 4096), speed=MAX),
    Row("sand", (320, 200), 60),
    Row("volcano", (320, 200), 60),
    Row("volcano", (4096, 4096)),
    Row("metapixel-galaxy", None, 30, Speed(per_frame=4096)),
    Row("LWSS-breeder", None, 30, start=1 << 30),
)
HARDWARE_ROWS = (Row("life", (65536, 65536), 60),)


def run_for(viewer: Viewer, seconds: float) -> tuple[float, float]:
    """Frames a second, and generations a second."""
    started, first, frames = time.perf_counter(), viewer.session.world.generation, 0
    while (taken := time.perf_counter() - started) < seconds:
        before = viewer.session.world.generation
        viewer.turn()
        frames += viewer.session.world.generation > before
    return frames / taken, (viewer.session.world.generation - first) / taken


def is_on_screen(session: Session, world: gpuca.World) -> bool:
    """Whether the window, at the screen's corner, shows the headless picture of a whole world."""
    camera = session.camera
    # The last row and column of pixels may reach past the world, which a picture cannot.
    whole = camera.pixels_of(world.extent)
    box = whole._replace(width=whole.width - 1, height=whole.height - 1)
    cells = camera.cells_of(box)
    if session.world.engine == "hashlife":
        view = View(camera.cells_of(whole), *whole[2:])
        wanted = in_blocks(world.tree(), view, world.colours())[..., :3]
    else:
        wanted = world.render(region=cells, fit=camera.pixels_of(cells)[2:])
    shown = ImageGrab.grab((*box[:2], box.right, box.bottom), xdisplay=os.environ["DISPLAY"])
    return camera.canvas.overlap(box) == box and np.array_equal(
        np.asarray(shown), wanted[: box.height, : box.width]
    )


def measure(row: Row) -> str:
    with opened(row.load, row.scene, False, Settings()) as viewer:
        session = viewer.session
        session.pacing.speed = row.speed
        glfw.set_window_pos(viewer.window.handle, 0, 0)
        run_for(viewer, WARM_UP_SECONDS * (5 if row.speed == MAX else 1))
        frames, steps = zip(*(run_for(viewer, ROUND_SECONDS) for _ in range(ROUNDS)), strict=True)
        session.mouse.pointer = None  # its outline would lie over the world
        run_for(viewer, 0.1)
        twin = row.load()
        twin.step(session.world.generation - twin.generation)
        if not same_cells(session.world, twin) or not is_on_screen(session, twin):
            raise SystemExit(f"{row}: the window does not show what a headless run gives")
        spread = f"({min(frames):.1f} to {max(frames):.1f})"
        return (
            f"{row!s:26}{median(frames):7.1f} frames/s {spread:18}goal {row.goal or '-':<3}"
            f"{median(steps) * twin.extent.area:10.2e} updates/s  {session.world.device.renderer}"
        )


def main(words: list[str]) -> None:
    """`--screen` uses the present X display in place of Xvfb, as a GPU needs."""
    on_screen, words = "--screen" in words, [word for word in words if word != "--screen"]
    known = ROWS + HARDWARE_ROWS * (on_screen and gpuca.find_device().hardware)
    if not (rows := [row for row in known if all(word in str(row) for word in words)]):
        raise SystemExit(f"no row's name has all those words: {', '.join(map(str, known))}")
    with nullcontext(os.environ["DISPLAY"]) if on_screen else virtual_display() as display:
        os.environ["DISPLAY"] = display
        for row in rows:
            print(measure(row), flush=True)
        glfw.terminate()


if __name__ == "__main__":
    main(sys.argv[1:])
