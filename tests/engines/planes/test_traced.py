"""Traced rules follow their own functions, on every kind of world and of pass."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.data.rules.forest_fire import forest_fire
from gpuca.data.rules.ising import ising
from gpuca.gl.profiles.choosing import PROFILES
from tests.engines.planes.test_profiles import HARDWARE, files
from tests.engines.planes.test_sleep import HEIGHT, WIDTH, assert_alike_through_edits, strips_awake
from tests.support import assert_follows_reference
from tests.tracing.expressions import EVERYTHING, MOVES, random_rule
from tests.tracing.support import scattered
from tests.worlds.test_batch import assert_each_runs_as_if_alone

CALLS = 1, 4, 9
PATHS_AND_EDGES = [("compute", "torus"), ("fragment", "dead")]


@gpuca.rule(states=3)
def lopsided(cells, down=1, east=1):
    """It never settles, and any wrong cell spreads."""
    there, back = np.roll(cells, (down, -east), (0, 1)), np.roll(cells == 1, -down, 0)
    return np.where(back ^ np.roll(cells == 2, east, 1), 2 - there, there)


@gpuca.rule
def placed(cells, generation, x, y):
    marks = (x + generation & 3 == 0) ^ (y & 5 == 1) ^ (x < 0) ^ (x & 64 > 0)
    return np.roll(cells ^ marks, (1, -1), (0, 1)) ^ (np.roll(marks, 1, 1) & cells)


@gpuca.rule
def lucky(cells, rng, odds=0.3):
    flipped = cells ^ (rng.random(cells.shape) < np.where(cells, odds, 0.9))
    return np.roll(flipped, (-1, 1), (0, 1)) ^ np.roll(rng.integers(2, size=cells.shape), -1, 1)


FAR = lopsided.using(down=8, east=8)
each_kind = pytest.mark.parametrize("rule", [FAR, placed, lucky], ids=lambda r: r.name)


def world_of(rule, size, boundary="torus", seed=3, **settings):
    return gpuca.World(scattered(rule.states, *size, seed), rule, boundary, seed=seed, **settings)


def at_generation(world, generation):
    packed = [(0, world.read_packed(0, world.height))]
    return world.from_packed(packed, world.extent, world.dynamics, generation, path=world.path)


@each_kind
@pytest.mark.parametrize(
    ("boundary", "sizes"),
    [
        ("dead", [(1, 1), (2, 19), (31, 3), (64, 33), (545, 70)]),
        ("torus", [(32, 1), (64, 3), (576, 33)]),
        ("torus", [(1, 1), (3, 2), (7, 5), (33, 17), (545, 70)]),
    ],
    ids=["dead", "torus", "seam"],
)
def test_edges_and_sizes(device, rule, boundary, sizes):
    """Deep passes, which take longer to compile, are for the seam alone."""
    with device.tuned(work_per_stage=0 if sizes[-1][0] % 32 and boundary == "torus" else math.inf):
        for size, path in itertools.product(sizes, device.paths):
            assert_follows_reference(world_of(rule, size, boundary, path=path), CALLS)


@pytest.mark.parametrize(("down", "east"), [(0, 0), (0, 8), (7, 0), (2, 5)])
def test_unequal_reaches(device, down, east):
    rule = lopsided.using(down=down, east=east)
    with device.tuned(work_per_stage=0, depths=(2, 1), column_words=4):
        for path, boundary in PATHS_AND_EDGES:
            assert_follows_reference(world_of(rule, (150, 41), boundary, path=path), CALLS)


@pytest.mark.parametrize(("seed", "states"), [(1, 2), (4, 256)])
def test_random_rules(shallow, seed, states):
    rule, _ = random_rule(seed, [MOVES, *EVERYTHING], 4, states, (3, 3))
    for path, boundary in PATHS_AND_EDGES:
        with np.errstate(all="ignore"):
            assert_follows_reference(world_of(rule, (70, 21), boundary, path=path), [1, 2])


def test_a_rule_like_life_that_fills_empty_space_keeps_its_dead_edges(path):
    rule = gpuca.rule(lambda cells: gpuca.convolve(cells, np.ones((3, 3), int)) % 3 == 0)
    assert_follows_reference(world_of(rule, (70, 21), "dead", path=path), CALLS)


@each_kind
def test_bands(shallow, device, rule):
    with device.tuned(band_rows=9):
        for path, boundary in PATHS_AND_EDGES:
            assert_follows_reference(world_of(rule, (33, 40), boundary, path=path), CALLS)


@pytest.mark.parametrize(
    ("rule", "path", "boundary", "size"),
    [
        (FAR, "compute", "dead", (24, 9)),
        (FAR, "compute", "dead", (25, 9)),
        (FAR, "compute", "torus", (32, 5)),
        (placed, "compute", "torus", (64, 5)),
        (lucky, "compute", "dead", (30, 9)),
        (lucky, "fragment", "torus", (33, 5)),
    ],
)
def test_batches(shallow, rule, path, boundary, size):
    alone = [world_of(rule, size, boundary, seed) for seed in range(5)]
    batch = gpuca.World([world.to_numpy() for world in alone], rule, boundary, path=path)
    assert_each_runs_as_if_alone(batch, alone, CALLS)


@gpuca.rule(states=3)
def ticking(cells, generation, period=2):
    return lopsided(cells, 1, 1) if generation % period == 1 else cells


@pytest.mark.parametrize("boundary", ["klein", "cross-surface", "sphere"])
def test_framed_grids(shallow, boundary):
    for rule in lopsided, ticking:
        assert_follows_reference(world_of(rule, (35, 35), boundary), CALLS)


@pytest.mark.parametrize("rule", [lopsided, FAR, ticking], ids=lambda rule: rule.name)
def test_the_unbounded_plane(shallow, rule):
    assert_follows_reference(world_of(rule, (20, 11), "infinite"), (1, 4, 30))


@pytest.mark.parametrize(
    ("rule", "boundary", "message"),
    [
        (FAR, "klein", "only on a plane or an unshifted torus"),
        (placed, "sphere", "only on a plane or an unshifted torus"),
        (lucky, "infinite", "needs a size"),
        (gpuca.rule(lambda cells, x: cells & x), "infinite", "needs a size"),
        (gpuca.rule(lambda cells: 1 - cells), "infinite", "needs a size"),
        (gpuca.rule(lambda cells: np.roll(cells, 1)), "torus", "give each np.roll an axis"),
    ],
)
def test_grids_that_a_rule_cannot_have(rule, boundary, message):
    with pytest.raises(ValueError, match=message):
        world_of(rule, (20, 20), boundary)


@gpuca.rule
def clocked(cells, generation):
    return np.roll(cells, 1, 1) ^ (generation >> 32 & 1) ^ (generation >> 59)


@pytest.mark.parametrize("rule", [clocked, lucky], ids=lambda rule: rule.name)
def test_late_generations(path, rule):
    for generation in 2**32 - 3, 2**60 - 3, 2**64 - 20:
        world = at_generation(world_of(rule, (33, 17), path=path), generation)
        assert_follows_reference(world, CALLS)


@gpuca.rule(states=3)
def burning(cells, rng, generation, kind):
    """Fire eats into fuel, and so comes to rest. But for the first, lulls prove nothing."""
    reach, lit = {
        "near": (1, True),
        "far": (8, True),
        "seldom": (1, generation & 63 == 7),
        "unlucky": (1, rng.random(cells.shape) < 0.05),
    }[kind]
    near = np.roll(cells == 2, (reach, -1), (0, 1)) | np.roll(cells == 2, (-1, reach), (0, 1))
    return np.where(near & lit & (cells == 1), 2, cells)


@pytest.mark.parametrize(
    ("kind", "profile"),
    [("near", "software"), ("far", "software"), ("unlucky", "software"), ("seldom", "nvidia")],
)
def test_sleep_changes_no_bit(impose, shaders_run, kind, profile):
    def make(sleep_cells):
        with impose(PROFILES[profile], sleep_cells=sleep_cells, depths=(2, 1), pairs=1):
            return gpuca.World(fuel, burning.using(kind=kind), "torus")

    fuel = np.zeros((HEIGHT, WIDTH), np.uint8)
    fuel[:, 200:290] = fuel[300:340] = 1
    assert_alike_through_edits(make(0), make(1 << 60), lambda *size: scattered(3, *size), 1, 20)
    assert "sleep_survey.comp" in {shader["file"] for shader in shaders_run}


def test_a_random_rule_sleeps_where_no_luck_can_change_anything(device):
    with device.tuned(sleep_cells=0, work_per_stage=0):
        world = gpuca.World(np.ones((HEIGHT, WIDTH), np.uint8), burning.using(kind="unlucky"))
    world.step(200)
    world.wait()
    assert strips_awake(world) == 0


@pytest.mark.parametrize("profile", HARDWARE, ids=lambda profile: profile.name)
def test_each_hardware_profile(impose, shaders_run, profile):
    with impose(profile, held_lanes=1, resides=False):
        assert_follows_reference(world_of(lopsided, (531, 331), "dead"), [1, 19])
    assert files(shaders_run) == {"pass_held.comp"}
    with impose(profile):
        assert_follows_reference(world_of(lopsided, (64, 21)), [33, 1, 70])
    assert "pass_resident.comp" in files(shaders_run)


@each_kind
def test_every_kind_of_rule_in_a_gpus_passes(impose, rule):
    with impose(PROFILES["nvidia"]):
        assert_follows_reference(world_of(rule, (300, 90)), [1, 40])


def test_a_sweep_over_odds_compiles_once(shaders_run):
    def shaders_after(rule):
        assert_follows_reference(world_of(rule, (40, 21)), CALLS)
        return len(shaders_run)

    growths = (forest_fire.using(growth=odds) for odds in (0.01, 0, 1, 1e-5, 0.5))
    assert len({*map(shaders_after, growths)}) == 1
    assert len({shaders_after(ising.using(temperature=heat)) for heat in (1, 2.3, 9)}) == 1


def test_tosses_are_independent_between_cells_generations_calls_and_seeds():
    @gpuca.rule(states=4)
    def two_tosses(cells, rng):
        return (rng.random(cells.shape) < 0.1) + 2 * (rng.random(cells.shape) < 0.1)

    blank = gpuca.Blank(256, 256)
    cells = np.array([gpuca.World(blank, two_tosses, seed=s).history(8)[1:] for s in range(4)])
    wins = np.array([cells & 1, cells >> 1], bool)  # call, seed, generation, y, x

    def assert_near(events, odds):
        assert abs(events.mean() - odds) < 4.5 * (odds / events.size) ** 0.5

    assert_near(wins, 0.1)
    assert_near(wins[0] & wins[1], 0.01)
    for axis, distance in itertools.product(range(1, 5), (1, 2, 3, 16, 31, 32, 33, 64)):
        if distance < wins.shape[axis]:
            along = np.moveaxis(wins, axis, 0)
            assert_near(along[distance:] & along[:-distance], 0.01)
    in_runs = wins.reshape(-1, 32).sum(axis=1)
    assert in_runs.var() == pytest.approx(32 * 0.1 * 0.9, rel=0.02)
    assert_near(in_runs == 0, 0.9**32)


def test_odds_of_nothing_and_of_certainty():
    for odds in -1, 0, 2**-32, 1 - 2**-32, 1, 2, np.nan:
        rule = gpuca.rule(lambda cells, rng, odds=odds: rng.random(cells.shape) < odds)
        world = gpuca.World(gpuca.Blank(70, 9), rule)
        world.step()
        assert_array_equal(world.to_numpy(), odds > 0.5)
