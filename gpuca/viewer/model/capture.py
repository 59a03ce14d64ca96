"""Screenshots and recordings of what the camera sees."""

from pathlib import Path

from gpuca import World
from gpuca.base.arguments import short
from gpuca.base.files import ending, unused_name
from gpuca.formats.pictures.look import Look
from gpuca.formats.pictures.palettes import PaletteChoice
from gpuca.viewer.model.camera import Camera
from gpuca.viewer.model.edits import within
from gpuca.viewer.model.recovery import plain
from gpuca.worlds.recording import DEFAULT_FPS, ENDINGS, Recorder


def look_through(camera: Camera, world: World, palette: PaletteChoice) -> Look:
    region = within(world, camera.visible)
    if region is None:
        raise ValueError("none of the world is in view: press F to fit it")
    return Look(fit=camera.pixels_of(region)[2:], region=region, palette=palette)


def screenshot(world: World, look: Look, folder: Path, name: str) -> Path:
    path = unused_name(folder, f"{plain(name)}-{short(world.generation)}", ".png")
    world.save(path, fit=look.fit, region=look.region, palette=look.palette)
    return path


class Recording:
    """Of one world, from where the camera stood when it began."""

    def __init__(self, world: World, look: Look, path: Path) -> None:
        if ending(path) not in ENDINGS:
            raise ValueError(f"{path.name}: a recording is {', '.join(ENDINGS)}")
        self.world, self.path, self.frames = world, path, 0
        self._recorder = Recorder(world, path, look, DEFAULT_FPS)
        try:
            self.sample()
        except BaseException:
            self._recorder.discard()
            raise

    def sample(self) -> None:
        self._recorder.sample()
        self.frames += 1

    def finish(self) -> None:
        try:
            self._recorder.finish()
        finally:
            self._recorder.discard()
