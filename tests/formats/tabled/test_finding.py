import io
import os
import zipfile
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.formats.patterns.lookup import find_pattern
from tests.rules.tabled.tables import DRIFT, LATER, START

GLIDER = "x = 3, y = 3\nbo$2bo$3o!"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def zipped(name="a.zip", **members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, text in members.items():
            archive.writestr(member, text)


def marked(place):
    return DRIFT.replace("pollen", place)


def assert_drifts(world):
    world.step(9 - world.generation)
    assert world.rule == "Drift"
    assert_array_equal(world.to_numpy((0, 0, 6, 1)), LATER)


@pytest.mark.no_device
def test_each_place_comes_before_the_next(monkeypatch):
    def found(source):
        return find_pattern(source).spec.rule.state_names[1]

    monkeypatch.setenv("HOME", os.getcwd())
    monkeypatch.setenv("GPUCA_RULES", os.pathsep.join(["missing", "mine"]))
    write("in/a.rle", START)
    for place, file in [
        ("golly", ".golly/Rules/Drift.rule"),
        ("listed", "mine/drift.RULE"),
        ("beside", "in/Drift.rule"),
    ]:
        write(file, marked(place))
        assert found("in/a.rle") == place
    zipped("in/a.zip", **{"a.rle": START})
    assert found("in/a.zip") == "beside"
    zipped("in/a.zip", **{"a.rle": START, "rules/Drift.rule": marked("zipped")})
    assert found("in/a.zip") == "zipped"
    zipped("in/a.zip", **{"a.rle": START + marked("attached"), "Drift.rule": marked("zipped")})
    assert found("in/a.zip") == "attached"


@pytest.mark.no_device
def test_a_miss_says_where_it_looked(monkeypatch):
    monkeypatch.delenv("GPUCA_RULES", raising=False)
    write("in/a.rle", START + DRIFT.replace("Drift", "Other"))
    write("in/Drift.rule", "@RULE Drift\n@COLORS\n1 2 3 4")
    with pytest.raises(gpuca.FileFormatError, match=r"a.rle, line 1: rule 'Drift'") as error:
        find_pattern("in/a.rle")
    for place in "which has Other.rule", os.path.abspath("in"), "GPUCA_RULES", "golly/Rules":
        assert place in str(error.value)


@pytest.mark.no_device
def test_a_misspelled_name_gets_that_of_the_nearest_file():
    write("Drift.rule", DRIFT)
    write("a.rle", START.replace("Drift", "drft"))
    with pytest.raises(gpuca.FileFormatError, match=r"did you mean Drift\?"):
        find_pattern("a.rle")


@pytest.mark.no_device
def test_a_patterns_own_file_comes_before_a_name_but_not_a_notation(monkeypatch):
    monkeypatch.setenv("GPUCA_RULES", "mine")
    for name in "Seeds", "B3_S23", "Life", "mine/Maze":
        write(f"{name}.rule", DRIFT)
    for header, states in ("Seeds", 3), ("Maze", 3), ("B3/S23", 2), ("", 2):
        write("a.rle", f"x = 1, y = 1, rule = {header}\no!")
        assert len(find_pattern("a.rle").spec.rule.states) == states


@pytest.mark.no_device
@pytest.mark.parametrize("name", ["../Drift", "../Drift.rule", "sub/Drift"])
def test_a_pattern_cannot_name_a_file_in_another_folder(name):
    for file in "Drift.rule", "in/sub/Drift.rule":
        write(file, DRIFT)
    write("in/a.rle", START.replace("Drift", name))
    with pytest.raises(gpuca.FileFormatError, match="is not supported"):
        find_pattern("in/a.rle")


@pytest.mark.no_device
def test_a_fault_in_an_attached_rule_has_the_patterns_line():
    write("a.rle", START + DRIFT.replace("1,a,2", "1,a,3"))
    with pytest.raises(gpuca.FileFormatError, match=r"^a.rle, line 16: there is no state 3"):
        find_pattern("a.rle")


@pytest.mark.parametrize(
    "text",
    [
        START + DRIFT,
        DRIFT + START,
        f"My rule:\n[code]{DRIFT}[/code]\nand a pattern:\n[code]{START}[/code]",
        f"```\n{START}```\nIt needs this:\n```\n{DRIFT}```\n".replace("\n", "\r\n"),
        START + DRIFT.replace("Pollen blows", "x = 1, y = 1\nA!\nblows"),
    ],
)
def test_a_post_brings_its_rule(text):
    world = gpuca.load(text)
    assert not any("n_states" in comment for comment in world.notes.comments)
    assert_drifts(world)


@pytest.mark.parametrize("file", ["b.rle", "b.rle.gz", "b.npz", "b.png"])
def test_what_is_saved_opens_without_the_rules_file(file):
    write("Drift.rule", DRIFT)
    write("a.rle", START)
    world = gpuca.load("a.rle")
    world.step(2)
    world.save(file)
    os.remove("Drift.rule")
    again = gpuca.load(file)
    assert again.dynamics == world.dynamics
    assert_drifts(again)


def test_a_user_gives_a_rule_by_its_path_or_its_name(run, monkeypatch):
    write("my rules/Drift.rule", DRIFT)
    write("a.rle", START.replace("Drift", "Other"))
    assert_drifts(gpuca.load("a.rle", rule=Path("my rules/Drift.rule")))
    assert gpuca.Life([[1, 2]], "my rules/Drift.rule:T6,1").boundary == "torus"
    with pytest.raises(FileNotFoundError, match="GPUCA_RULES"):
        gpuca.load("a.rle", rule="Drift.rule")
    monkeypatch.setenv("GPUCA_RULES", "my rules")
    for rule in "Drift", "Drift.rule":
        run(f"a.rle --rule {rule} --steps 9 -o b.rle")
        assert_drifts(gpuca.load("b.rle"))


def test_a_run_does_not_resume_under_an_edited_rule(run, command):
    line = "noise --size 9x9 --rule Drift.rule --steps 9 -o a.npz --resume"
    write("Drift.rule", DRIFT)
    run(line)
    write("Drift.rule", DRIFT.replace("b,c,2", "b,c,0"))
    status, _, errors = command(f"run {line}")
    assert status == 2
    assert "the source differs" in errors


def test_a_rule_is_not_a_pattern():
    write("Drift.rule", DRIFT)
    with pytest.raises(gpuca.FileFormatError, match="is a rule with no pattern"):
        gpuca.load("Drift.rule")


def test_a_zip_with_one_pattern_opens_and_its_scripts_do_not_run():
    junk = {"__MACOSX/._a.rle": "\0", "run.py": "open('ran', 'w')", "README.txt": "Hello"}
    zipped(**{"in/a.rle": START, "Drift.table": DRIFT.split("@TABLE")[1], **junk})
    assert_drifts(gpuca.load("a.zip"))
    assert_drifts(gpuca.load(io.BytesIO(Path("a.zip").read_bytes())))
    assert os.listdir() == ["a.zip"]


def test_a_zip_with_several_lists_them_and_a_path_picks_one(run):
    zipped(**{"a.rle": GLIDER, "more/a.rle": "3o!", "more/b.cells": "OO\nOO"})
    with pytest.raises(gpuca.FileFormatError, match=r"more/b.cells\): .* as in a.zip/a.rle"):
        gpuca.load("a.zip")
    for member, population in ("a.rle", 5), ("more/a.rle", 3), ("b.cells", 4):
        assert run(f"a.zip/{member} --steps 4")["population"] == population


@pytest.mark.no_device
@pytest.mark.parametrize(
    ("members", "source", "message"),
    [
        ({"make.lua": ""}, "a.zip", "holds no pattern, but make.lua: gpuca runs no scripts"),
        ({}, "a.zip", "holds no pattern, but is empty"),
        ({"ship.rle": GLIDER}, "a.zip/shp.rle", "no shp.rle, but ship.rle: did you mean ship.rle"),
        ({"ship.rle": "x = 1, y = 1\nC!"}, "a.zip", "a.zip/ship.rle, line 2: state C"),
        ({f"{n}.rle": "" for n in range(21)}, "a.zip", "19.rle, and 1 more"),
    ],
)
def test_a_zip_says_what_is_wrong(members, source, message):
    zipped(**members)
    with pytest.raises(gpuca.FileFormatError, match=message):
        find_pattern(source)


@pytest.mark.no_device
def test_a_damaged_zip_is_refused():
    zipped(**{"a.rle": GLIDER})
    whole = Path("a.zip").read_bytes()
    for content in whole[:-30], whole[:40] + b"?" + whole[41:]:
        Path("a.zip").write_bytes(content)
        with pytest.raises(gpuca.FileFormatError, match="is a damaged zip"):
            find_pattern("a.zip")
