import re
import subprocess
from dataclasses import replace

import pytest

from gpuca.gl import assembly
from gpuca.gl.profiles.choosing import default_profile
from gpuca.rules.families import FAMILIES
from gpuca.verification import faults
from gpuca.verification.cases import CASES, hashlife_cases


def shortened(case):
    """Only Life and sand keep both paths and the longest kernels, which are slow to compile."""
    if case.name in ("life", "sand"):
        return case
    if any(case.name in family.samples[1:] for family in FAMILIES):
        return replace(case, tuning={"fragment_depth": 1}, paths=("fragment",), calls=(1, 16))
    tuning = {**case.tuning, "pairs": 1, "depths": (2, 1), "fragment_depth": 2}
    return replace(case, tuning=tuning, paths=(case.paths[CASES.index(case) % len(case.paths)],))


def test_this_driver_agrees_on_both_paths_with_shaders_in_standard_glsl(
    command, device, shaders_run, monkeypatch
):
    cases = [*map(shortened, CASES)]
    monkeypatch.setattr(faults, "CASES", cases)
    with device.tuned(**vars(default_profile(device.renderer))):
        status, output, _ = command("verify")
    assert status == 0
    assert len(re.findall(r" ok$", output, re.MULTILINE)) == 4 + sum(len(c.paths) for c in cases)
    # Mesa takes some things that other drivers reject, and Khronos's compiler does not.
    for defines in shaders_run:
        text, _ = assembly.assemble(name := defines.pop("file"), defines | {"WORD_RUNS": 1})
        check = ["glslangValidator", "--stdin", "-S", name.split(".")[1]]
        done = subprocess.run(check, input=text, text=True, capture_output=True)
        assert done.returncode == 0, (name, done.stdout)


@pytest.mark.parametrize(
    ("file", "right", "wrong", "message"),
    [
        (
            "rule_moore.glsl",
            "    stage.newer_cells = fed.lower;",
            "    stage.newer_cells = fed.lower;\n"
            "    if (y == 7 && column == 1) pair.lower.plane[0].word[0] ^= 4u;\n"
            "    if (y == 8 && column == 1) pair.upper.plane[0].word[0] ^= 4u;",
            r"life +FAILED at generation 1: cell \(x=130, y=7\)",
        ),
        (
            "sand_stage.glsl",
            "ROW_OF_COLUMNS : y) >> 31",
            "ROW_OF_COLUMNS : y - parity) >> 31",
            r"sand +FAILED at generation 2: cell",
        ),
        (
            "draw_cells.frag",
            "0), 0).rgb",
            "0), 0).bgr",
            r"FAILED.*pixel \(x=",
        ),
        ("measure_checksum.glsl", "RUN_SLOTS * run", "4 * run", "FAILED.*the checksum is"),
    ],
)
def test_a_faulty_shader_is_caught(command, cold_device, monkeypatch, file, right, wrong, message):
    read = assembly.read_shader
    assert right in read(file)
    faulty = {file: read(file).replace(right, wrong)}
    monkeypatch.setattr(assembly, "read_shader", lambda name: faulty.get(name) or read(name))
    monkeypatch.setattr(faults, "CASES", [c for c in CASES if c.name in ("life", "sand")])
    status, output, _ = command("verify --path fragment")
    assert status == 1
    assert re.search(message, output), output


def test_hashlife_is_checked_too(command, monkeypatch):
    cases = [*hashlife_cases()][:2]
    monkeypatch.setattr(faults, "hashlife_cases", lambda: cases)
    status, output, _ = command("verify --engine hashlife")
    assert (status, "hashlife engine" in output, "2 of 2 checks" in output) == (0, True, True)
    monkeypatch.setattr("gpuca.engines.hashlife.compiling._steppers", {})
    monkeypatch.setattr("gpuca.engines.hashlife.leaves.Plane.moved", lambda plane, *_: plane)
    status, output, _ = command("verify --engine hashlife")
    assert (status, "FAILED at generation 1" in output) == (1, True)
