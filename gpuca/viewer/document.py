"""A world in the viewer: its name, its history, and the hand-drawn work that is not yet saved."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from gpuca import TooLargeError, World
from gpuca.formats.files import ending
from gpuca.viewer import recovery
from gpuca.viewer.history import Edit, History

Result = TypeVar("Result")


class Document:
    def __init__(self, world: World, name: str, budget: int | None = None) -> None:
        self.history, self.name = History(world, budget), name
        self.revision = 0
        """Rises whenever the cells may have changed."""
        self._fresh = False
        """Whether the world is just as the hand left it."""
        self._drawn: World | None = None
        """A copy from then, once it is not: a drawing that has been run is another picture."""

    @property
    def world(self) -> World:
        return self.history.world

    @property
    def unsaved(self) -> bool:
        return self._fresh or self._drawn is not None

    def draw(self, edit: Edit, joined: bool = False) -> None:
        """An edit by hand."""
        self.history.edit(edit, joined)
        self._fresh, self._drawn = True, None
        self.revision += 1

    def change(self, action: Callable[[History], Result], by_hand: bool = False) -> Result:
        """Anything else that moves the history. If `by_hand`, drawing goes on through it."""
        if self._fresh and not by_hand:
            self.history.settle()
            with suppress(TooLargeError):  # then it is kept as it is left
                self._fresh, self._drawn = False, self.world.copy()
        self.revision += 1
        return action(self.history)

    def save(self, path: Path) -> None:
        self.history.settle()
        self.world.save(path)
        if ending(path) != ".png":
            self.name, self._fresh, self._drawn = path.name, False, None

    def keep_unsaved(self) -> list[Path]:
        """Writes any unsaved work to the recovery folder: as it was drawn, and as it is now."""
        if not self.unsaved:
            return []
        if self._fresh:
            self.history.settle()
        paths = [recovery.keep(self._drawn or self.world, self.name, "drawn")]
        if self._drawn:
            paths.append(recovery.keep(self.world, self.name, "left"))
        self._fresh, self._drawn = False, None
        return paths
