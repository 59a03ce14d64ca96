import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from tests.support import assert_follows_reference, mixture, sandpit, soup

WIDTH, HEIGHT = 2100, 610


@pytest.fixture
def twins(deep, device):
    """A world that sleeps, and the same with no sleeping."""

    def twins(make, **tuning):
        for sleep_cells in 0, 2**60:
            with device.tuned(sleep_cells=sleep_cells, work_per_stage=0, **tuning):
                world = make()
            yield world

    return twins


def strips_awake(world):
    sleep = world._engine._storage.stepper._race.next_runner().sleep
    with world.device.active():
        counts = (work.read(8, 12) for _, work in sleep._buffers.values())
        return np.frombuffer(b"".join(counts), np.uint32).sum()


def assert_alike_through_edits(sleeper, waker, patch, seed, calls=60):
    random = np.random.default_rng(seed)
    for _ in range(calls):
        steps, edit = random.choice([1, 1, 2, 3, 4, 16, 17, 33, 64, 150]), random.random() < 0.2
        cells = patch(*random.integers(3, 60, 2), int(steps))
        # Often on an edge, or across the corner of a tile.
        x = np.clip(256 * random.integers(0, 10) - 20, 0, WIDTH - cells.shape[1])
        y = np.clip(32 * random.integers(-2, 23) - 9, 0, HEIGHT - cells.shape[0])
        for world in sleeper, waker:
            if edit:
                world.write(cells, x, y)
            world.step(steps)
        assert_array_equal(sleeper.read_packed(0, HEIGHT), waker.read_packed(0, HEIGHT))


@pytest.mark.parametrize(
    ("rule", "boundary", "band_rows"),
    [("Life", "dead", 9999), ("Life", "torus", 9999), ("Life", "torus", 330),
     ("/2/3", "dead", 9999), ("B03/S23", "dead", 9999), ("Critters", "torus", 9999)],
)  # fmt: skip
def test_sleep_changes_no_bit_of_life(twins, rule, boundary, band_rows):
    for seed in range(3 if rule == "Life" else 1):
        worlds = twins(
            lambda: gpuca.Life(gpuca.Blank(WIDTH, HEIGHT), rule, boundary), band_rows=band_rows
        )
        assert_alike_through_edits(*worlds, lambda *size: mixture(rule, *size), seed)


@pytest.mark.parametrize("band_rows", [9999, 330])
def test_sleep_changes_no_bit_of_sand(twins, band_rows):
    sources = [gpuca.Source(300, 900, sweep=300, rate=0.05)]
    worlds = twins(
        lambda: gpuca.Sand(gpuca.Blank(WIDTH, HEIGHT), sources=sources), band_rows=band_rows
    )
    assert_alike_through_edits(*worlds, sandpit, band_rows, calls=100)


def test_sleep_changes_no_bit_of_the_elements(twins):
    sleeper, waker = twins(
        lambda: gpuca.Sand(gpuca.Blank(WIDTH, HEIGHT), materials="elements"), depths=(2, 1)
    )

    def patch(width, height, seed):
        return np.random.default_rng(seed).choice(sleeper.states, (height, width))

    assert_alike_through_edits(sleeper, waker, patch, 0)


def test_blinkers_sleep_and_keep_their_phase_until_a_glider_comes(twins):
    world, _ = twins(lambda: gpuca.Life(gpuca.Blank(WIDTH, HEIGHT)))
    for x in range(255, WIDTH - 3, 256):
        world.fill(1, (x, 320, 3, 1))
    world.step(192)
    world.step(16)
    world.step(16)
    world.wait()
    assert strips_awake(world) == 0
    assert_follows_reference(world, [1, 16, 3, 2])
    world.place("glider", 480, 290)
    assert_follows_reference(world, [1, 150])
    assert strips_awake(world) > 0


def test_a_world_that_is_all_awake_is_left_unwatched_for_a_while(twins):
    sleeper, waker = twins(lambda: gpuca.load("life", (WIDTH, HEIGHT)))
    sleep = sleeper._engine._storage.stepper._race.next_runner().sleep
    for world in sleeper, waker:
        world.step(100)
        world.fill(0, (0, 0, WIDTH, HEIGHT - 20))
        world.wait()
    assert sleep.findings.surveyed_at == 0
    assert_alike_through_edits(sleeper, waker, soup, 0)
    assert sleep.findings.surveyed_at > sleeper.generation - 100


def test_perched_grains_stay_awake_until_they_fall_and_then_sleep(twins):
    cells = np.zeros((HEIGHT, WIDTH), np.uint8)
    cells[1::3] = 7
    cells[1::3, 1::4], cells[0:-3:3, ::4], cells[2::3] = 0, 14, 7
    world, _ = twins(lambda: gpuca.Sand(cells))
    assert_follows_reference(world, [16, 16])
    world.step(1200)
    assert world.loose_grains() == 0
    assert strips_awake(world) == 0
