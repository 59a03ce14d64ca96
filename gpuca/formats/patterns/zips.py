"""Zip files of patterns, which may also hold their rules. Nothing in one is run or unpacked."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from gpuca.base.arguments import suggestion
from gpuca.base.errors import FileFormatError
from gpuca.formats.patterns.text import MAX_BYTES
from gpuca.formats.patterns.writing import format_of
from gpuca.formats.tabled.sections import MOST_BYTES
from gpuca.formats.tabled.shelves import RuleFile

SIGNATURES = b"PK\x03\x04", b"PK\x05\x06"
PATTERN_ENDINGS = ".rle", ".mc", ".cells", ".lif", ".life", ".mcl"
OTHER_ENDINGS = "", ".txt"
"""A file with one of these is taken for a pattern only if the zip has no other."""
MOST_LISTED = 20
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def split_path(path: str) -> tuple[str, str]:
    """A file, and the member that follows its name if it is a zip, as in archive.zip/inner.rle."""
    for match in re.finditer(r"(?i)\.zip[/\\]", path):
        if os.path.isfile(archive := path[: match.end() - 1]):
            return archive, path[match.end() :].replace("\\", "/")
    return path, ""


class Zip:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self._name = name
        with self._reading():
            self._zip = zipfile.ZipFile(file)
        members = {member.replace("\\", "/"): member for member in self._zip.namelist()}
        self._members = {
            path: member
            for path, member in members.items()
            if not re.search(r"(?:^|/)(?:\.[^/]|__MACOSX/)|/$", path)
        }

    def pattern(self, wanted: str) -> tuple[str, bytes]:
        """The path and the content of that member, or with none of the only pattern."""
        if wanted:
            found = [path for path in self._members if f"/{path}".endswith(f"/{wanted}")]
            found = [wanted] if wanted in found else found
        else:
            found = self._ending_in(PATTERN_ENDINGS) or self._ending_in(OTHER_ENDINGS)
        if len(found) == 1:
            return found[0], self._content(found[0], MAX_BYTES)
        if found:
            raise FileFormatError(
                f"{self._name} holds {len(found)} patterns ({listing(found)}): pick one, as in "
                f"{self._name}/{found[0]}"
            )
        lack = f"{self._name} holds no {wanted or 'pattern'}, but {listing([*self._members])}"
        hint = suggestion(wanted, self._members, "pick one") if wanted else "gpuca runs no scripts"
        raise FileFormatError(f"{lack}: {hint}")

    def names(self) -> list[str]:
        return [PurePosixPath(path).name for path in self._members]

    def read(self, name: str) -> RuleFile:
        path = [*self._members][self.names().index(name)]
        return RuleFile(self._content(path, MOST_BYTES), f"{self._name}/{path}")

    def __str__(self) -> str:
        return self._name

    def _ending_in(self, endings: tuple[str, ...]) -> list[str]:
        return [path for path in self._members if format_of(path) in endings]

    def _content(self, path: str, most: int) -> bytes:
        """One byte more if it is longer."""
        with self._reading(), self._zip.open(self._members[path]) as member:
            return member.read(most + 1)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            cause = (
                "needs a password" if "password" in str(error) else f"is a damaged zip ({error})"
            )
            raise FileFormatError(f"{self._name} {cause}") from None


def listing(paths: list[str]) -> str:
    more = [f"and {len(paths) - MOST_LISTED} more"] * (len(paths) > MOST_LISTED)
    shown = (path if path.isprintable() else ascii(path) for path in paths[:MOST_LISTED])
    return ", ".join([*shown, *more]) or "is empty"
