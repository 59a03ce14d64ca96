"""Snapshots: a zip of .npy members that `numpy.load` opens too. docs/files.md has the format."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gpuca.base.arguments import MAX_GENERATION, MAX_HASHED_GENERATION, checked_seed, whole_number
from gpuca.base.errors import FileFormatError, TooLargeError, too_large_for
from gpuca.base.files import FileName
from gpuca.base.interrupts import uninterrupted
from gpuca.base.packing import Packed, runs_in
from gpuca.formats import stored_trees
from gpuca.formats.colours import rgb
from gpuca.formats.npy import BAD_ARRAY
from gpuca.formats.patterns.pattern import Notes
from gpuca.formats.sand.tables import find_table
from gpuca.formats.tabled.sections import rule_in
from gpuca.quadtrees.tree import HIGHEST_LEVEL, Quadtree
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.families import on_grid, parse_rule
from gpuca.rules.grids import INFINITE, PLANE
from gpuca.rules.rule import Rule
from gpuca.rules.sand.rule import SandRule
from gpuca.rules.sources import Drain, Source
from gpuca.rules.traced import Traced
from gpuca.tracing.stored import wiring_from

FORMAT, BATCH_FORMAT, VERSIONS = "gpuca snapshot", "gpuca batch", (1, 2, 3)
"""A file has the lowest that will do: 2 is for a circuit or a rule file, and 3 for a tree."""
CHUNK_BYTES = 1 << 21
MAX_MEMBER_BYTES, NPY_HEADER_BYTES = 1 << 24, 128
DAMAGE = (
    *BAD_ARRAY,
    zipfile.BadZipFile,
    zlib.error,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
)


@dataclass(frozen=True)
class Header:
    width: int
    height: int
    generation: int
    dynamics: Dynamics
    checksum: str
    origin: tuple[int, int]
    notes: Notes
    run: dict[str, Any] | None = None
    """The command that wrote it, and how far that got."""
    worlds: int = 0
    """How many a batch has, whose rows follow each other. A single world's file has 0."""
    tree: tuple[int, ...] = ()
    """The sizes of the tree that it has instead of rows. The checksum is then its digest."""

    @property
    def rows(self) -> int:
        return self.height * max(1, self.worlds) if self.width else 0


def digest(fields: object) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


def chunk_name(top: int) -> str:
    return f"rows_{top:07d}"


def chunk_rows_for(header: Header) -> int:
    return max(1, CHUNK_BYTES // (4 * header.dynamics.planes * runs_in(header.width or 1)))


def spans(header: Header, chunk_rows: int) -> Iterator[tuple[int, int]]:
    for top in range(0, header.rows, chunk_rows):
        yield top, min(top + chunk_rows, header.rows)


def write_snapshot(file: IO[bytes], header: Header, chunks: Iterable[Packed]) -> None:
    """`chunks` are the rows of each of the header's `spans`."""
    names = (chunk_name(top) for top, _ in spans(header, chunk_rows_for(header)))
    write_members(file, header, zip(names, chunks, strict=True))


def write_tree_snapshot(file: IO[bytes], header: Header, tree: Quadtree) -> None:
    header = replace(header, checksum=tree.digest, tree=tuple(map(len, tree.layers)))
    write_members(file, header, stored_trees.members_of(tree, header.dynamics.planes))


def write_members(
    file: IO[bytes], header: Header, members: Iterable[tuple[str, NDArray[Any]]]
) -> None:
    dynamics = header.dynamics
    held = {key for rule in dynamics.rules or [dynamics.rule] for key in rule.definition}
    fields = {
        "format": BATCH_FORMAT if header.worlds else FORMAT,
        "version": 3 if header.tree else 2 if held & {"traced", "rule_file"} else 1,
        "width": header.width,
        "height": header.height,
        "generation": header.generation,
        "origin": header.origin,
        "notes": asdict(header.notes),
        **fields_of(header.dynamics, header.width, header.height),
        **({"tree": header.tree} if header.tree else {"chunk_rows": chunk_rows_for(header)}),
        "checksum": header.checksum,
        "run": header.run,
    }
    if header.worlds:
        rules = [{"rule": rule.name, **rule.definition} for rule in dynamics.rules]
        fields |= {"worlds": header.worlds, "seeds": dynamics.seeds, "rules": rules}
    text = json.dumps({**fields, "digest": digest(fields)})
    if len(text) > MAX_MEMBER_BYTES - NPY_HEADER_BYTES:
        raise TooLargeError("the lists of seeds and rules are too long for one file: save slices")
    archive = Archive(file, "w")
    archive.add("header", np.array(text.encode()))
    for name, array in members:
        archive.add(name, array)
    archive.close()


class Archive(zipfile.ZipFile):
    """Borrows its file, and leaves it as it is if it is dropped before `close`."""

    # ZipFile's own would write to a file that has gone. One in Python would swallow a Ctrl-C that
    # came while it ran, so this is a built-in that does nothing.
    __del__ = tuple  # type: ignore[assignment]

    @uninterrupted()
    def add(self, name: str, array: NDArray[Any]) -> None:
        member = io.BytesIO()
        np.lib.format.write_array(member, array, allow_pickle=False)
        # Deflating a dense soup takes far longer than writing it, and saves little.
        sparse = 2 * np.count_nonzero(array) < array.size
        method = zipfile.ZIP_DEFLATED if sparse else zipfile.ZIP_STORED
        self.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getbuffer(), method, 1)


class SnapshotReader:
    def __init__(self, file: IO[bytes], path: FileName, batch: bool = False) -> None:
        self._path = path
        with self._reading():
            self._archive = Archive(file)
            if "header.npy" not in self._archive.namelist():
                raise FileFormatError(f"{path} is not a gpuca snapshot: save a bare array as .npy")
            fields = json.loads(self._member("header").item())
            if not isinstance(fields, dict) or fields.get("format") not in (FORMAT, BATCH_FORMAT):
                raise ValueError("the header is not gpuca's")
            if batch != (fields["format"] == BATCH_FORMAT):
                held, call = ("one world", "load") if batch else ("a batch", "load_batch")
                raise FileFormatError(f"{path} holds {held}: open it with gpuca.{call}")
            if fields["version"] not in VERSIONS:
                raise FileFormatError(
                    f"{path} has format version {fields['version']!r}, and this gpuca reads "
                    f"up to version {VERSIONS[-1]}: upgrade gpuca"
                )
            if fields.pop("digest") != digest(fields):
                raise ValueError("the header does not match its digest")
            has_tree = fields["version"] == 3 and not batch
            if not has_tree:
                self._chunk_rows = whole_number("chunk_rows", fields["chunk_rows"], 1)
            last = MAX_HASHED_GENERATION if has_tree else MAX_GENERATION
            x, y = (
                whole_number("origin", side, -(1 << HIGHEST_LEVEL)) for side in fields["origin"]
            )
            self.header = Header(
                whole_number("width", fields["width"]),
                whole_number("height", fields["height"]),
                whole_number("generation", fields["generation"], 0, last),
                batch_dynamics_of(fields) if batch else dynamics_of(fields),
                fields["checksum"],
                (x, y),
                Notes(**{**fields["notes"], "comments": tuple(fields["notes"]["comments"])}),
                fields["run"],
                whole_number("worlds", fields["worlds"], 1) if batch else 0,
                stored_trees.checked_sizes(fields["tree"]) if has_tree else (),
            )

    def tree(self) -> Quadtree:
        header = self.header
        with too_large_for(self._path):
            stored_trees.check_room(header.tree)
        with self._reading():
            if header.dynamics.grid != INFINITE:
                raise ValueError("only the unbounded plane is held in a tree")
            tree = stored_trees.tree_from(self._member, header.tree, header.dynamics)
            if tree.digest != header.checksum:
                raise ValueError("the cells do not match their checksum")
            if (tree.box or (0, 0, 0, 0)) != (*header.origin, header.width, header.height):
                raise ValueError("the cells are not where the header says")
        return tree

    def chunks(self, wanted: range) -> Iterator[tuple[int, Packed]]:
        """The first row and the packed rows of each chunk that has any of the wanted rows."""
        header = self.header
        for top, end in spans(header, self._chunk_rows):
            if end <= wanted.start or top >= wanted.stop:
                continue
            with self._reading():
                chunk = self._member(chunk_name(top))
                shape = end - top, header.dynamics.planes, runs_in(header.width)
                if chunk.shape != shape or chunk.dtype != "<u4":
                    raise ValueError(f"the rows from {top} have the wrong shape or type")
                if header.width % 32 and np.any(chunk[..., -1] >> header.width % 32):
                    raise ValueError(f"the rows from {top} have cells past the width")
            yield top, chunk

    def damaged(self, cause: object) -> FileFormatError:
        return FileFormatError(f"{self._path} is cut off, altered or not a snapshot ({cause})")

    @uninterrupted()
    def _member(self, name: str) -> NDArray[Any]:
        with self._archive.open(f"{name}.npy") as member:
            content = member.read(MAX_MEMBER_BYTES + 1)
        if len(content) > MAX_MEMBER_BYTES:
            raise ValueError(f"{name} is too long")
        array: NDArray[Any] = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
        return array

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except FileFormatError:
            raise
        except DAMAGE as error:
            raise self.damaged(error) from None


def fields_of(dynamics: Dynamics, width: int, height: int) -> dict[str, Any]:
    rule = dynamics.rule
    return {
        "rule": rule.name,
        "grid": dynamics.grid.suffix(width, height),
        "seed": dynamics.seed,
        "sources": [asdict(source) for source in dynamics.sources],
        "drains": [asdict(drain) for drain in dynamics.drains],
        "materials": None,
        **rule.definition,
    }


def dynamics_of(fields: dict[str, Any]) -> Dynamics:
    seed = checked_seed(fields["seed"])
    if fields["materials"]:
        sources = tuple(Source(**source) for source in fields["sources"])
        drains = tuple(Drain(**drain) for drain in fields["drains"])
        return Dynamics(SandRule(find_table(fields["materials"])), PLANE, seed, sources, drains)
    spec = on_grid(rule_of(fields), str.removeprefix(fields["grid"], ":"))
    return Dynamics(spec.rule, spec.grid or INFINITE, seed)


def batch_dynamics_of(fields: dict[str, Any]) -> Dynamics:
    seeds, rules = tuple(map(checked_seed, fields["seeds"])), tuple(map(rule_of, fields["rules"]))
    dynamics = replace(dynamics_of(fields), seeds=seeds, rules=rules)
    if {len(seeds), len(rules)} - {0, fields["worlds"]}:
        raise ValueError("it lacks a seed or a rule for each world")
    if dynamics.grid.unbounded or not fields["width"] or not fields["height"]:
        raise ValueError("its worlds have no size")
    if any(rule.states != dynamics.rule.states for rule in rules):
        raise ValueError("its rules have different states")
    return dynamics


def rule_of(fields: dict[str, Any]) -> Rule:
    if "traced" in fields:
        return traced_from(fields["rule"], fields["traced"])
    if "rule_file" in fields:
        return rule_in(fields["rule_file"], fields["rule"], "its rule")
    return parse_rule(fields["rule"]).rule


def traced_from(title: object, fields: dict[str, Any]) -> Traced:
    """Its name is kept from ever spelling a Python file's, as a user may give it as a rule."""
    wiring, names = wiring_from(fields), tuple(fields["names"])
    palette = tuple(map(rgb, fields["colours"]))
    if not isinstance(title, str) or not all(isinstance(name, str) for name in names):
        raise ValueError("its rule's names are not text")
    if {len(names), len(palette)} - {0, wiring.states}:
        raise ValueError("its rule lacks a name or a colour for each state")
    return Traced(re.sub(r"(?i)\.(?=py)", "_", title), wiring, names, palette)
