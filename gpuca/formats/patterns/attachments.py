"""The rule files that a pattern's own text holds: after its !, or in another block of a post."""

import re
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


def detached(data: bytes, name: str) -> tuple[bytes, Attachments]:
    """Blank lines take their place, so the others keep their numbers."""
    found, parts, done, line = Attachments(), [], 0, 1
    for start in START.finditer(data) if b"@RULE" in data else ():
        table = RULED.search(data, start.end())
        if start.start() >= done and table and table[1] and (end := END.search(data, table.end())):
            parts.append(data[done : start.start()])
            text, line = data[start.start() : end.start()], line + parts[-1].count(b"\n")
            found.files.setdefault(f"{decoded(start[1])}.rule", RuleFile(text, name, line))
            parts.append(b"\n" * text.count(b"\n"))
            done, line = end.start(), line + len(parts[-1])
    return b"".join([*parts, data[done:]]) if parts else data, found
