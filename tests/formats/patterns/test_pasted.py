"""Each way of saving or pasting a pattern is read as it was meant, or refused by its line."""

import io
import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.formats.colours import read_colours
from gpuca.formats.patterns.lookup import is_pattern_name
from gpuca.formats.patterns.pattern import Notes
from gpuca.formats.patterns.reading import read_pattern
from gpuca.formats.patterns.writing import write_pattern
from gpuca.rules.families import parse_rule
from tests.support import drawn, mixture

pytestmark = pytest.mark.quick

GLIDER = drawn(".o.", "..o", "ooo")
CODE = "bo$2bo$3o!"
RLE = f"x = 3, y = 3, rule = B36/S23\n{CODE}\n"
CELLS = ".O\n..O\nOOO\n"
WIRES = "#RULE 1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,\n#RULE 0,3,1,1"
HIGHLIFE_IN_EACH_FORMAT = [
    f"#N a `ship`\n{RLE}",
    f"!Rule: B36/S23\n{CELLS}",
    "#Life 1.05\n#R 23/36\n#P 0 0\n.*\n..*\n***\n",
    "#Life 1.06\n#R 23/36\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "#MCell 4.00\n#GAME Life\n#RULE 23/36\n#L .A$..A\n#L $3A\n",
    "[M2]\n#R B36/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "# rule = B36/S23\n0 1 0\n0 0 1\n1 1 1\n",
]


def read(content, rule=None):
    data = content.encode("utf-8", "surrogateescape")
    return read_pattern(io.BytesIO(data), "a.txt", rule and parse_rule(rule))


def assert_glider(pattern, rule="B3/S23", corner=(0, 0)):
    assert_array_equal(pattern.to_numpy(), GLIDER)
    assert (pattern.spec, pattern.box[:2]) == (parse_rule(rule), corner)


@pytest.mark.parametrize(
    "content",
    [
        "x = 3, y = 3\nbo$2bo$3o2!",
        "x = 3, y = 3\nx=3,y=3\nbo$2bo$3o",
        "x = 5, y = 4\nbo3b$2bo2b$3o2b$5b",
        "x = 3,\ny = 3, color = red\n[[ ZOOM 4 ]]\nbo$2bo$3o!",
        f"#R -22 -57\n#README\nx = 3, y = 3\n{CODE}",
        f"#C Rule: B36/S23 will do too\nx = 3, y = 3, rule = Life\n{CODE}",
        f"x = 3, y = 3\n{CODE}\n#r 23/36\nx = 1, y = 1\no!",
        f"Here it is:\n{CODE}\nEnjoy!",
        f"[[ GPS 1/2 ]]\n{CODE}",
        f"Try `{CODE}` some time.",
        "x = 3, y = 3\nbo&#36;2bo&#36;3o!",
        " *\n  *\n***",
        "     *\n      *\n    ***",
        ".X.\n..X\nXXX",
        ".#.\n..#\n###",
        "-x-\n--x\nxxx",
        "_@\n__@\n@@@",
        "bo\nbbo\nooo",
        ".0.\n..0\n000",
        " 1\n  1\n111",
        "□■□\n□□■\n■■■",
        ". O .\n. . O\nO O O",
        ".\tO\n.\t.\tO\nO\tO\tO",
        "\t.O\n\t..O\n\tOOO",
        ".O\n\t..O\n\tOOO",
        "  .O.\n ..O\n   OOO",
        "# a glider\n\n.*\n..*\n***",
        "!Rule: Conway's Game of Life\n!see `xs4_33`\n.O\n!the middle\n..O\nOOO\n!the end",
        "! a ship\n.O\n2.O\n3O",
        "010\n001\n111",
        "[[0&#10;1 0] [0 0 1] [1 1 1]]",
        "0,1,0\n0,0,1\n1,1,1\n,,\n",
        "0, 1, 0,\n0, 0, 1,\n1, 1, 1,",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
        '"0","1","0"\n"0","0","1"\n"1","1","1"',
        ",1,\n,,1\n1,1,1",
        "\t1\t\n\t\t1\n1\t1\t1",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        "1 0\n2 1\n0 2\n1 2\n2 2",
        str(GLIDER),
        str(GLIDER.astype(float)),
        str(GLIDER.tolist()),
        json.dumps(GLIDER.tolist(), indent=2),
    ],
)
def test_a_glider_in_many_forms(content):
    assert_glider(read(content))


@pytest.mark.parametrize(
    "heading",
    [
        "x = 3, y = 3, h = 0, v = 0, rule = B36/S23\n",
        "rule = B36/S23, y = 3, x = 3\n",
        "h = 0, X = 3; Y = 3; Rule = B36/S23; v = 0\n",
        "x = 3, y = 3\nrule = B36/S23\n",
        "x = 3, y = 3, rule = B36/S23\nx = 3, y = 3, rule = 23/36\n",
        "x\xa0=\xa03,\u2009y\udca0=\u202f3,&nbsp;rule = B36/\u200bS23\n",
        "x = 3, y = 3, rule = B36/S23 # a remark, y = 4!\n",
        "x = 3, y = 3, rule = B36/S23 ",
        "x = 3, y = 3\n#r 23/36\n",
        "#r23/36\n",
        "#R 23/36\nx = 3, y = 3\n",
        "#C Rule: HighLife (B36/S23)\nx = 3, y = 3\n",
        "#C B36/S23\n",
        "**Rule:** B36/S23\n\n```\nx = 3, y = 3\n",
        "#r 23/36\n#C a comment that a mailer\nwrapped\nx = 3, y = 3\n",
        "[[ AUTOSTART\nGPS 4 ]]\nx = 3, y = 3, rule = B36/S23\n",
    ],
)
def test_the_rule_is_found_wherever_rle_gives_it(heading):
    assert_glider(read(heading + CODE), "B36/S23")


def quoted(text):
    return "".join(f"> > {line}\n" for line in text.splitlines())


@pytest.mark.parametrize("content", HIGHLIFE_IN_EACH_FORMAT)
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text + "\x1a",
        lambda text: "\ufeff" + text.replace("\n", "\r\r\n"),
        lambda text: text.replace(" ", "\xa0").replace("\n", "\u200b\n\u200b"),
        lambda text: "".join(f"    {line} \n" for line in text.splitlines()),
        lambda text: f"[quote=a]Look![code]{text}[/code]Thanks[/quote]",
        lambda text: f"# A title\n* Run `it`:\n```sh\ngpuca run\n```\n```text\n{text}```\nBye",
        lambda text: f"<p><code>1</code><pre><code>{text.replace(' ', '&nbsp;')}</code></pre>",
        quoted,
        lambda text: "Ann wrote:\n" + quoted(f"~~~\n{text}~~~") + "Nice",
    ],
)
def test_every_format_survives_each_way_of_saving_and_pasting(content, change):
    assert_glider(read(change(content)), "B36/S23", (0, 0))


def test_prose_above_a_header_is_kept_as_notes():
    pattern = read(f"Dear all!\n#N Ship\n#CXRLE pos = -4, 7 Gen=9\n{RLE}Yours")
    assert_glider(pattern, "B36/S23", (-4, 7))
    assert (pattern.generation, pattern.notes) == (9, Notes("Ship", "", ("Dear all!", "Yours")))


def test_the_line_that_moves_a_dblife_pattern_is_an_empty_row_as_in_golly():
    assert_glider(read("! a ship\n1k1h@!\n.O\n..O\nOOO"), corner=(0, 1))


@pytest.mark.parametrize(
    ("content", "rule", "cells"),
    [
        ("x = 2, y = 1, h = 0, v = 0, rule = B2/S\n2o!", "B2/S", [[1, 1]]),
        ("x = 1, y = 1, rule = MAPFhYBaA==, h = 0\no!", "MAPFhYBaA", [[1]]),
        ("##\n##", "Life", [[1, 1], [1, 1]]),
        ("#.#\n\n.#.", "Life", [[1, 0, 1], [0, 0, 0], [0, 1, 0]]),
        ("# two\n*\n\n*", "Life", [[1], [0], [1]]),
        ("!\n4O\n\n2.O", "Life", [[1, 1, 1, 1], [0, 0, 0, 0], [0, 0, 1, 0]]),
        ("#MCell 4.00\n#GAME Wireworld\n#L BA3C", "WireWorld", [[2, 1, 3, 3, 3]]),
        (f"#MCell\n#GAME Rules table\n{WIRES},3,3,3,3,3,3\n#L BAC", "WireWorld", [[2, 1, 3]]),
        ("#MCell\n#GAME Vote for Life\n#RULE 46789\n#L AB", "Anneal", [[1, 1]]),
        ("#mcell\n#game Generations\n#rule /2/3\n#LAB", "/2/3", [[1, 2]]),
        ("#MCell\n#RULE 23/3\n#RULE 23/3\n#L AB", "Life", [[1, 1]]),
    ],
)
def test_other_rules_and_cells(content, rule, cells):
    pattern = read(content)
    assert (pattern.spec, pattern.to_numpy().tolist()) == (parse_rule(rule), cells)


@pytest.mark.parametrize("delimiter", " ,;\t")
@pytest.mark.parametrize("form", ["%.18e", "%d", "%4d", "%.1f"])
@pytest.mark.parametrize("rule", ["Life", "2/2/256"])
def test_what_savetxt_writes(delimiter, form, rule):
    cells, file = mixture(rule, 40, 30), io.StringIO()
    np.savetxt(file, cells, form, delimiter, header="a soup")
    pattern = read(file.getvalue(), rule)
    assert (pattern.to_numpy().tolist(), pattern.box[:2]) == (cells.tolist(), (0, 0))


def test_mcell_states_are_ages_only_under_the_files_own_rule_of_two_states():
    assert read("#MCell\n#RULE 23/3\n#L ABC", "WireWorld").to_numpy().tolist() == [[1, 1, 1]]
    assert read("#MCell\n#GAME Cyclic CA\n#L ABC", "WireWorld").to_numpy().tolist() == [[1, 2, 3]]
    with pytest.raises(gpuca.FileFormatError, match="line 3: state B needs"):
        read("#MCell\n#GAME Wireworld\n#L ABC", "Life")


def test_an_override_settles_rules_that_disagree():
    assert_glider(read(f"#r 23/3\n{RLE}", "Seeds"), "Seeds")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x = 3, y = 3\nbo$\n2bo\n\n", "3: the pattern is cut off"),
        ("x = 3, y = 3\nbo$2bo$", "2: the pattern is cut off"),
        ("x = 9, y = 1\n3o2bo", "2: the pattern is cut off"),
        ("#N a\n#C b", "2: the file has only comments"),
        ("x = 3, y = 3\nbo2bo3o!", r"2: .* a \$ between"),
        ("x = 3, y = 3\n.o.\n..o\nooo!", r"2: .* a \$ between"),
        ("x = 3, y = 3\nbo$\n0b3o!", "3: a count of 0"),
        (f"x = 3, y = 3, rule: B36/S23\n{CODE}", "1: a header is written"),
        (f"x = 3, y = 3, rules = HighLife\n{CODE}", "1: 'rules' is no key"),
        (f"x = 3, y = 3, r = 23/36\n{CODE}", "1: 'r' is no key"),
        (f"x: 3, y: 3, rule: HighLife\n{CODE}", "1: this is no known"),
        (f"x = 3, y = 3, rule = Conway--\n{CODE}", "1: rule 'Conway--' is not supported"),
        (f"x = 3, y = 3, rule = B3/S23\n{RLE}", "2: the rule is 'B36/S23' here, .* on line 1"),
        (f"#r 23/3\n{RLE}", "2: the rule is"),
        (f"x = 4, y = 3\n{RLE}", "2: x is '3' here, and '4' on line 1"),
        (f"#CXRLE Pos=0,0\n#CXRLE Pos=1,0\n{RLE}", "2: pos is"),
        (f"x = 3, y = 3\nbo$\n{RLE}", "3: a second pattern"),
        (f"Hi\n{RLE}and\n{RLE}", "5: a second pattern"),
        (f"{CODE}\n{CODE}", "2: a second pattern"),
        (f"```\n{CELLS}```\nor\n[code]{RLE}[/code]", "7: a second pattern"),
        (quoted(RLE) + f"No:\n{RLE}", "4: a second pattern"),
        ("Hi\n\n```\nx = 3, y = 3\nbo$?!\n```", r"5: '\?' is not part"),
        ("sorry!", "1: this is no known"),
        ("v\nv\nv", "1: this is no known"),
        (".$.\n..$\n$$$", "1: this is no known"),
        ("9 9\n.*.\n..*\n***", "1: a pair of numbers amid rows"),
        ("4\n....\n.00.\n.00.\n....", r"2: '\.\.\.\.' is not a state"),
        ("4\n.o\n..o\nooo", "2: '.o' is not a state"),
        ("o*o\noo*\n***", r"1: '\*' is not part of this drawing"),
        (".O.\n-.O", "2: '-' is not part of this drawing"),
        ("---", "1: this drawing has no live cells"),
        ("  *\n    *\n* * *", "1: a space here"),
        ("O..O\nOO O", "2: a space here"),
        (" O\n..O\nOOO", "2: this row is not indented"),
        (".O\n\n..O\n\nOOO", "2: every other line is blank"),
        (f"!Name: a\n{CELLS}!Name: b\n{CELLS}", "5: a second pattern"),
        (f"!Rule: Nonesuch\n{CELLS}", "1: rule 'Nonesuch' is not supported"),
        (f"!Rule: Life\n!Rule: Seeds\n{CELLS}", "2: the rule is"),
        ("!\n2.O\n3", "3: a row of dblife"),
        ("#Life 1.05\n *\n  *\n***", "3: this row is not indented"),
        ("#Life 1.05\n#N\n#R 23/36\n*", "3: the rule is"),
        ("#Life 1.05\n#P 0 0\n*\n#P 4 4\n", "4: the pattern is cut off"),
        ("#Life 1.05\n*\n#P\t4\n*", "3: a block's place"),
        ("#Life 1.05\n*\n#I gun 0 0", "3: XLife's #I"),
        ("#Life 1.06\n0 0\n#Life 1.06\n0 1", "3: a second pattern"),
        ("0 1\n1 0\n1 1", "1: two columns"),
        ("1,0\n2,1\n0,2", "1: two columns"),
        ("010\n001\n11", "3: this row is 2 wide, and the first is 3"),
        ("0,1,0\n0,0,1\n1,1,", "3: a number is missing"),
        ("0,1,0\n\n1,1,1", "2: a blank line"),
        ("#DIV/0!,1,0\n0,0,1", "1: '#DIV/0!' is not a state"),
        ("NA,1,0\n0,0,1", "1: 'NA' is not a state"),
        ("0 1 0\n0 0.5 1", "2: '0.5' is not a state"),
        ("0 1 0\n0 nan 1", "2: 'nan' is not a state"),
        ("010 001 111", "1: '010' is not a state"),
        ("010\n021", "2: state 2 needs a rule with 3 states"),
        ("00\n00", "1: zeros alone"),
        ("#R 2/2/9\n,0,1,2\n0,0,1,0\n1,0,0,1", "2: the first row or column counts up"),
        ("[[0 1 0]\n [0 0 1]", "2: this is not one whole list"),
        ("#MCell\n#GAME Generations\n#L A", "2: the game 'Generations' needs a #RULE"),
        ("#MCell\n#GAME User DLL\n#RULE Life\n#L A", "2: the game 'User DLL' is not supported"),
        (f"#MCell\n#GAME Rules table\n{WIRES}\n#L A", "2: the game 'Rules table'"),
        ("#MCell\n#DIV #SYSTEM,act=1\n#L A", "2: diversities"),
        ("#MCell\n#BOARD 9x9\n#WRAP no\n#L A", "3: #WRAP is 0 or 1"),
        ("#MCell\n#RULE 23/3\n", "2: the file is cut off"),
        ("#MCell\n#L A\n#L 2b", "3: a prefix"),
        ("#MCell\n#L A\n#MCell\n#L A", "3: a second pattern"),
        ("[M2]\n*$\n**$\n", "3: the pattern is cut off"),
        ("[M2]\n*$\n4 1 0 0 0\n[M2]\n*$", "4: a second pattern"),
        ("\nxs6_69", "2: xs6 stands for 6 cells, and this code has 4"),
        ("xq4_153z", "1: the code is cut off"),
        ("xq4_153\nxs4_33", "2: an apgcode stands alone"),
    ],
)
def test_what_is_unclear_is_refused_by_its_line(content, message):
    with pytest.raises(gpuca.FileFormatError, match=rf"^a\.txt, line {message}"):
        read(content)


def test_rle_that_is_cut_above_its_last_row_is_always_refused():
    file = io.BytesIO()
    write_pattern(file, "a.rle", read(str(mixture("Life", 20, 12).tolist())))
    whole = file.getvalue().decode()
    for length in range(2, whole.rindex("$") + 2):
        with pytest.raises(gpuca.FileFormatError, match="line"):
            read(whole[:length])


@pytest.mark.parametrize("name", ["a.cells", "a.lif"])
def test_a_note_that_names_another_rule_does_not_become_the_rule_when_it_is_saved(name):
    file = io.BytesIO()
    write_pattern(file, name, read(f"!Rule: B36/S23\n!Rule: Life\n{CELLS}", "Life"))
    pattern = read(file.getvalue().decode())
    assert_glider(pattern)
    assert pattern.notes.comments == ("(Rule: B36/S23)", "Rule: Life")


@pytest.mark.parametrize(
    "text", ["Conway--", "Life-", "_Life", "Life'", "High--Life", "B2/S345 C4", "Life:T10 10"]
)
def test_no_rule_is_found_by_dropping_part_of_its_text(text):
    with pytest.raises(ValueError, match="is not supported"):
        parse_rule(text)


def test_only_the_marks_that_join_words_are_dropped_from_a_patterns_name():
    names = ["Gosper_Gun", "Kok's galaxy", "r pentomino", "glider_", "-block", "block'"]
    assert list(map(is_pattern_name, names)) == [True] * 3 + [False] * 3


@pytest.mark.parametrize("line", ["ff0000 red", "red,#f00", "navy blue"])
def test_a_label_in_a_palette_is_not_taken_for_a_colour(line, tmp_path):
    (path := tmp_path / "a.hex").write_text("navy, gold\n000000 ffffff\n")
    assert read_colours(path) == [(0, 0, 128), (255, 215, 0), (0, 0, 0), (255, 255, 255)]
    path.write_text(f"000000\n{line}\n")
    with pytest.raises(gpuca.FileFormatError, match="line 2: a name here"):
        read_colours(path)
