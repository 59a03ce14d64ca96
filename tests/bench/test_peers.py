import pytest
from numpy.testing import assert_array_equal

from benchmarks import peers
from benchmarks.answers import answer
from gpuca.bench.harness import WrongResult, race
from gpuca.bench.workloads import WORKLOADS, answers
from tests.support import drawn


def test_every_workload_has_an_answer():
    assert answers().keys() == {workload.name for workload in WORKLOADS}


@pytest.mark.parametrize(
    "workload",
    [w for w in WORKLOADS if w.size == (320, 200) and w.family == "life"],
    ids=lambda w: w.name,
)
def test_the_small_answers_are_the_references(workload):
    assert answer(workload) == answers()[workload.name]


def test_the_peers_pass_their_checks(tmp_path):
    contenders = [
        peers.golly("life", "Life", 96, 40, tmp_path),
        *peers.golly_files(96, tmp_path),
        peers.on_torus("numpy", (96, 96), 9, peers.numpy_life),
        peers.c_sand(128, 32, tmp_path),
        peers.numpy_sum(96),
        peers.numpy_history(3, 8, 5),
        peers.numpy_spacetime(40),
        peers.own_function("hpp", "hpp", (96, 96), 3),
        peers.own_function("forest-fire", "forest-fire", (96, 96), 3),
    ]
    assert [len(result.seconds) for result in race(contenders, 1)] == [1] * len(contenders)


def test_a_peer_that_does_nothing_fails_its_check():
    with pytest.raises(WrongResult):
        race([peers.on_torus("idle", (96, 96), 9, lambda cells, steps: cells)], 1)


def test_the_c_baseline_is_the_classic_rule_and_loses_grains(tmp_path):
    step = peers.classic_sand(tmp_path)
    assert_array_equal(step(drawn("y#w#b", ".#.##", "#####"), 1), drawn(".#.#b", "y#w##", "#####"))
    assert_array_equal(step(drawn("y#y", "#.#"), 1), drawn(".#.", "#y#"))
