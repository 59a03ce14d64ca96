import io
import json
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gpuca
from gpuca.formats.pictures.png import write_png
from gpuca.formats.snapshot import digest
from gpuca.worlds.rule_files import GALLERY
from gpuca.worlds.settings import find_rule
from tests.support import MOULD, assert_follows_reference, mould, soup

pytestmark = pytest.mark.quick

TRAP = f"{MOULD}\nopen('ran', 'w').close()"


@pytest.mark.parametrize(
    "choice", ["mould.py", Path("mould.py"), "./mould.py:mould", "a, b=1/m.py:mould, spores = 0.1"]
)
def test_a_file_gives_its_rule(choice):
    Path("a, b=1").mkdir()
    mould("a, b=1/m.py")
    wanted, world = (gpuca.World(soup(40, 9), rule, seed=3) for rule in (mould(), choice))
    wanted.step(5)
    world.step(5)
    assert_array_equal(world, wanted)
    assert world.states == (0, 1, 2)


def test_text_sets_parameters():
    assert find_rule(mould().using(spores=0.001)) == find_rule("mould.py,spores=1e-3")
    assert find_rule("Rule 110") == find_rule("wolfram,number=110")
    assert find_rule("forest_fire,growth=0.5").rule.name == "forest_fire,growth=0.5"


@pytest.mark.parametrize("name", GALLERY)
def test_a_gallery_rule_is_the_same_each_time_and_by_its_own_name(name):
    rule = find_rule(name).rule
    assert find_rule(rule.name).rule == rule


@pytest.mark.parametrize("number", [0, 1, 30, 110, 255])
@pytest.mark.parametrize("boundary", ["dead", "torus"])
def test_a_row_is_a_world(number, boundary):
    row = soup(70, 1)[0]
    world = gpuca.World(row, f"rule{number}", boundary)
    for _ in range(6):
        wide = np.pad(row, 1, "wrap" if boundary == "torus" else "constant")
        row = number >> (4 * wide[:-2] + 2 * wide[1:-1] + wide[2:]) & 1
    world.step(6)
    assert_array_equal(world, row[None], strict=True)


def test_a_rows_function_gets_one_axis_from_every_source():
    Path("shift.py").write_text(
        "import gpuca, numpy\n@gpuca.rule\ndef shift(cells):\n    return numpy.roll(cells, 1, 0)"
    )
    np.save("row.npy", row := np.array([0, 0, 1, 0, 0]))
    gpuca.World(row, "shift.py").save("row.png", 3)
    gpuca.World(row, "shift.py").save("row.npz")
    for source in "dot", "o!", "row.npy", "row.png", "row.npz":
        world = gpuca.load(source, (5, 1), rule="shift.py")
        world.step()
        assert_array_equal(world, [[0, 0, 0, 1, 0]], source)


def test_a_function_is_traced_as_it_stands_when_a_world_is_made():
    distance = 1
    shift = gpuca.rule(lambda cells: np.roll(cells, distance, 1))
    first = gpuca.World([[1, 0, 0]], shift)
    distance = 2
    batch = gpuca.World([[[1, 0, 0]], [[0, 1, 0]]], shift, "torus")
    first.step()
    batch.step()
    assert_array_equal(first, [[0, 1, 0]])
    assert_array_equal(batch, [[[0, 0, 1]], [[1, 0, 0]]])


def test_a_pattern_takes_an_own_rule_on_the_unbounded_plane():
    world = gpuca.load("x = 2, y = 1\nGE!", rule="sandpile")
    assert type(world) is gpuca.World
    assert_follows_reference(world, [1, 4])


def test_a_file_can_import_those_beside_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "beside", raising=False)
    Path("rules").mkdir()
    mould("rules/beside.py")
    Path("rules/main.py").write_text("from beside import mould\nassert __name__ != '__main__'")
    before = sys.path.copy()
    assert find_rule("rules/main.py").rule.name == "mould"
    assert sys.path == before
    del sys.modules["beside"]


@pytest.mark.parametrize(
    ("code", "choice", "message"),
    [
        ("def f(cells): return cells", "a.py", "a.py has no rule: write @gpuca.rule"),
        (MOULD + "def f(cells): return cells", "a.py:f", "has no rule f: write @gpuca.rule"),
        (MOULD, "a.py:mold", "did you mean mould"),
        (
            MOULD + "other = mould.using(spores=1)",
            "a.py",
            "mould, other: pick one, as in a.py:mould",
        ),
        ("x = 1\ndef f(:", "a.py", "a.py, line 2: SyntaxError"),
        ("x = 1\n\ny = x / 0", "a.py", r"a.py, line 3: ZeroDivisionError.*\n    y = x / 0"),
        ("raise SystemExit(0)", "a.py", "line 1: SystemExit"),
        (MOULD, "a.py,spore=1", "did you mean spores"),
        (MOULD, "a.py,0.5", "as in ising,temperature=2.5"),
        (MOULD, "a.py,spores=many", "a.py, line 8"),
        ("", "ising:T20,20", "give its size and its boundary apart"),
        ("", "rule256", "from 0 to 255, not 256"),
        ("", lambda cells: cells, "not a rule yet: write @gpuca.rule"),
        ("", 30, "must be a short text"),
    ],
)
def test_a_mistake_says_what_to_do(code, choice, message):
    Path("a.py").write_text(code)
    with pytest.raises(ValueError, match=message):
        gpuca.load("life", rule=choice)


def test_a_missing_file_is_not_a_fault_in_its_code():
    with pytest.raises(FileNotFoundError):
        gpuca.load("life", rule="a.py")


@pytest.mark.parametrize(
    "source",
    [
        "trap.py",
        "x = 1, y = 1, rule = trap.py\no!",
        "#r trap.py\nx = 1, y = 1\no!",
        "#MCell 4.20\n#GAME Life\n#RULE trap.py\n#L A",
        "[M2]\n#R trap.py\n*$",
    ],
)
def test_a_pattern_never_runs_python(source):
    Path("trap.py").write_text(TRAP)
    with pytest.raises(ValueError, match=r"trap\.py"):
        gpuca.load(source)
    assert not Path("ran").exists()


@pytest.mark.parametrize("rule", ["Life", "cyclic"])
@pytest.mark.parametrize("name", ["trap.py", "trap.py:mould", "a,b=trap.py", "trap.py,spores=0.5"])
def test_a_snapshot_or_a_picture_never_runs_python(rule, name):
    Path(name.partition(".py")[0] + ".py").write_text(TRAP)
    world = gpuca.load("noise", (8, 8), rule=rule)
    world.save("a.npz")
    world.save("a.png")
    with np.load("a.npz") as archive, Image.open("a.png") as image:
        members, label = dict(archive), json.loads(image.info["gpuca"])
    header = json.loads(members["header"].item()) | {"rule": name}
    del header["digest"]
    members["header"] = np.array(json.dumps(header | {"digest": digest(header)}).encode())
    np.savez("a.npz", **members)
    write_png(picture := io.BytesIO(), world.render(), json.dumps(label | {"rule": name}))

    for source in "a.npz", io.BytesIO(picture.getvalue()):
        with pytest.raises(ValueError, match="is not supported"):
            gpuca.load("life", rule=gpuca.load(source).rule)
    assert not Path("ran").exists()
