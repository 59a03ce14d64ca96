import csv
import json
from importlib import import_module

import numpy as np
import pytest

import gpuca
from gpuca.analysis.soups import census as searching
from gpuca.analysis.soups.census import SoupSearch
from gpuca.formats.patterns.soups import SYMMETRIES, soups_of

TURNS = {
    "half": lambda cells: cells[::-1, ::-1],
    "quarter": np.rot90,
    "down": np.flipud,
    "across": np.fliplr,
    "diagonal": np.transpose,
    "rising": lambda cells: cells[::-1, ::-1].T,
}
GROUPS = {
    "C1": [],
    "C2": ["half"],
    "C4": ["half", "quarter"],
    "D2_+": ["down"],
    "D2_x": ["diagonal"],
    "D4_+": ["half", "down", "across"],
    "D4_x": ["half", "diagonal", "rising"],
    "D8": [*TURNS],
}


@pytest.mark.no_device
@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_soup_has_its_symmetry_and_no_more(symmetry):
    (cells,) = soups_of(symmetry, ["any text"])
    (expected,) = (turns for name, turns in GROUPS.items() if symmetry.startswith(name))
    assert [name for name, turn in TURNS.items() if np.array_equal(turn(cells), cells)] == expected
    odd_sides = {
        "_1": 2,
        "_2": 1,
        "x1": 2,
        "+1": 2 - (symmetry[1] == "2"),
        "+2": symmetry[1] == "4",
    }
    assert sum(side % 2 for side in cells.shape) == odd_sides.get(symmetry[-2:], 0)


@pytest.fixture
def batches():
    """Compiled first, or the first soups would run singly meanwhile."""
    return import_module("gpuca.analysis.soups.batches")


def singly(*settings):
    search = SoupSearch(*settings)
    search.run_singly(lambda done: None)
    return search.result()


def test_life_leaves_what_others_have_found(batches):
    found = gpuca.census(1500, seed=5)
    assert (found.soups, found.unsettled) == (1500, 0)
    assert found.objects / 1500 == pytest.approx(21.8, rel=0.05)
    for code, each in {"xs4_33": 6.8, "xp2_7": 6.3, "xs6_696": 3.6, "xq4_153": 1.9}.items():
        assert found.counts[code] / 1500 == pytest.approx(each, rel=0.06)
    # What lifelib's own separation finds in the very same soups, after 32,768 generations:
    assert (found.objects, len(found.counts)) == (32515, 30)


@pytest.mark.parametrize(
    "settings",
    [
        (3, "B3/S23", "D8_1", 2),
        (3, "B3/S2-i34q", "C2_2", 3),  # its ships have periods that no round is a multiple of
        (3, "B2/S34H", "C1", 4),
        (3, "B0123478/S01234678", "D2_+2", 5),
        (3, "B0134/S", "C1", 6),
    ],
)
def test_soups_in_trays_end_as_they_do_alone(batches, settings):
    found = gpuca.census(*settings)
    assert found == singly(*settings) and found.objects > 0


def test_without_numba_soups_run_singly(batches, monkeypatch):
    expected = gpuca.census(2, seed=8)
    monkeypatch.setattr(searching.compiling, "numba_file", lambda: None)
    monkeypatch.delattr(batches, "rounds_of")
    assert gpuca.census(2, seed=8) == expected


def test_a_sample_has_its_object(batches):
    found = gpuca.census(8, "B3678/S34678", "D4_x1", 5)
    rarest = [*found.counts][-1]
    assert rarest in gpuca.load(found.samples[rarest], rule=found.rule).identify().objects


def test_an_explosive_rule_is_counted_as_unsettled(batches):
    found = gpuca.census(3, "B1/S12")
    assert (found.counts, found.samples) == ({"unsettled": 3}, {"unsettled": "soup:C1:0_0"})


def test_a_soup_past_the_limit_is_unsettled(batches):
    found, whole = gpuca.census(40, limit=300), gpuca.census(40)
    assert 0 < found.unsettled < 40 == found.soups and found.objects < whole.objects


def test_a_long_soup_goes_on_alone(batches, monkeypatch):
    expected = gpuca.census(3, seed=1)
    monkeypatch.setattr(searching, "TRAY_GENERATIONS", 160)
    assert gpuca.census(3, seed=1) == expected


def test_soups_wait_for_room_in_small_trays(batches, monkeypatch):
    expected = gpuca.census(24, seed=7)
    monkeypatch.setattr(batches, "TRAY_CELLS", dict.fromkeys((False, True), 1 << 16))
    monkeypatch.setattr(batches, "SOUPS_A_TRAY", 1)
    monkeypatch.setattr(batches, "MOST_TRAYS", 2)
    assert gpuca.census(24, seed=7) == expected


def test_what_is_interrupted_is_the_census_of_the_first_soups(batches):
    def stop(done):
        if done > 36:
            raise KeyboardInterrupt

    search = SoupSearch(40, seed=4)
    with pytest.raises(KeyboardInterrupt):
        search.run(stop)
    found = search.result()
    assert 0 < found.soups < 36 and found == gpuca.census(found.soups, seed=4)


def test_the_command(batches, command):
    expected = gpuca.census(20, "B3/S23", "C2_1", 3)
    line = "census --soups 20 --rule B3/S23 --symmetry C2_1 --seed 3"
    rows = [*csv.DictReader(command(f"{line} --csv")[1].splitlines())]
    assert {row["apgcode"]: int(row["count"]) for row in rows} == expected.counts
    assert {row["apgcode"]: row["sample"] for row in rows} == expected.samples
    assert json.loads(command(f"{line} --json")[1]) == vars(expected)
    status, output, _ = command(line)
    assert status == 0 and output.startswith("20 soups of B3/S23, C2_1, seed 3: ")
    assert [row.split()[-1] for row in output.splitlines()[2:]] == [*expected.counts]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "SOURCE --soups is required"),
        ("--soups 0", "at least 1"),
        ("--soups 5 --symmetry C3", "unknown symmetry"),
        ("--soups 5 --size 9x9", "--size is for a census of a SOURCE"),
        ("glider --symmetry C1", "--symmetry is for a census of --soups"),
        ("--soups 5 --rule Life:T9,9", "take the grid off"),
        ("--soups 5 --rule /2/3", "two states"),
    ],
)
def test_the_command_refuses(command, options, message):
    status, _, errors = command(f"census {options}")
    assert status == 2 and message in errors
