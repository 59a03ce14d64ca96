"""The CSV file of `--stats`."""

import csv
import os
import shutil
from collections.abc import Callable, Iterable

from gpuca import World
from gpuca.errors import FileFormatError
from gpuca.formats.files import blaming, draft_of, replacing


class StatisticsFile:
    def __init__(self, world: World, path: str) -> None:
        self._world, self._path = world, path
        self._columns = list(world.statistics())
        self._draft = draft_of(path, world.team.leads)
        self.finish, self.discard = self._draft.publish, self._draft.discard
        self._write(self._columns)

    def carry_over(self, wanted: Callable[[int], bool]) -> None:
        """Starts with the earlier file's rows, for the generations that are `wanted`."""
        if not os.path.exists(self._path):
            return
        with open(self._path, newline="", encoding="utf-8-sig", errors="replace") as file:
            lines = csv.reader(file)
            rows = filter(any, ([cell.strip() for cell in row] for row in lines))
            if next(rows, None) != self._columns:
                raise self._foreign(1, f"the header is not {','.join(self._columns)}")
            for row in rows:
                numbers = row if any(row[-4:]) else row[:-4]  # an empty world has no box
                if len(row) != len(self._columns) or not all(
                    n.removeprefix("-").isdecimal() for n in numbers
                ):
                    raise self._foreign(lines.line_num, f"not {len(self._columns)} whole numbers")
                if wanted(int(row[0])):
                    self._write(int(cell) if cell else None for cell in row)

    def sample(self) -> None:
        self._write(self._world.statistics().values())

    def publish_so_far(self) -> None:
        with replacing(self._path) as file:
            self._draft.file.seek(0)
            shutil.copyfileobj(self._draft.file, file)

    def _write(self, cells: Iterable[object]) -> None:
        line = ",".join("" if cell is None else str(cell) for cell in cells)
        with blaming(self._path):
            self._draft.file.write(f"{line}\n".encode())

    def _foreign(self, line: int, cause: str) -> FileFormatError:
        return FileFormatError(
            f"{self._path}, line {line}: {cause}; to resume, put back the file that gpuca wrote, "
            "or give --stats a new name"
        )
