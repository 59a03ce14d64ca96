"""MCell's .mcl patterns."""

import re
from dataclasses import replace

from gpuca.formats.patterns import runlength
from gpuca.formats.patterns.metadata import Heading, Setting, spec_of
from gpuca.formats.patterns.pattern import Pattern
from gpuca.formats.patterns.text import Text
from gpuca.formats.text import encoded, plain
from gpuca.rules.families import RuleSpec, bare
from gpuca.rules.grids import Grid, top_left

LETTERS = runlength.alphabet(b"abcdefghij", {})
KEYWORD = re.compile(r"#(MCell|GAME|RULE|GOLLY|BOARD|WRAP|DIV|L)(.*)", re.IGNORECASE)

SHARED_NOTATION = ("life", "generations", "largerthanlife", "margolus")
"""The games whose rules are written as gpuca writes them."""
WIREWORLD_TABLE = "1,0,0," + "0," * 10 + "2," * 9 + "0," + "3," * 9 + "0,3,1,1" + ",3" * 6
"""Three flags, and then for each state what it becomes beside 0 to 9 heads."""


def read_mcell(text: Text) -> Pattern:
    heading = Heading(text)
    rule_lines: list[Setting] = []
    code, has_cells = [], False
    for number, line in text.lines():
        line = line.lstrip()
        if line and not line.startswith("#"):
            raise text.error(number, "every line of an MCell file starts with #")
        match = KEYWORD.match(line)
        keyword, value = (match[1].upper(), plain(match[2]).strip()) if match else ("", "")
        code.append(value if keyword == "L" else "")
        if keyword == "L":
            has_cells = True
        elif keyword == "MCELL" and has_cells:
            raise text.second_pattern(number)
        elif keyword == "RULE" and value:
            heading.count(value)
            rule_lines.append(Setting(value, number))
        elif keyword == "GOLLY":
            heading.name_rule(value, number)
        elif keyword == "DIV" and re.search(r"SYSTEM, ?act=1", value) and not text.override:
            raise text.error(number, "diversities are not supported: delete the #DIV lines")
        elif keyword in ("GAME", "BOARD", "WRAP"):
            heading.set(f"#{keyword}", value, number)
        elif description := re.fullmatch(r"#D(?:\s++(.*))?", line):
            heading.comment("C", description[1] or "", number)
    if not has_cells:
        raise text.error(text.last_line, "the file is cut off before its first #L, with no cells")

    heading.rules = heading.rules or translated(heading, rule_lines)
    spec = on_board(heading.spec(), heading)
    # Under a rule of two states, MCell colours live cells by their age, and saves that as a state.
    own = spec_of(heading.rules[0].value) if heading.rules else spec
    aged = own is not None and len(own.rule.states) == 2
    cells = replace(text, data=encoded(code))
    if lone := re.search(rb"[a-j](?!\s*+[A-X])", cells.data):
        raise text.error(cells.line_at(lone.start()), "a prefix, a to j, lacks its A to X")
    pattern = runlength.read(cells, LETTERS, spec.rule, "MCell's cells", any_state=aged)
    if aged:
        pattern.runs[3] = 1

    x, y = top_left(spec.size)
    if all(spec.size):
        x += max(0, (spec.size[0] + 1 - pattern.box.width) // 2)
        y += max(0, (spec.size[1] + 1 - pattern.box.height) // 2)
    return pattern.placed(x, y, spec=spec, notes=heading.notes())


def translated(heading: Heading, rule_lines: list[Setting]) -> list[Setting]:
    """The rule in gpuca's notation. Each game has its own, and a long rule takes several lines."""
    named, line = heading.settings.get("#GAME", ("Life", 0))
    game, rule = bare(named), "".join(part.value for part in rule_lines).replace(" ", "")
    if game == "life" or (game in SHARED_NOTATION and rule):
        return rule_lines
    if game == "wireworld":
        return [Setting("WireWorld", line), *rule_lines]
    if bare(rule) == "wireworld" or (game == "rulestable" and rule.rstrip(",0") == WIREWORLD_TABLE):
        return [Setting("WireWorld", line)]
    if game == "voteforlife" and re.fullmatch(r"\d++", rule):
        # These counts take in the cell itself.
        birth = rule.replace("9", "")
        survival = "".join(str(int(count) - 1) for count in rule if count != "0")
        return [Setting(f"B{birth}/S{survival}", line)]
    if heading.text.override:
        return [Setting(game, line)]
    cause = "needs a #RULE" if game in SHARED_NOTATION else "is not supported"
    raise heading.text.error(line, f"the game {named!r:.40} {cause}: name a rule to run instead")


def on_board(spec: RuleSpec, heading: Heading) -> RuleSpec:
    board, line = heading.settings.get("#BOARD", ("0x0", 0))
    if not (sides := re.fullmatch(r"(\d{1,10})\s*x\s*(\d{1,10})", board, re.IGNORECASE)):
        raise heading.text.error(line, "a board is written as in #BOARD 100x80")
    wraps, line = heading.settings.get("#WRAP", ("0", 0))
    if wraps not in ("0", "1"):
        raise heading.text.error(line, "#WRAP is 0 or 1")
    size = int(sides[1]), int(sides[2])
    if all(size) and spec.grid is None:
        return replace(spec, grid=Grid("T" if wraps == "1" else "P"), size=size)
    return spec
