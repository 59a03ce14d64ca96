"""Writes files beside their names and renames them, so that a failure loses nothing."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

FileName = str | os.PathLike[str]


def ending(path: FileName) -> str:
    return Path(path).suffix.lower()


@contextmanager
def blaming(path: FileName) -> Iterator[None]:
    """Has a system error name the user's file, instead of a draft or nothing."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


class Draft:
    """A hidden file that takes the place of `path` when it is published."""

    def __init__(self, path: FileName) -> None:
        self.path = path
        self._target = Path(os.path.realpath(path))
        with blaming(path):
            if self._target.exists():
                if not self._target.is_file():
                    raise OSError(errno.EINVAL, "Not a regular file")
                if not os.access(self._target, os.W_OK):
                    raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            self._name = self._target.with_name(
                f".{self._target.name[:40]}.{os.urandom(4).hex()}.part"
            )
            self.file: IO[bytes] = self._name.open("x+b")
            with suppress(OSError):  # there is no earlier file, or the file system has no modes
                shutil.copymode(self._target, self._name)

    def publish(self) -> None:
        with blaming(self.path):
            self.file.flush()
            os.fsync(self.file.fileno())
            self.file.close()
            self._name.replace(self._target)

    def discard(self) -> None:
        """Does nothing once it is published."""
        with suppress(OSError):  # a full disk fails the last flush too
            self.file.close()
        self._name.unlink(missing_ok=True)


class Rehearsal(Draft):
    """Keeps nothing: for a process that must go through the motions while another writes."""

    def __init__(self) -> None:
        self.file = Path(os.devnull).open("w+b")  # noqa: SIM115

    def publish(self) -> None:
        self.discard()

    def discard(self) -> None:
        self.file.close()


def draft_of(path: FileName, kept: bool) -> Draft:
    return Draft(path) if kept else Rehearsal()


@contextmanager
def replacing(path: FileName, kept: bool = True) -> Iterator[IO[bytes]]:
    draft = draft_of(path, kept)
    try:
        with blaming(path):
            yield draft.file
        draft.publish()
    finally:
        draft.discard()


def check_writable(path: FileName, kept: bool = True) -> None:
    draft_of(path, kept).discard()
