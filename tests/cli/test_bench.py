import json
from pathlib import Path

import pytest
from PIL import Image

from gpuca.bench import features, workloads

QUICK = "bench sand-320x200 --repeats 2"


def test_json_records_the_device_and_every_sample(command, device):
    status, output, _ = command(f"{QUICK} --json --plot a.png")
    report = json.loads(output)
    assert (status, report["renderer"], report["driver"]) == (0, device.renderer, device.driver)
    (row,) = report["results"]
    assert (row["name"], len(row["seconds"])) == ("sand-320x200", 2)
    assert row["best"] == 320 * 200 * row["steps"] / min(row["seconds"])
    with Image.open("a.png") as image:
        assert len(image.getcolors(1 << 24)) > 10


def test_it_says_which_engine_it_ran(command, monkeypatch):
    assert "path, gpu engine" in command(QUICK)[1]
    monkeypatch.delattr("gpuca.engines.planes.unbounded.UnboundedPlanes.advance")
    monkeypatch.delattr("gpuca.engines.planes.bounded.BoundedPlanes.advance")
    status, output, _ = command("bench unbounded-256x256 --engine hashlife --repeats 1 --json")
    assert (status, json.loads(output)["engine"]) == (0, "hashlife")
    assert "no workload matches" in command(f"{QUICK} --engine hashlife")[2]


@pytest.mark.parametrize(("rate", "status"), [(1, 0), (1e30, 1)])
def test_compare_fails_on_a_regression(command, rate, status):
    report = json.loads(command(f"{QUICK} --json")[1])
    report["results"][0].update(best=1e30, worst=rate)
    Path("old.json").write_text(json.dumps(report), encoding="utf-16")
    got, output, _ = command(f"{QUICK} --compare old.json")
    assert (got, "REGRESSION" in output) == (status, bool(status))


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"results": [{"name": "x"}]}'])
def test_compare_refuses_other_files(command, text):
    Path("old.json").write_text(text)
    status, _, errors = command(f"{QUICK} --compare old.json")
    assert status == 2
    assert "old.json is not from" in errors


def test_a_wrong_result_fails(command, monkeypatch):
    monkeypatch.setitem(workloads.answers(), "sand-320x200", "0" * 16)
    status, output, errors = command(QUICK)
    assert (status, output) == (1, "")
    assert "wrong result" in errors


def test_the_feature_workloads_run(command, monkeypatch):
    less = {"LARGE": (1100, 1100), "HUGE": (2048, 2048), "GIF_FRAMES": 11, "RULES": 5}
    for name, value in less.items():
        monkeypatch.setattr(features, name, value)
    status, output, _ = command(
        "bench single-steps gif population checksum save load rle upload read-back picture "
        "rule-sweep history --repeats 1"
    )
    assert (status, len(output.splitlines())) == (0, 16)


def test_workloads_are_chosen_by_start_or_glob(command):
    assert command("bench --list 'torus-40*' gif")[1].split() == [
        "torus-4001x3999",
        "torus-4096x4096",
        "gif-320x200",
    ]
    assert command("bench nothing")[0] == 2
