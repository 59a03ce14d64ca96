import json
import os
import shlex
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path

import psutil
import pytest

import gpuca
from gpuca.cli import main
from gpuca.cluster.launchers import check_own_names
from tests.cluster import rank
from tests.support import eventually, mould

MPIEXEC = Path(sys.executable).with_name("mpiexec")
ENDLESS = "life --boundary torus --steps 1000000000 --checkpoint-every 500 -o state.npz --mpi"

alone = cache(rank.survey)


def start(ranks, *words):
    return subprocess.Popen(
        [MPIEXEC, "-n", str(ranks), sys.executable, *words],
        env={**os.environ, "LP_NUM_THREADS": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def launch(ranks, line):
    return start(ranks, "-m", "gpuca", "run", *shlex.split(line))


def ended(job):
    try:
        output, errors = job.communicate(timeout=240)
    finally:
        job.terminate()
    return job.returncode, output, errors


def ranks_of(job):
    children = psutil.Process(job.pid).children(recursive=True)
    return {int(p.environ()["PMI_RANK"]): p for p in children if "PMI_RANK" in p.environ()}


@pytest.mark.parametrize("ranks", [2, 5])
def test_ranks_give_the_bits_of_one_process(ranks):
    wanted = alone()
    status, output, errors = ended(start(ranks, rank.__file__))
    assert status == 0, errors
    result = json.loads(output)
    assert result["found"] == [wanted] * ranks
    assert result["bytes"] <= (3001 // ranks + 65) * 4096 // 4


def test_every_output_is_the_same_and_is_written_once(capsys):
    line = (
        "sand --size 150x101 --steps 90 --every 30 --fit 40x40 --json --checkpoint-every 40 "
        "--stats {0}/a.csv -o {0}/a.png -o {0}/a.gif -o {0}/a.npy -o {0}/a.npz -o {0}/f%d.png "
        "-o {0}/a.mp4"
    )
    for folder in "one", "three":
        Path(folder).mkdir()
    assert main(["run", *line.format("one").split()]) == 0
    wanted = json.loads(capsys.readouterr().out)
    more = f" --mpi --expect {wanted['checksum']}"
    status, output, errors = ended(launch(3, line.format("three") + more))
    assert (status, errors) == (0, "")
    assert json.loads(output) | {"seconds": 0} == wanted | {"seconds": 0, "ranks": 3}
    files = {path.name: path.read_bytes() for path in Path("three").iterdir()}
    assert files == {path.name: path.read_bytes() for path in Path("one").iterdir()}


@pytest.mark.parametrize("failing", ["a.gif", "a.npy"])
def test_an_output_that_fails_on_rank_0_takes_no_other_with_it(failing):
    line = f"run life --size 1500x1500 --density 0.1 --steps 40 --mpi -o {failing} --stats a.csv"
    script = (
        "import resource, sys, gpuca.cli; from mpi4py import MPI\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))\n"
        f"sys.exit(gpuca.cli.main({line.split()}))"
    )
    status, _, errors = ended(start(2, "-c", script))
    (kept,) = Path().glob("a-at-*.npz")
    assert (status, errors.count("gpuca:")) == (2, 1)
    assert f"{failing}: File too large; wrote a.csv, {kept}" in errors
    saved, world = gpuca.load(kept), gpuca.load("life", (1500, 1500), density=0.1)
    world.step(saved.generation)
    assert saved.checksum() == world.checksum()
    assert len(Path("a.csv").read_text().splitlines()) == saved.generation + 2


def test_a_snapshot_goes_on_with_any_number_of_ranks():
    world = gpuca.load("life", (8192, 5001), boundary="torus")  # three chunks
    world.save("0.npz")
    for leg, ranks in enumerate([3, 2]):
        status, _, errors = ended(launch(ranks, f"{leg}.npz --steps 3 --mpi -o {leg + 1}.npz"))
        assert status == 0, errors
    world.step(6)
    assert gpuca.load("2.npz").checksum() == world.checksum()


def test_ranks_find_stability_together():
    world = gpuca.load("life", (40, 31))
    period = world.run_until_stable(5000)
    _, output, _ = ended(launch(2, "life --size 40x31 --steps 5000 --until-stable --json --mpi"))
    result = json.loads(output)
    assert (result["generation"], result["period"]) == (world.generation, period)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("life --boundary klein", 2, "klein edges are not supported on several ranks"),
        ("glider", 2, "infinite edges are not supported"),
        ("life --size 9x2", 2, "too few to share among 3 ranks"),
        ("life --colour", 2, "unrecognized"),
        ("life -o missing/a.png", 2, "missing/a.png: No such file or directory"),
        ("life --expect 0123456789abcdef", 1, "not 0123456789abcdef"),
    ],
)
def test_a_failure_is_told_once(line, status, message):
    got, _, errors = ended(launch(3, f"{line} --steps 5 --mpi"))
    assert got == status
    assert message in errors
    assert errors.count("gpuca:") == 1


def test_damage_that_only_the_last_rank_reads_ends_the_job():
    gpuca.load("life", (8192, 5001)).save("a.npz")
    content = bytearray(Path("a.npz").read_bytes())
    content[-5000] ^= 1
    Path("a.npz").write_bytes(content)
    status, _, errors = ended(launch(2, "a.npz --steps 1 --mpi"))
    assert status == 2
    assert errors.count("a.npz is cut off, altered") == errors.count("(on rank 1)") == 1


def test_an_exception_on_one_rank_of_a_program_ends_the_job():
    script = (
        "import gpuca; from mpi4py.MPI import COMM_WORLD as comm\n"
        "world = gpuca.load('life', comm=comm); 1 / comm.rank; world.step(99)"
    )
    status, _, errors = ended(start(2, "-c", script))
    assert status != 0
    assert "ZeroDivisionError" in errors


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_one_rank_ends_the_job_and_leaves_a_checkpoint(number):
    job = launch(2, ENDLESS)
    try:
        eventually(Path("state.npz").exists)
        ranks_of(job)[1].send_signal(number)
    finally:
        status, output, _ = ended(job)
    saved, world = gpuca.load("state.npz"), gpuca.load("life", boundary="torus")
    world.step(saved.generation)
    assert saved.checksum() == world.checksum()
    assert status != 0
    if number == signal.SIGTERM:
        assert status == 143
        assert output.count(f"generation {saved.generation}, interrupted") == 1


def test_a_run_resumes_on_other_ranks():
    line = "sand --steps 30000 --every 1000 --checkpoint-every 1000 --resume"
    line += " -o {0}.npz --stats {0}.csv"
    job = launch(2, line.format("a") + " --mpi")
    try:
        eventually(Path("a.npz").exists)
    finally:
        job.send_signal(signal.SIGINT)
        ended(job)
    assert gpuca.load("a.npz").generation < 30000
    assert ended(launch(1, line.format("a") + " --mpi"))[0] == 0
    assert main(["run", *line.format("b").split()]) == 0
    assert Path("a.csv").read_text() == Path("b.csv").read_text()
    assert gpuca.load("a.npz").checksum() == gpuca.load("b.npz").checksum()


def test_ranks_without_the_option_write_nothing():
    status, _, errors = ended(launch(2, "life --steps 1 -o a.png"))
    assert status == 2
    assert "add --mpi" in errors
    assert not list(Path().iterdir())


def test_ranks_that_run_alone_may_write_names_of_their_own(monkeypatch):
    monkeypatch.setenv("SLURM_PROCID", "4")
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "8")
    check_own_names(["soup-004.npz", "run-4/frame-%03d.png", "7/4.mp4"])
    for name in "a.mp4", "4/7.png", "soup-44.npz", "frame-%4d.png":
        with pytest.raises(ValueError, match="8 ranks would each write"):
            check_own_names([name])


def test_ranks_share_a_world_under_a_python_file():
    world = gpuca.load("noise", (70, 50), 5, rule=mould(), boundary="torus")
    line = "noise --size 70x50 --seed 5 --rule mould.py --boundary torus --steps 40 -o a.npz --mpi"
    status, _, errors = ended(launch(2, line))
    assert (status, errors) == (0, "")
    end = gpuca.reference.run(world.to_numpy(), world.dynamics, 40)
    assert gpuca.load("a.npz").checksum() == gpuca.reference.checksum(end)
