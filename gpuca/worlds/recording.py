"""Streams a world's frames to a GIF, a video or numbered pictures."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from gpuca.base.arguments import real_number, short
from gpuca.base.errors import TooLargeError
from gpuca.base.files import FileName, blaming, check_writable, draft_of, ending
from gpuca.base.interrupts import uninterrupted
from gpuca.engines.protocol import Watch
from gpuca.formats.pictures.look import Look
from gpuca.formats.pictures.palettes import cell_marks
from gpuca.formats.pictures.png import frame_name, frames_from, is_numbered
from gpuca.worlds import saving
from gpuca.worlds.board import Board

ENDINGS = (".gif", ".mp4", ".webm")
DEFAULT_FPS = 25
MOST_SCOUTED = 10**7
"""Frames. None is written until a copy has been through them all."""


def is_recording(path: FileName) -> bool:
    return ending(path) in ENDINGS or is_numbered(path)


def holding_the_run(look: Look, world: Board, steps: int, every: int, watch: Watch = None) -> Look:
    """For an unbounded world, runs a copy ahead to find the region that holds every frame."""
    if look.region is not None or not world.dynamics.grid.unbounded:
        return look
    if steps > every * MOST_SCOUTED:
        raise TooLargeError(
            f"a recording of {short(steps // every)} frames would never end: "
            f"take a frame every {short(steps // 1000)} steps, say"
        )
    scout, end, held = world.copy(), world.generation + steps, None
    while True:
        if scout.extent.area:
            held = scout.extent.joined(held)
            world.view(look.framing(held))  # a frame that is too large fails early
        if scout.generation == end:
            # There and back, which leaves the world with all that HashLife has worked out.
            scout.restore(world)
            world.restore(scout)
            return look.framing(held or world.view(look).region)
        scout.step(min(every, end - scout.generation), watch)


def with_palette_read(look: Look, world: Board) -> Look:
    """So that a palette's file is read once. One that draws discs has to keep its name."""
    colours = world.colours(look.palette)
    return look if cell_marks(look.palette, False) else replace(look, palette=colours)


def check_no_later_frames(path: FileName, steps: int, every: int) -> None:
    """They would pass for the end of this run's."""
    frames = 1 + -(-steps // every)
    if is_numbered(path) and (later := frames_from(path, frames)):
        raise ValueError(
            f"{path}: this run has {frames:,} frames, and {later[0]} would follow them, from "
            "another run: delete the old frames, or choose another name"
        )


def record(world: Board, path: FileName, steps: int, every: int, look: Look, fps: float) -> None:
    """After Ctrl-C the file has the frames so far. After an error any earlier file is as it was."""
    end, recorder = world.generation + steps, None
    look = holding_the_run(look, world, steps, every)
    try:
        with uninterrupted():
            recorder = Recorder(world, path, look, fps)
        check_no_later_frames(path, steps, every)
        recorder.sample()
        while world.generation < end:
            world.step(min(every, end - world.generation))
            recorder.sample()
        recorder.finish()
    except (KeyboardInterrupt, SystemExit):
        if recorder and recorder.frames:
            recorder.finish()
        raise
    finally:
        if recorder:
            recorder.discard()


class Recorder:
    """Reports at once whatever would stop the recording. `discard` removes what is not finished."""

    def __init__(
        self, world: Board, path: FileName, look: Look, fps: float, first_frame: int = 0
    ) -> None:
        if not is_recording(path):
            raise ValueError(
                f"{path}: a recording is {', '.join(ENDINGS)}, or PNG frames as in frame-%04d.png"
            )
        self._world, self._path, self._first_frame, self.frames = world, path, first_frame, 0
        self._view = view = world.view(look)
        self._look = with_palette_read(look, world)
        self._finish: list[Callable[[], None]] = []
        fps = real_number("fps", fps, 0.01, 1000)

        with ExitStack() as undo:
            if is_numbered(path):
                check_writable(frame_name(path, first_frame), world.team.leads)
            else:
                draft = draft_of(path, world.team.leads)
                undo.callback(draft.discard)
                if ending(path) == ".gif":
                    from gpuca.formats.pictures.gif import GifWriter

                    colours = world.colours(self._look.palette)
                    self._gif = GifWriter(draft.file, view.width, view.height, colours, fps)
                    self._add_rgb, self._finish = self._gif.add_rgb, [self._gif.finish]
                else:
                    from gpuca.formats.pictures.video import VideoWriter

                    video = VideoWriter(draft.file, ending(path)[1:], view.width, view.height, fps)
                    undo.callback(video.abandon)
                    self._add_rgb, self._finish = video.add_rgb, [video.finish]
                self._finish.append(draft.publish)
            self.discard = uninterrupted()(undo.pop_all().close)

    @uninterrupted()
    def sample(self) -> None:
        """Adds the world as it is now."""
        world, view, path = self._world, self._view, self._path
        if is_numbered(path):
            saving.save(world, frame_name(path, self._first_frame + self.frames), self._look)
        else:
            if ending(path) == ".gif" and not view.shaded and not self._look.marks(view):
                add = partial(self._gif.add_cells, world.to_numpy(view.region), view.scale)
            else:
                add = partial(self._add_rgb, saving.picture_of(world, self._look))
            with world.team.together(), blaming(path):
                add()
        self.frames += 1

    @uninterrupted()
    def finish(self) -> None:
        """Does nothing the second time."""
        actions, self._finish = self._finish, []
        with self._world.team.together(), blaming(self._path):
            for action in actions:
                action()
