"""Finds the rule that a name or a file's path stands for."""

import errno
import re
from collections.abc import Sequence
from pathlib import Path

from gpuca.base.arguments import suggestion
from gpuca.formats.tabled.sections import RULED, rule_in, section_of, title_in
from gpuca.formats.tabled.shelves import Folder, RuleFile, Shelf, gollys_folders, listed_folders
from gpuca.formats.text import decoded, with_line_feeds
from gpuca.rules.families import (
    ADVICE,
    BY_NAME,
    NAMED,
    RuleSpec,
    UnknownRule,
    bare,
    on_grid,
    parse_rule,
)
from gpuca.rules.tabled.rule import Tabled

ENDINGS = ".rule", ".table", ".tree"
PATH = re.compile(r"(?P<path>.+\.(?:rule|table|tree)(?:\.txt)?)(?::(?P<suffix>[^/\\]*))?", re.I)
"""A browser may add the .txt."""


def named_rule(text: str, own: Sequence[Shelf] = ()) -> RuleSpec:
    """A built-in rule, or else a file's.

    For a pattern, its `own` shelves and the listed folders come before gpuca's names for rules.
    The first, which is its text, comes before any notation too.
    """
    name, _, suffix = text.strip().partition(":")
    sooner = [*own, *listed_folders()] if own and bare(name) in BY_NAME else own[:1]
    if rule := rule_on(sooner, name):
        return on_grid(rule, suffix)
    try:
        return parse_rule(text)
    except ValueError as error:
        shelves = [*own, *listed_folders(), *gollys_folders()]
        if rule := rule_on(shelves, name):
            return on_grid(rule, suffix)
        if isinstance(error, UnknownRule) and re.fullmatch(r"[^/,]{1,100}", name):
            files = (Path(file) for shelf in shelves for file in shelf.names())
            known = [*NAMED, *(file.stem for file in files if file.suffix.lower() in ENDINGS)]
            raise UnknownRule(
                f"rule {text!r} is not supported, and no {name}.rule is in {places(shelves)}: "
                + suggestion(name, known, otherwise=ADVICE)
            ) from None
        raise


def places(shelves: Sequence[Shelf]) -> str:
    named = [*map(str, shelves)]
    named += ["GPUCA_RULES (not set)"] * (not listed_folders())
    named += ["Golly (not installed)"] * (not gollys_folders())
    return f"{', '.join(named[:-1])} or {named[-1]}"


def given_rule(text: str) -> RuleSpec:
    """As a user gives it, so that it may also be a path. A bare name may be in Golly's folders."""
    if not (match := PATH.fullmatch(text.strip())):
        return named_rule(text)
    path = Path(match["path"]).expanduser()
    shelf: Shelf | None = Folder(path.parent)
    if not path.exists() and path.name == match["path"]:
        shelves = [Folder(Path()), *listed_folders(), *gollys_folders()]
        shelf = next((one for one in shelves if path.name in one.names()), None)
    if shelf is None:
        raise FileNotFoundError(errno.ENOENT, f"No such file in {places(shelves)}", path.name)
    return on_grid(rule_from(shelf, path.name), match["suffix"] or "")


def rule_on(shelves: Sequence[Shelf], name: str) -> Tabled | None:
    """Golly has _ for a slash in a file's name, so a rule's name never leads to another folder."""
    stem = re.sub(r"[/\\]", "_", name)
    for shelf in shelves:
        names = shelf.names()
        for ending in ENDINGS:
            file = file_among(names, stem + ending)
            if file and (ending != ".rule" or RULED.search(text_of(shelf.read(file)))):
                return rule_from(shelf, file, Path(file).stem)
    return None


def file_among(names: Sequence[str], name: str) -> str | None:
    """In any letter case, as it is on Windows and macOS."""
    alike = [one for one in names if one.lower() == name.lower()]
    return name if name in alike else next(iter(alike), None)


def rule_from(shelf: Shelf, name: str, title: str = "") -> Tabled:
    """With any colours and names that Golly would take from the files beside it."""
    file, stem = shelf.read(name), Path(name).stem
    text, names = text_of(file), shelf.names()
    if colours := file_among(names, f"{stem}.colors"):
        text += f"\n@COLORS\n{text_of(shelf.read(colours))}" * (not section_of(text, "COLORS"))
    if "-" in stem and (shared := file_among(names, f"{stem.rpartition('-')[0]}-shared.rule")):
        for section in "NAMES", "COLORS":
            lent = section_of(text_of(shelf.read(shared)), section)
            text += f"\n{lent}" * bool(lent and not section_of(text, section))
    return rule_in(text, title or title_in(text) or stem, file.name, file.first_line)


def text_of(file: RuleFile) -> str:
    return decoded(with_line_feeds(file.data))
