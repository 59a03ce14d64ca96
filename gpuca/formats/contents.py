"""What an open file or a text holds, so that it can be read as a named file is."""

import io
import re
from dataclasses import dataclass
from typing import IO, Any

from gpuca.base.errors import FileFormatError
from gpuca.base.files import FileName, ending

SIGNATURES = {".npz": rb"(?s)PK\x03\x04.{26,99}\.npy", ".npy": b"\x93NUMPY", ".png": b"\x89PNG"}


@dataclass(frozen=True)
class Content:
    name: str
    """For messages."""
    data: bytes

    @classmethod
    def of(cls, name: str, data: str | bytes) -> "Content":
        return cls(name, data.encode("utf-8", "surrogateescape") if isinstance(data, str) else data)

    @classmethod
    def read(cls, file: IO[Any]) -> "Content":
        """From where it stands to its end. It stays open."""
        name = file.name if isinstance(getattr(file, "name", None), str) else "the file"
        try:
            return cls.of(name or "the file", file.read())
        except UnicodeDecodeError as error:
            raise FileFormatError(f'{name} is not {error.encoding} text: open it as "rb"') from None
        except io.UnsupportedOperation:
            raise ValueError(f"{name} is not open for reading") from None

    def __str__(self) -> str:
        return self.name


Readable = FileName | Content


def opened(source: Readable) -> io.BufferedReader:
    if isinstance(source, Content):
        return io.BufferedReader(io.BytesIO(source.data))
    return open(source, "rb")


def kind_of(source: Readable) -> str:
    """A file's ending, or the one that a content's first bytes show."""
    if isinstance(source, Content):
        return next(
            (kind for kind, start in SIGNATURES.items() if re.match(start, source.data)), ""
        )
    return ending(source)
