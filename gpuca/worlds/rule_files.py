"""Finds a numpy rule by its name in the gallery, or in a Python file.

This runs Python, so it gets only text that a user gives directly, and never a name from a file.
"""

import ast
import os
import re
import runpy
import sys
import traceback
from functools import lru_cache
from pathlib import Path
from typing import Any

from gpuca.base.arguments import suggestion, whole_number
from gpuca.base.errors import TraceError
from gpuca.formats.sand.tables import DATA
from gpuca.rules.families import bare
from gpuca.tracing.call import Line
from gpuca.worlds.own_rules import NumpyRule

GALLERY = {file.stem.replace("_", "-"): file for file in sorted((DATA / "rules").glob("*.py"))}
FILE = re.compile(r"(?P<file>.+?\.py)(?::(?P<name>\w+))?(?P<settings>[,:].*)?", re.IGNORECASE)
WOLFRAM = re.compile(r"rule(\d{1,9})")
DECORATE = "write @gpuca.rule(states=3) above the function's def"


def file_named(text: str) -> str | None:
    """The Python file, if the text names a rule in one."""
    match = FILE.fullmatch(text.strip())
    return match and os.path.expanduser(match["file"])


def numpy_rule_named(text: str) -> NumpyRule | None:
    """NAME, FILE.py or FILE.py:NAME, and then any `,parameter=value`. None for other text."""
    if match := FILE.fullmatch(text.strip()):
        rule, settings = (
            in_file(os.path.expanduser(match["file"]), match["name"]),
            match["settings"],
        )
    else:
        name = re.split("[,:]", text)[0]
        if not (found := in_gallery(bare(name))):
            return None
        rule, settings = found, text.removeprefix(name)
    return rule.using(**settings_in(settings or "", text))


@lru_cache(maxsize=512)
def in_gallery(name: str) -> NumpyRule | None:
    if match := WOLFRAM.fullmatch(name):
        number = whole_number("the number of a rule of Wolfram's", int(match[1]), 0, 255)
        return in_file(GALLERY["wolfram"]).using(number=number)
    return next((in_file(file) for known, file in GALLERY.items() if bare(known) == name), None)


def settings_in(settings: str, text: str) -> dict[str, Any]:
    matches = [re.fullmatch(r"\s*(\w+)\s*=\s*(.+?)\s*", one) for one in settings.split(",")[1:]]
    if settings.startswith(":") or not all(matches):
        raise ValueError(
            f"rule {text!r} is not supported: set its parameters as in ising,temperature=2.5, "
            "and give its size and its boundary apart"
        )
    return {match[1]: value_of(match[2]) for match in matches if match}


def value_of(text: str) -> Any:
    """A number, True, False or None as Python spells it. Anything else stays text."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text


def in_file(file: str | Path, name: str | None = None) -> NumpyRule:
    """With no name, its only rule."""
    defined = names_in(os.fspath(file))
    rules = {key: value for key, value in defined.items() if isinstance(value, NumpyRule)}
    if name in rules:
        return rules[name]
    if not rules or name in defined:
        raise ValueError(f"{file} has no rule{f' {name}' if name else ''}: {DECORATE}")
    if name:
        raise ValueError(f"{file} has no rule {name}: {suggestion(name, rules)}")
    first, *others = rules
    if others:
        raise ValueError(f"{file} has the rules {', '.join(rules)}: pick one, as in {file}:{first}")
    return rules[first]


def names_in(file: str) -> dict[str, Any]:
    """Runs it as an import would, with the modules beside it in reach."""
    open(file, "rb").close()  # so that a missing file is not taken for a fault in its code
    sys.path.insert(0, folder := os.path.dirname(os.path.abspath(file)))
    try:
        return runpy.run_path(file, run_name=Path(file).stem + "_as_rule")
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        numbers, cause = [frame.lineno for frame in frames if frame.filename == file], str(error)
        if isinstance(error, SyntaxError) and not numbers:
            numbers, cause = [error.lineno], error.msg
        line = Line(file, (numbers[-1] if numbers else None) or 1)
        raise TraceError(line.with_message(f"{type(error).__name__}: {cause}")) from error
    finally:
        sys.path.remove(folder)
