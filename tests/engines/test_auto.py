import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.engines import ledger
from gpuca.engines.hashlife import compiling
from gpuca.engines.ledger import SHARE, Ledger
from tests.support import assert_follows_reference, python, soup


@pytest.fixture
def fickle(monkeypatch):
    """Worlds move at seeded random times, whatever the clock says."""
    random = np.random.default_rng(0)
    monkeypatch.setattr(Ledger, "can_wait", lambda *_: True)
    for decision in "can_afford_trial", "has_lost":
        monkeypatch.setattr(Ledger, decision, lambda *_: random.random() < 0.4)


@pytest.mark.parametrize("rule", ["B036/S125", "345/2/4", "critters"])
def test_the_engines_agree_across_edits_saves_and_moves(fickle, rule):
    random, seen = np.random.default_rng(1), set()
    start = soup(30, 20)
    worlds = [gpuca.Life(start, rule, "infinite", engine=e) for e in ("auto", "gpu", "hashlife")]
    marks = [world.copy() for world in worlds]
    for turn in range(45):
        steps, x, y, seed = random.integers(1, 40, 4).tolist()
        for place, world in enumerate(worlds):
            if turn % 9 == 2:
                world.place(soup(9, 5, seed), x - 40, 3 * y)
            elif turn % 9 == 4:
                world.fill(0, (x - 20, y - 20, 25, 17))
            elif turn % 9 == 5:
                marks[place] = world.copy()
            elif turn % 9 == 7:
                world.restore(marks[(place + turn // 9) % 3])
            elif turn == 17:
                world.fill_soup(0.3, seed, (x, y))
            elif turn % 18 == 8:
                world.save(file := ["a.npz", "a.mc", "a.rle"][turn // 18])
                world = worlds[place] = gpuca.load(file, engine=world.seat.engine)
            else:
                world.step(steps)
        seen.add(worlds[0].engine)
        assert [world.engine for world in worlds[1:]] == ["gpu", "hashlife"]
        for world in worlds[::2]:
            assert_array_equal(world.to_numpy(), worlds[1].to_numpy())
            assert world.statistics() == worlds[1].statistics()
            assert world.checksum() == worlds[1].checksum()
    assert seen == {"gpu", "hashlife"}


def test_naming_a_device_or_a_path_means_the_gpu(device):
    for named in {"device": device}, {"path": "fragment"}, {"engine": "gpu"}:
        for world in gpuca.load("glider", **named), gpuca.load("glider").copy(**named):
            with pytest.raises(gpuca.TooLargeError, match="too spread out"):
                world.place("glider", 500_000, 500_000)
    with pytest.raises(ValueError, match="did you mean hashlife"):
        gpuca.load("glider", engine="hashlif")


def test_cells_that_are_far_apart_go_to_hashlife(device):
    world = gpuca.load("glider")
    world.move_to(device)
    world.place("glider", 500_000, 500_000)
    world.step(4000)
    assert (world.engine, world.bounding_box()) == ("hashlife", (1000, 1000, 500_003, 500_003))


def test_a_pattern_that_outgrows_the_gpu_goes_on(monkeypatch):
    monkeypatch.setattr("gpuca.engines.planes.unbounded.MAX_SIDE", 260)
    world, plain = gpuca.load("gosper-gun"), gpuca.load("gosper-gun", engine="hashlife")
    world.step(100)
    assert world.engine == "gpu"
    world.step(2000), plain.step(2100)
    assert (world.engine, world.checksum()) == ("hashlife", plain.checksum())


def test_a_pattern_that_outgrows_hashlife_goes_on(monkeypatch):
    monkeypatch.setenv("GPUCA_HASHLIFE_MIB", "2")
    monkeypatch.setattr(Ledger, "can_wait", lambda *_: True)
    monkeypatch.setattr(Ledger, "can_afford_trial", lambda ledger, _: not ledger.is_barred)
    world = gpuca.Life(soup(3200, 3200), boundary="infinite")
    assert_follows_reference(world, (1,))
    assert world.engine == "gpu" and world._engine._ledger.is_barred


def test_a_checksum_that_the_tree_refuses_comes_from_the_gpu(monkeypatch):
    monkeypatch.setattr("gpuca.engines.hashlife.checksum.MOST_SQUARES", 3)
    world = gpuca.Life(soup(99, 99), boundary="infinite", engine="hashlife").copy(engine="auto")
    assert (world.engine, world.checksum()) == ("hashlife", gpuca.Life(soup(99, 99)).checksum())


def test_the_report_names_the_engine(run, command):
    assert run("glider --steps 9")["engine"] == "gpu"
    assert run("glider --steps 9 --engine HashLife")["engine"] == "hashlife"
    assert "HashLife)" in command(f"run glider --steps {2**70}")[1]


def test_a_short_job_imports_no_numba_and_starts_no_compiler():
    done = python("""
        import gpuca, sys
        from gpuca.engines.hashlife import compiling
        compiling.LOADING = 30  # however slow this machine is
        gpuca.load("acorn").step(100)
        far = gpuca.load("glider")
        far.place("block", 10**9, 10**9)
        print(far.population, "numba" in sys.modules, compiling._compilers)
    """)
    assert done.stdout == "9 False {}\n", done.stderr


def test_a_run_goes_on_with_the_gpu_until_the_compiler_has_ended(tmp_path):
    compiling.load_here()
    script = """
        import gpuca, json, time
        from gpuca.engines.hashlife import compiling
        compiling.LOADING, compiling.COMPILING = 0, 1e30
        before, world, engines = compiling.seconds_to_load(), gpuca.load("glider"), []
        while not engines or engines[-1] == "gpu":
            world.step(2000)
            engines.append(world.engine)
            time.sleep(0.1)
        print(json.dumps([before, engines[0], len(compiling._compilers)]))
    """
    first, second = (python(script, GPUCA_CACHE=str(tmp_path)) for _ in range(2))
    assert json.loads(first.stdout) == [1e30, "gpu", 1], first.stderr
    assert json.loads(second.stdout)[::2] == [0, 0], second.stderr


def test_without_numba_all_runs_on_the_gpu(monkeypatch):
    monkeypatch.setattr(compiling, "numba_file", lambda: None)
    world = gpuca.load("glider")
    assert_follows_reference(world, (9,))
    assert world.last_generation == 2**64 - 1
    with pytest.raises(ValueError, match="it needs numba"):
        gpuca.load("glider", engine="hashlife")


def simulated(steps, hashlife_pace):
    """The seconds that a run takes, where a generation takes the GPU 1 ms, thrice the guess."""
    book, done, clock = Ledger(1e-3 / 3e6, 0, 10**6), 0, 0
    while done < steps:
        if not book.in_trial and book.can_afford_trial(steps - done):
            book.open_trial(steps - done, 0.002)
            clock += 0.002
        if book.has_lost(0):
            book.close_trial(0.002)
            clock += 0.002
        taken = min(steps - done, 0.02 / (hashlife_pace(done) if book.in_trial else 1e-3))
        book.enter(0.02, taken, not book.in_trial)
        done, clock = done + taken, clock + 0.02
    return clock


@pytest.mark.no_device
@pytest.mark.parametrize("steps", [3_000, 100_000])
@pytest.mark.parametrize(
    "pace, least",
    [
        (lambda _: 1, 0.85),
        (lambda _: 2e-3, 0.85),
        (lambda _: 5e-4, 0.85),
        (lambda done: 1e-2 if done < 1500 else 1e-5, 0.6),
        (lambda done: 1e-4 if done < 1500 else 1e-1, 0.8),
    ],
    ids=["hopeless", "slower", "faster", "settles", "explodes"],
)
def test_the_ledger_keeps_near_the_better_engine(monkeypatch, steps, pace, least):
    monkeypatch.setattr(ledger, "SHARE", SHARE)
    best = sum(min(1e-3, pace(done)) for done in range(steps))
    assert best / simulated(steps, pace) > least
