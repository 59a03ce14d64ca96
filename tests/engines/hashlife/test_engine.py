import itertools
import signal
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from benchmarks.golly import RULES_FOLDER, bgolly
from gpuca.base.geometry import FURTHEST
from gpuca.engines.hashlife import store
from gpuca.engines.hashlife.strides import PATIENCE, SLOW, Strides
from gpuca.worlds.settings import find_rule
from tests.support import assert_follows_reference, cells_of, soup

PATTERNS = RULES_FOLDER.parent / "Patterns"


@gpuca.rule(states=3)
def lopsided(cells, generation):
    near = np.roll(cells, 1, 0) + np.roll(cells, (-1, 2), (0, 1)) + np.roll(cells, -1, 1)
    return np.where(generation % 32 < 9, near, near + cells) % 3


@gpuca.rule(states=2)
def seasons(cells, generation):
    near = np.roll(cells, 1, 0) ^ np.roll(cells, 1, 1)
    return np.where(generation % 3 == 0, near, near ^ cells)


@gpuca.rule(states=2)
def fading(cells, generation):
    return cells & (generation != 1000)


def hashed(cells, rule="Life", x=-7, y=13):
    world = gpuca.World(gpuca.Blank(1, 1), rule, "infinite", engine="hashlife")
    world.write(cells, x, y)
    return world


@pytest.mark.parametrize(
    "rule",
    [
        *["Life", "B036/S12", "B0/S8", "B2-a/S12", "B2/S34H", "W30", "critters"],
        *["345/2/4", "12/34/16", "12/34/17", "2/2/256", "WireWorld", "LifeSuper"],
        *["R2,C0,M1,S3..7,B4..5,NM", "R1,C20,S2-5,B2-4,NL", lopsided, seasons],
        *["Langtons-Loops.rule", "Tempesti.rule"],
    ],
    ids=lambda rule: "" if callable(rule) else str(rule)[-24:],
)
def test_every_kind_of_rule_follows_the_reference(rule):
    if str(rule).endswith(".rule"):  # the reference is slow on a table's lines
        rule = find_rule(RULES_FOLDER / rule).rule.detached
    world = hashed(soup(37, 30), rule)
    states = np.random.default_rng(0).choice(world.states, (20, 21)) * soup(21, 20, 1)
    world.write(states, 25, 0)
    assert_follows_reference(world, (1, 2, 5, 8, 5, 16, 0, 27))
    assert world.engine == "hashlife" and world.population


@pytest.mark.parametrize("rule", ["Life", "B036/S12", "/2/3", lopsided], ids=lambda _: "")
def test_steps_come_to_the_same_however_they_are_split(rule):
    whole, random = hashed(soup(12, 9), rule), np.random.default_rng(0)
    split, calls = whole.copy(), random.integers(1, 2 ** random.integers(1, 7, 30)).tolist()
    for steps in calls:
        split.step(steps)
    whole._engine._hashlife.strides.length = 1 << 20
    whole.step(sum(calls))
    assert cells_of(whole) == cells_of(split)


def test_a_rule_that_never_repeats_keeps_its_generations_apart(monkeypatch):
    monkeypatch.setattr(store, "MOST_PHASES", 16)
    assert_follows_reference(hashed(soup(9, 9), seasons), (15, 1, 16, 40))


def test_a_jump_gets_on_though_its_futures_overwrite_each_other(monkeypatch):
    monkeypatch.setattr(store, "TURNS", 12)
    monkeypatch.setattr("gpuca.engines.switching.WATCH_SECONDS", 0)
    world, calls = hashed(np.ones((600, 600)), fading), iter(range(5000))
    world._engine._hashlife.strides.length = 128
    world.step(128, lambda: next(calls))
    assert (world.extent, world.population) == ((-7, 13, 600, 600), 600 * 600)


def test_tags_that_are_used_again_find_no_old_futures(monkeypatch):
    monkeypatch.setattr(store, "MOST_TAGS", 1)
    assert_follows_reference(hashed(np.kron(np.eye(3), [[1, 1, 1]])), (1, 2, 3, 6, 5, 1, 2, 7))


@pytest.mark.parametrize(
    "file, steps, algorithm",
    [
        ("Life/Methuselahs/acorn.lif", 5206, "HashLife"),
        ("Life/Breeders/breeder.lif", 3 << 30, "HashLife"),
        ("Life/Guns/gun-p165mwss.rle", 5 << 70, "HashLife"),
        ("Loops/Langtons-Loops.rle", 3000, "RuleLoader"),
        ("WireWorld/primes.mc", 7 << 9, "RuleLoader"),
    ],
)
def test_it_agrees_with_golly(file, steps, algorithm, tmp_path):
    world = gpuca.load(PATTERNS / file, engine="hashlife")
    world.save("start.rle")
    population = bgolly(tmp_path / "start.rle", steps, tmp_path / "end.mc", algorithm)
    world.step(steps)
    assert world.population == population
    assert cells_of(world) == cells_of(gpuca.load("end.mc"))


def test_a_glider_flies_to_the_last_generation():
    world = gpuca.load("glider")
    start = world.to_numpy()
    world.step(world.last_generation)
    assert (world.generation, world.origin) == (2**512, (2**510, 2**510))
    assert_array_equal(world.to_numpy(), start)
    with pytest.raises(ValueError, match="steps must be from 0 to 0"):
        world.step()
    with pytest.raises(gpuca.TooLargeError, match="past the GPU's last"):
        world.copy(engine="gpu")


@pytest.fixture
def cramped(monkeypatch):
    """The least budget, and the kinds of collection that it has led to."""
    kinds, mark = set(), store.recursion.mark
    monkeypatch.setenv(store.BUDGET, "2")
    monkeypatch.setattr(store.recursion, "mark", lambda *given: (kinds.add(given[3]), mark(*given)))
    return kinds


def test_collecting_changes_no_cell(request):
    roomy = hashed(soup(900, 900))
    roomy.step(600)
    kinds = request.getfixturevalue("cramped")
    world = hashed(soup(900, 900))
    world._engine._hashlife.strides.length = 512
    world.step(600)
    assert cells_of(world) == cells_of(roomy)
    assert kinds == {True, False}
    assert len(world._engine._hashlife._store._memory.records) * store.RECORD_BYTES <= 2 << 20


@pytest.mark.parametrize("side", [2200, 3200])
def test_a_pattern_past_the_budget_is_refused_and_kept(cramped, side):
    world = hashed(soup(side, side))
    before = world.checksum()
    with pytest.raises(gpuca.TooLargeError, match="set GPUCA_HASHLIFE_MIB higher"):
        world.step(64)
    assert (world.generation, world.checksum()) == (0, before)
    world.clear()
    world.place("glider")
    assert_follows_reference(world, (9,))


def test_a_dropped_world_gives_its_memory_back_at_once():
    world = hashed(soup(9, 9))
    world.step(9)
    records = weakref.ref(world._engine._hashlife._store)
    del world
    assert records() is None


def test_a_bad_budget_is_named(monkeypatch):
    monkeypatch.setenv(store.BUDGET, "4GB")
    with pytest.raises(ValueError, match="GPUCA_HASHLIFE_MIB must be a whole number"):
        hashed(soup(5, 5)).step()


def test_a_copy_can_be_stepped_in_the_middle_of_a_jump(monkeypatch):
    monkeypatch.setattr(store, "TURNS", 300)
    monkeypatch.setattr("gpuca.engines.switching.WATCH_SECONDS", 0)
    world, plain, seen = hashed(soup(60, 60)), hashed(soup(60, 60)), []

    def watch():
        seen.append(world.generation)
        if len(seen) % 3 == 0:
            world.copy().step(3)

    world.step(700, watch)
    plain.step(700)
    assert cells_of(world) == cells_of(plain)
    assert len(seen) > len(set(seen)) > 2


def test_copies_take_turns_with_one_store_and_run_at_once_in_threads():
    first = hashed(soup(200, 200))
    first.step(1)
    worlds = [first, *(first.copy() for _ in range(3))]
    for place, world in enumerate(worlds):
        world.step(1 + place)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda world: world.step(900 - world.generation), worlds))
    plain = hashed(soup(200, 200))
    plain.step(900)
    assert {*map(cells_of, worlds)} == {cells_of(plain)}


def test_the_furthest_cells_are_stepped_too():
    world, far = hashed([[1, 1, 1]], "23/3/17", -FURTHEST, -FURTHEST), FURTHEST
    world.fill(1, (far, far, 2 * far, 2 * far))
    world.step(2)
    assert world.bounding_box()[:2] == (-far, -far - 1)
    assert world.counts()[3] > far**2


def test_ctrl_c_in_a_jump_leaves_the_world_whole(monkeypatch):
    world, calls, jump = hashed(soup(40, 40)), itertools.count(), store.recursion.jump

    def interrupted(*arguments):
        if next(calls) == 2:
            signal.raise_signal(signal.SIGINT)
        return jump(*arguments)

    monkeypatch.setattr(store.recursion, "jump", interrupted)
    with pytest.raises(KeyboardInterrupt):
        world.step(10**9)
    plain = hashed(soup(40, 40))
    plain.step(world.generation)
    assert 0 < world.generation < 10**9 and cells_of(world) == cells_of(plain)


@pytest.mark.parametrize(
    "options, reason",
    [
        ({"boundary": "torus"}, "this world has torus edges"),
        ({"rule": "Bosco", "boundary": "infinite"}, "reaches 5 cells"),
        ({"rule": "B3/S23:T0,50"}, "only the unbounded plane"),
    ],
)
def test_it_says_what_it_cannot_run(options, reason):
    with pytest.raises(ValueError, match=f"HashLife cannot run this world: .*{reason}"):
        gpuca.Life(soup(50, 50), **options, engine="hashlife")
    with pytest.raises(ValueError, match=reason):
        gpuca.Life(soup(50, 50), **options).copy(engine="hashlife")


@pytest.mark.no_device
def test_strides_double_unless_jumps_are_slow_and_take_as_much_longer():
    regular, chaotic = Strides(), Strides()
    for _ in range(10 * PATIENCE):
        regular.took(regular.length, 5 * SLOW)
        chaotic.took(chaotic.length, SLOW * chaotic.length / 64)
    assert regular.length > 64 << 8 * PATIENCE
    assert chaotic.length == 64 << 10
