"""Streams a world's frames to a GIF, a video or numbered pictures."""

from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from gpuca import saving
from gpuca.arguments import real_number
from gpuca.formats.files import FileName, blaming, check_writable, draft_of, ending
from gpuca.formats.png import frame_name, is_numbered
from gpuca.gpu.backlog import Watch
from gpuca.look import Look

if TYPE_CHECKING:
    from gpuca.world import World

ENDINGS = (".gif", ".mp4", ".webm")
DEFAULT_FPS = 25


def is_recording(path: FileName) -> bool:
    return ending(path) in ENDINGS or is_numbered(path)


def holding_the_run(
    look: Look, world: "World", steps: int, every: int, watch: Watch = None
) -> Look:
    """For an unbounded world, runs a copy ahead to find the region that holds every frame."""
    if look.region is not None or not world.dynamics.grid.unbounded:
        return look
    scout, end, held = world.copy(), world.generation + steps, None
    while True:
        if scout.extent.area:
            held = scout.extent.joined(held)
            world.view(replace(look, region=held))  # a frame that is too large fails early
        if scout.generation == end:
            return replace(look, region=held or world.view(look).region)
        scout.step(min(every, end - scout.generation), watch)


class Recorder:
    """Reports at once whatever would stop the recording. As a context manager, it finishes the
    file on a normal exit or on Ctrl-C, and otherwise leaves any earlier file as it was."""

    def __init__(
        self, world: "World", path: FileName, look: Look, fps: float, first_frame: int = 0
    ) -> None:
        if not is_recording(path):
            raise ValueError(
                f"{path}: a recording is {', '.join(ENDINGS)}, or PNG frames as in frame-%04d.png"
            )
        self._world, self._path, self._first_frame, self._frames = world, path, first_frame, 0
        self._view = view = world.view(look)
        colours = world.colours(look.palette)
        self._look = replace(look, palette=colours)
        fps = real_number("fps", fps, 0.01, 1000)

        with ExitStack() as undo:
            if is_numbered(path):
                check_writable(frame_name(path, first_frame), world.team.leads)
                self._add, self._finish = self._add_picture, []
            else:
                draft = draft_of(path, world.team.leads)
                undo.callback(draft.discard)
                if ending(path) == ".gif":
                    from gpuca.formats.gif import GifWriter

                    self._gif = GifWriter(draft.file, view.width, view.height, colours, fps)
                    self._add, self._finish = self._add_to_gif, [self._gif.finish, draft.publish]
                else:
                    from gpuca.formats.video import VideoWriter

                    video = VideoWriter(draft.file, ending(path)[1:], view.width, view.height, fps)
                    undo.callback(video.abandon)
                    self._add = lambda: video.add_rgb(self._render())
                    self._finish = [video.finish, draft.publish]
            self.discard = undo.pop_all().close

    def sample(self) -> None:
        """Adds the world as it is now."""
        with blaming(self._path):
            self._add()
        self._frames += 1

    def finish(self) -> None:
        with blaming(self._path):
            for action in self._finish:
                action()

    def _render(self) -> NDArray[np.uint8]:
        look = self._look
        return self._world.render(
            look.scale, fit=look.fit, region=look.region, palette=look.palette
        )

    def _add_picture(self) -> None:
        name = frame_name(self._path, self._first_frame + self._frames)
        saving.save(self._world, name, self._look)

    def _add_to_gif(self) -> None:
        view = self._view
        if view.shaded:
            self._gif.add_rgb(self._render())
        else:
            self._gif.add_cells(self._world.to_numpy(view.region), view.width // view.region.width)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None or (kind is KeyboardInterrupt and self._frames):
                self.finish()
        finally:
            self.discard()
