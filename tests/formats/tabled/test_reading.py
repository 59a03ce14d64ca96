from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.formats.tabled import sections
from gpuca.formats.tabled.finding import given_rule
from gpuca.verification.cases import random_tree
from tests.rules.tabled.tables import DRIFT

pytestmark = pytest.mark.no_device

HEAD = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
TREE = "num_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"


def read(content, name="Drift.rule"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return given_rule(name).rule


def everything(rule):
    """What it makes of each neighbourhood."""
    return rule.tree(*np.indices([len(rule.states)] * len(rule.tree.places)))


def test_a_rule_has_its_files_name_states_and_colours():
    rule = read(DRIFT, "Drift (1).rule")
    assert (rule.name, rule.state_names) == ("Drift", {1: "pollen", 2: "wall"})
    assert rule.colours == {0: (0, 0, 32), 1: (255, 200, 0), 2: (255, 255, 0)}
    assert rule.text == DRIFT


@pytest.mark.parametrize(
    "content",
    [
        DRIFT.replace("\n", "\r\n"),
        DRIFT.replace("\n", "\r"),
        DRIFT.replace("\n", " \t\n   "),
        "\ufeff" + DRIFT,
        DRIFT.replace(",", ",\xa0").replace(":", " : "),
        DRIFT.replace("Pollen", "Blütenstaub").encode("latin-1"),
        DRIFT.replace("neighborhood:vonNeumann", "Neighbourhood: von Neumann"),
        DRIFT.replace("@TABLE", "@table # the lines"),
        DRIFT.replace("1,a,2,b,c,2", "1 a\t2 b c 2  sticks"),
        DRIFT.replace("var a={0,1,2}", "var a = { 0, 1, 2, }"),
        DRIFT + "@TREE\nnever read",
    ],
)
def test_a_file_as_people_save_it_is_the_same_rule(content):
    got, clean = read(content), read(DRIFT)
    assert_array_equal(everything(got), everything(clean))
    assert (got.name, got.state_names, got.colours) == ("Drift", clean.state_names, clean.colours)


def test_digits_need_no_commas():
    assert_array_equal(*(everything(read(HEAD + line)) for line in ("012012", "0,1,2,0,1,2")))


def test_a_variable_keeps_what_it_was_when_a_line_used_it():
    rule = read(HEAD + "var a={1}\n0,a,0,0,0,1\nvar a={2}\n0,a,0,0,0,2")
    assert everything(rule)[0, :, 0, 0, 0].tolist() == [0, 1, 2]


def test_older_files_take_their_colours_from_beside_them():
    Path("Old.colors").write_text(
        "# mine\ngradient = 0 0 0 10 20 30\ncolor = 0 1 2 3\ncolor=9 1 1 1"
    )
    rule = read(HEAD, "Old.table")
    assert (rule.name, rule.colours) == ("Old", {0: (1, 2, 3), 1: (0, 0, 0), 2: (10, 20, 30)})
    assert read(rule.text, "Copy.rule").colours == rule.colours
    assert_array_equal(everything(read(TREE, "Still.tree"))[0, 1, 0, 1], [0, 1])


def test_related_rules_share_names_and_colours():
    Path("Wind-shared.rule").write_text("@RULE Wind-shared\n@NAMES\n1 a\n2 a\n@COLORS\n1 9 9 9")
    rule = read(f"@TABLE\n{HEAD}@COLORS\n2 7 7 7", "Wind-east.rule")
    assert rule.state_names == {1: "a (1)", 2: "a (2)"}
    assert (rule.colours[1], rule.colours[2]) == ((255, 0, 0), (7, 7, 7))


def test_a_rules_name_never_spells_a_path_or_more_of_a_header():
    assert read(DRIFT.replace("Drift", "../a.py:T9,x=1")).name == "___a_py_T9_x_1"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "Drift.rule has no @TABLE or @TREE"),
        ("@RULE Drift\n@COLORS\n1 2 3 4", "has no @TABLE or @TREE"),
        ("<!DOCTYPE html><html>", "is a web page"),
        (DRIFT.encode("utf-16"), "UTF-16"),
        ("@TABLE\nn_states:3\n0,0,0,0,0,1", "line 3: .* this lacks neighborhood"),
        (HEAD.replace("3", "1"), "n_states must be from 2 to 256, not 1"),
        (HEAD.replace("3", "257"), "n_states must be from 2 to 256, not 257"),
        (HEAD.replace("vonNeumann", "Margolus") + "0,0", "line 2: the neighborhood 'Margolus'"),
        (HEAD.replace("none", "rotate8") + "\n\n0,0", "line 3: the symmetry 'rotate8'"),
        (HEAD + "0,0,0,0,1", "line 4: a transition has 6 entries, and this line has 5"),
        (HEAD + "0,0,0,0,0,0,0,0,0,1", "line 4: a transition has 6 entries, and this line has 10"),
        (HEAD + "0000001", "line 4: a transition has 6 entries, and this line has 7"),
        (HEAD + "0,0,0,0,3,1", "line 4: there is no state 3"),
        (HEAD + "0,0,0,0,a,1", "line 4: 'a' is neither a state nor a variable"),
        (HEAD + "var a={0-2}", "line 4: '0-2' is neither a state nor a variable"),
        (HEAD + "var a={}", "line 4: a variable is written"),
        (HEAD + "var a={0,1}\n0,0,0,0,0,a", "line 5: the result, a, must be"),
        (HEAD + "0,0,0,0,1,1\nsymmetries:rotate4", "line 5: symmetries changes here"),
        (TREE.replace("num_nodes=5\n", ""), "line 3: .* lacks num_nodes"),
        (TREE.replace("=4", "=6"), "4 or 8 neighbours"),
        (TREE.replace("1 0 1", "1 0 2"), "line 4: there is no state 2"),
        (TREE.replace("1 0 1", "1 0"), "line 4: a node is its level and then 2 numbers"),
        (TREE.replace("3 1 1", "3 1 0"), "line 6: each branch must lead to an earlier node"),
        (TREE.replace("3 1 1", "3 1 2"), "line 6: each branch must lead to an earlier node"),
        (TREE.replace("5 3 3", "6 3 3"), "line 8: a node's level must be from 1 to 5"),
        (TREE.replace("5 3 3", "4 2 2"), "the last node is the root"),
        (TREE.replace("5 3 3", ""), "cut off after 4 of its 5 nodes"),
        (TREE + "5 3 3", "line 9: there are more nodes than the 5"),
    ],
)
def test_a_fault_is_named_with_its_line(content, message):
    with pytest.raises(gpuca.FileFormatError, match=message):
        read(content)


def test_a_huge_tree_is_refused_by_its_first_lines():
    with pytest.raises(gpuca.TooLargeError, match="branches"):
        read(TREE.replace("=5", "=999999999999"))


def test_the_limit_on_text_is_exact():
    text = random_tree(2, 4).text
    assert read(text.ljust(sections.MOST_BYTES)).states == (0, 1)
    with pytest.raises(gpuca.TooLargeError, match="at most 4 MiB"):
        read(text.ljust(sections.MOST_BYTES + 1))
