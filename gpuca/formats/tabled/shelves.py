"""The places where a rule's file may be."""

import os
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from gpuca.formats.tabled.sections import MOST_BYTES


class RuleFile(NamedTuple):
    data: bytes
    name: str
    """For messages."""
    first_line: int = 1


class Shelf(Protocol):
    """Its `str` says where it is, as in "not found in ..."."""

    def names(self) -> list[str]: ...

    def read(self, name: str) -> RuleFile: ...


@dataclass(frozen=True)
class Folder:
    path: Path

    def names(self) -> list[str]:
        with suppress(OSError):
            return sorted(entry.name for entry in os.scandir(self.path) if entry.is_file())
        return []

    def read(self, name: str) -> RuleFile:
        with open(self.path / name, "rb") as file:
            return RuleFile(file.read(MOST_BYTES + 1), str(self.path / name))

    def __str__(self) -> str:
        return os.path.abspath(self.path)


def listed_folders() -> list[Folder]:
    listed = os.environ.get("GPUCA_RULES", "").split(os.pathsep)
    return [Folder(Path(path).expanduser()) for path in listed if path]


def gollys_folders() -> list[Folder]:
    """The user's own rules come first, as they do in Golly."""
    home = Path(os.path.expanduser("~"))
    homes = [home / ".golly", home / "Library/Application Support/Golly"]
    homes += [home / "AppData/Roaming/Golly", *sorted(Path("/Applications").glob("[Gg]olly*"))]
    for program in filter(None, map(shutil.which, ("golly", "bgolly"))):
        homes.append(Path(program).resolve().parent)
    homes += [Path(prefix, "share/golly") for prefix in (sys.prefix, "/usr/local", "/usr")]
    folders = dict.fromkeys(one / "Rules" for one in homes)
    return [Folder(folder) for folder in folders if os.path.isdir(folder)]
