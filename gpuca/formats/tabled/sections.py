"""Reads a rule file's text. It has sections, each of which starts with a line such as @TABLE."""

import re
from functools import lru_cache

from gpuca.base.errors import FileFormatError, TooLargeError
from gpuca.formats.tabled.looks import colours_in, names_in
from gpuca.formats.tabled.table_lines import TableReader
from gpuca.formats.tabled.tree_lines import TreeReader
from gpuca.formats.text import plain
from gpuca.rules.tabled.rule import Tabled
from gpuca.rules.tabled.trees import Tree, tree_of

MOST_BYTES = 1 << 22
SECTION = re.compile(r"@([A-Za-z]+):?(?:\s+(.*))?")
READERS: dict[str, type[TableReader | TreeReader]] = {"TABLE": TableReader, "TREE": TreeReader}
RULED = re.compile(r"(?im)^[^\w\n#]*+(?<=@)(?:TABLE|TREE)\b|\0")
"""Golly also has rule files with nothing but colours. UTF-16 is let through, to be refused."""
TITLE = re.compile(r"(?im)^[^\w\n#]*+(?<=@)RULE\b[ \t]*+(\S*).*\n?")

Lines = list[tuple[int, str]]
"""Each has its number."""


@lru_cache(maxsize=32)
def rule_in(text: str, title: str, file: str, first_line: int = 1) -> Tabled:
    """`file` and `first_line` are for messages. A bare table or tree needs no @ line."""
    if len(text) > MOST_BYTES:
        raise TooLargeError(f"{file}: a rule file can hold at most {MOST_BYTES >> 20} MiB of text")
    if "\0" in text[:1024]:
        raise FileFormatError(f"{file} is binary or UTF-16: save the rule as UTF-8 text")
    sections = sections_of(text, first_line)
    kind = next((name for name in sections if name in READERS), None)
    if kind is None:
        kind = bare_kind(sections[""], file)
        text, sections[kind] = f"@{kind}\n{text}", sections[""]

    reader, number = READERS[kind](), first_line
    try:
        for number, line in sections[kind]:  # noqa: B007
            if line := line.partition("#")[0].strip():
                reader.take(line)
        read = reader.result()
        tree, transitions = (read, None) if isinstance(read, Tree) else (tree_of(read), read)
    except TooLargeError as error:
        raise TooLargeError(f"{file}: {error}") from None
    except ValueError as error:
        raise FileFormatError(f"{file}, line {number}: {error}") from None
    names, colours = ([line for _, line in sections.get(name, ())] for name in ("NAMES", "COLORS"))
    looks = names_in(names, tree.states), colours_in(colours, tree.states)
    title = re.sub(r"[^\w+-]", "_", title)[:200]  # it goes in files, and must never spell a path
    return Tabled(title, titled(text, title), tree, transitions, *looks)


def sections_of(text: str, first_line: int) -> dict[str, Lines]:
    """By name. What comes before the first has none, and of two with one name the first counts."""
    lines: Lines = []
    sections = {"": lines}
    for number, line in enumerate(plain(text).split("\n"), first_line):
        if section := SECTION.fullmatch(line := line.strip()):
            sections.setdefault(section[1].upper().replace("OUR", "OR"), lines := [])
        elif line:
            lines.append((number, line))
    return sections


def bare_kind(lines: Lines, file: str) -> str:
    for _, line in lines:
        if start := re.match(r"(num_states)|n_states", line, re.IGNORECASE):
            return "TREE" if start[1] else "TABLE"
    is_web_page = lines and lines[0][1].startswith("<")
    cause = "is a web page: download the rule itself" if is_web_page else "has no @TABLE or @TREE"
    raise FileFormatError(f"{file} {cause}")


def section_of(text: str, name: str) -> str:
    """With its first line, or nothing if it has no others."""
    lines = [line for _, line in sections_of(text, 1).get(name, ())]
    return "\n".join([f"@{name}", *lines]) if lines else ""


def title_in(text: str) -> str:
    return match[1] if (match := TITLE.search(text)) else ""


def titled(text: str, title: str) -> str:
    """With the first line by which Golly finds a rule in a pattern's file."""
    rest = TITLE.sub("", text.strip())
    return f"@RULE {title}\n{rest}\n"
