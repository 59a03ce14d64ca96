"""The rule files that a pattern's own text holds: after its !, or in another block of a post.

Golly reads nothing in a macrocell file but nodes and comments, so there each line follows a `#@`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gpuca.formats.tabled.shelves import RuleFile
from gpuca.formats.text import decoded

START = re.compile(rb"(?:^|(?<=[]>`]))[ \t]*+@RULE[ \t]++(\S++)", re.MULTILINE)
RULED = re.compile(rb"^[ \t]*+@(?:(TABLE|TREE)|RULE)\b", re.MULTILINE)
END = re.compile(
    rb"```|~~~|\[/code\]|</(?:pre|code|textarea)>|^[ \t]*+(?:@RULE\b|#CXRLE|x *+= *+\d)|\Z",
    re.MULTILINE,
)
"""It comes after the table's start, as the prose before that may show patterns."""
MARKED = re.compile(rb"^#@[ \t]*+@RULE[ \t]++(\S++).*+(?:\n#@.*+)*+\n?", re.MULTILINE)


@dataclass(frozen=True)
class Attachments:
    files: dict[str, RuleFile] = field(default_factory=dict)

    def names(self) -> list[str]:
        return [*self.files]

    def read(self, name: str) -> RuleFile:
        return self.files[name]

    def __str__(self) -> str:
        held = f" (which has {', '.join(self.files):.200})" * bool(self.files)
        return f"the pattern's own text{held}"


def as_comments(rule_file: str) -> str:
    return re.sub("(?m)^", "#@ ", rule_file.rstrip())


def detached(data: bytes, name: str) -> tuple[bytes, Attachments]:
    """Blank lines take their place, so the others keep their numbers."""
    found, parts, done, line = Attachments(), [], 0, 1
    for start, end, title in sorted([*bare_in(data), *marked_in(data)]) if b"@RULE" in data else ():
        if start >= done:
            parts.append(data[done:start])
            text, line = data[start:end], line + parts[-1].count(b"\n")
            text = re.sub(rb"(?m)^#@ ?", b"", text) if text.startswith(b"#@") else text
            found.files.setdefault(f"{decoded(title)}.rule", RuleFile(text, name, line))
            parts.append(b"\n" * text.count(b"\n"))
            done, line = end, line + len(parts[-1])
    return b"".join([*parts, data[done:]]) if parts else data, found


def bare_in(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Where each starts and ends, and its name."""
    for start in START.finditer(data):
        table = RULED.search(data, start.end())
        if table and table[1] and (end := END.search(data, table.end())):
            yield start.start(), end.start(), start[1]


def marked_in(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    return ((*block.span(), block[1]) for block in MARKED.finditer(data))
