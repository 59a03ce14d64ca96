from collections import Counter

import numpy as np
import pytest

import gpuca
from gpuca.analysis.clusters import clusters_in
from gpuca.analysis.cycles import shared_out

CODES = [
    *("xs4_33", "xs6_696", "xs7_178c", "xs12_g8o653z11", "xp2_7", "xp2_318c", "xp15_4r4z4r4"),
    *("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "xp30_w33z8kqrqk8zzzw33"),
]


@pytest.mark.no_device
@pytest.mark.parametrize("distance", [1, 2, 3, 5])
def test_clusters_are_the_chains_of_near_cells(distance):
    marked = np.random.default_rng(distance).random((37, 41)) < 0.3 / distance**2
    places = np.argwhere(marked)
    apart = abs(places[:, None] - places)
    linked = np.minimum(apart, marked.shape - apart).max(axis=2) <= distance
    for _ in range(9):
        linked = linked.astype(np.float32) @ linked > 0
    numbers = clusters_in(marked, distance)[marked]
    assert np.array_equal(numbers[:, None] == numbers, linked) and not linked.all()


@pytest.mark.quick
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2ob2o$2ob2o!", {"xs4_33": 2}),  # the bi-block
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", {"xp2_7": 4}),  # traffic lights
        ("2o$2o2$4o$o2bo!", {"xs10_32qr": 1}),  # a table needs its block
        ("2o$o$3bo$2b2o!", {"xp2_318c": 1}),  # a beacon, in the phase that looks like two
        ("!", {}),
    ],
)
def test_splits_only_what_can_stand_alone(text, expected):
    assert gpuca.load(f"x = 0, y = 0\n{text}").census() == expected


@pytest.mark.no_device
@pytest.mark.parametrize(
    ("count", "standing", "expected"),
    [
        (2, [0b01], [0b11]),
        (4, [0b0001, 0b0110, 0b1000, 0b1110], [0b0001, 0b0110, 0b1000]),
        (3, [0b001, 0b110, 0b011, 0b100], [0b011, 0b100]),  # the more even way
        (4, [0b0001, 0b0110, 0b1000], [0b0001, 0b0110, 0b1000]),  # no two sets hold all
        (20, [1 << 7, 2**20 - 1 - 2**7], [1 << 7, 2**20 - 1 - 2**7]),
    ],
)
def test_islands_are_shared_out_among_the_most_sets(count, standing, expected):
    assert shared_out([*range(1, count + 1)], standing.__contains__) == expected


@pytest.mark.parametrize("boundary", ["infinite", "dead", "torus"])
def test_counts_a_field_of_objects_in_any_phase(boundary):
    random, expected = np.random.default_rng(len(boundary)), Counter()
    cells = np.zeros((120, 120), np.uint8)
    for (row, column), code in zip(np.ndindex(4, 4), random.permutation(2 * CODES), strict=False):
        one = gpuca.load(str(code))
        one.step(int(random.integers(30)))
        one = np.rot90(one.to_numpy(), random.integers(4))
        cells[30 * row + 4 :, 30 * column + 4 :][: len(one), : one.shape[1]] = one
        expected[code] += 1
    cells = np.roll(cells, (-5, -6), (0, 1)) if boundary == "torus" else cells
    counts = gpuca.Life(cells, boundary=boundary).census()
    assert counts == expected and [*counts.values()] == sorted(counts.values(), reverse=True)


def test_counts_what_is_there_now_and_leaves_it():
    world = gpuca.load("glider")
    world.place("block", 9, 9)
    world.place("r-pentomino", -3000, 0)
    before = world.checksum()
    assert world.census(64) == {"other": 1, "xs4_33": 1, "xq4_153": 1}
    assert (world.generation, world.checksum()) == (0, before)


def test_a_period_past_the_longest_is_other():
    assert gpuca.load("pentadecathlon").census(15) == {"xp15_4r4z4r4": 1}
    assert gpuca.load("pentadecathlon").census(14).keys() == {"other"}


def test_refuses_what_has_no_objects():
    with pytest.raises(ValueError, match="is random"):
        gpuca.load("sand").census()
    with pytest.raises(ValueError, match="plain torus"):
        gpuca.load("life", (16, 16), boundary="klein").census()


def test_the_command_counts_a_pattern(command):
    assert command("census xs8_rr --csv")[:2] == (0, "apgcode,count\nxs4_33,2\n")
    assert command("census xs8_rr")[1] == "count  apgcode\n    2  xs4_33\n"
