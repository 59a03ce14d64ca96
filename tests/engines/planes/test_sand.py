import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import Source, reference
from gpuca.base.packing import pack
from gpuca.formats.sand.tables import built_in
from gpuca.rules.dynamics import Dynamics
from gpuca.rules.grids import PLANE
from gpuca.rules.sand.rule import SandRule
from tests.support import assert_follows_reference, drawn, sandpit, sizes


def test_awkward_sizes_follow_the_reference(deep, path):
    for seed, (width, height) in enumerate(sizes(len(path))):
        assert_follows_reference(gpuca.Sand(sandpit(width, height, seed), seed, path=path))


def test_sources_follow_the_reference(deep, path):
    for seed, (width, height) in enumerate(sizes(0)):
        sources = [
            Source(seed % height, width / 2, width, width, min(width, 3.3), sweep_steps=9),
            Source(
                seed % height, width / 2, spread=3, rate=0.4, material={"sand": 1, "white_sand": 5}
            ),
        ]
        world = gpuca.Sand(sandpit(width, height), seed, sources=sources, path=path)
        assert_follows_reference(world)


def test_sources_in_several_rows_follow_the_reference(path):
    sources = [Source(row, 20 + row, 10, 9, 1.5) for row in (0, 1, 30, 59)]
    assert_follows_reference(gpuca.Sand(gpuca.Blank(90, 60), sources=sources, path=path), [3, 300])


@pytest.mark.parametrize("generation", [2**32 - 7, 2**63 - 7])
def test_late_generations_follow_the_reference(path, generation):
    dynamics = Dynamics(
        SandRule(built_in("classic")), PLANE, 2**64 - 1, (Source(0, 30, 20, 9, 0.7),)
    )
    chunks = [(0, pack(sandpit(70, 50), 4))]
    assert_follows_reference(
        gpuca.Sand.from_packed(chunks, gpuca.Region(0, 0, 70, 50), dynamics, generation, path=path)
    )


def test_colours_are_conserved_and_walls_never_move(path):
    cells = sandpit(129, 95)
    world = gpuca.Sand(cells, 3, path=path)
    for steps in (1, 1, 7, 50, 500):
        world.step(steps)
        later = world.to_numpy()
        assert_array_equal(np.bincount(later.ravel()), np.bincount(cells.ravel()))
        assert_array_equal(later == 7, cells == 7)


@pytest.mark.parametrize("row", [0, 1])
def test_a_free_grain_falls_a_cell_a_step_after_at_most_one_wait(path, row):
    cells = np.zeros((40, 67), np.uint8)
    cells[row, ::2] = 14
    world = gpuca.Sand(cells, path=path)
    for step in range(1, 38):
        world.step()
        assert_array_equal(world.to_numpy(), np.roll(cells, step - row, axis=0))


def test_it_rests_in_the_classic_resting_states(path):
    for seed in range(4):
        world = gpuca.Sand(sandpit(65, 47, seed), seed, path=path)
        world.step(1500)
        cells = np.pad(world.to_numpy(), 1, constant_values=7)
        for y, x in np.argwhere(np.isin(cells, (6, 14, 15))):
            assert cells[y + 1, x - 1 : x + 2].all()


def test_a_classic_resting_state_does_not_move(path):
    cells = drawn("...y...", "..bwb..", ".y###y.", "#######", "......w")
    world = gpuca.Sand(cells, path=path)
    world.step(200)
    assert_array_equal(world.to_numpy(), cells)


def test_a_grain_slides_whatever_is_beside_it(path):
    world = gpuca.Sand(drawn("#y#", ".##"), path=path)
    world.step(200)
    assert_array_equal(world.to_numpy(), drawn("#.#", "y##"))


@pytest.mark.parametrize("column", [1, 2, 31, 32, 127, 128])
@pytest.mark.parametrize("storey", [3, 4])
def test_a_grain_on_a_post_goes_each_way_half_the_time(path, column, storey):
    # Each storey of the tower is a trial, since every pair of rows tosses its own coins.
    room = np.zeros((storey, 130), np.uint8)
    room[0, column], room[1, column], room[2:] = 14, 7, 7
    world = gpuca.Sand(np.tile(room, (2000, 1)), column, path=path)
    world.step(96)
    left, right = (world.to_numpy()[1::storey, column + side] == 14 for side in (-1, 1))
    assert np.all(left ^ right)
    assert abs(left.mean() - 0.5) < 0.04


@pytest.mark.parametrize("width", [9, 10])
def test_mirrored_worlds_give_mirrored_distributions(path, width):
    room = sandpit(width, 10, seed=width)
    room[-1] = 7
    means = []
    for seed, side in enumerate((1, -1)):
        world = gpuca.Sand(np.tile(room[:, ::side], (4000, 1)), seed, path=path)
        world.step(13)
        rooms = world.to_numpy()[:, ::side].reshape(4000, 10, width)
        means.append([(rooms == colour).mean(axis=0) for colour in (6, 14, 15)])
    assert np.any((np.array(means) > 0.1) & (np.array(means) < 0.9))
    assert abs(np.subtract(*means)).max() < 0.045


def test_the_split_into_calls_changes_nothing(path):
    whole, split = (gpuca.load("sand", seed=9, path=path) for _ in range(2))
    whole.step(700)
    for steps in np.random.default_rng(0).multinomial(700, np.ones(90) / 90):
        split.step(steps)
    assert_array_equal(split.to_numpy(), whole.to_numpy())


def test_loose_grains_follow_the_reference():
    for width, height in sizes(5):
        cells = sandpit(width, height)
        world = gpuca.Sand(cells)
        holes = np.pad(cells, 1, constant_values=7)[2:] == 0
        loose = np.isin(cells, (6, 14, 15)) & (holes[:, :-2] | holes[:, 1:-1] | holes[:, 2:])
        assert world.loose_grains() == loose.sum() == reference.loose_grains(cells, world.dynamics)


@pytest.mark.parametrize(
    "sources",
    [
        [Source(5, 1)],
        [Source(0, 1, rate=6)],
        [Source(row, 1) for row in range(9)],
        [3],
        Source(0, 1),
    ],
)
def test_impossible_sources_are_refused(sources):
    with pytest.raises(ValueError, match="source"):
        gpuca.Sand(np.zeros((5, 5), int), sources=sources)


@pytest.mark.parametrize("error", [-1e-15, 1e-15])
def test_a_sweep_does_not_rest_on_the_last_bits_of_the_sine(monkeypatch, error):
    # Every other step lands just on the edge of a cell.
    source = gpuca.Source(0, 20, sweep=10, sweep_steps=6 / np.pi)
    wanted = [20, 25, 28, 30, 28, 25, 20, 15, 11, 10, 11, 15]
    assert [source.middle(t) for t in range(12)] == wanted
    exact = np.sin
    monkeypatch.setattr(np, "sin", lambda angles: exact(angles) + error)
    assert_follows_reference(gpuca.Sand(gpuca.Blank(40, 30), sources=[source]), [25])
