"""Every profile's kernels, imposed on this driver, follow the reference."""

import pytest

import gpuca
from gpuca.gl.profiles.choosing import PROFILES, profile_for
from gpuca.gl.profiles.hardware import PLAIN
from gpuca.verification.cases import scattered_elements
from tests.engines.planes.test_sleep import HEIGHT, WIDTH, assert_alike_through_edits
from tests.support import assert_follows_reference, mixture, python, sandpit, soup
from tests.worlds.test_batch import assert_each_runs_as_if_alone

HARDWARE = [profile for profile in PROFILES.values() if profile.holds_large]
FLOWS = {"sources": [gpuca.Source(1, 9, 50, 70, 2.5)], "drains": [gpuca.Drain(1, 0, 1)]}


def files(shaders_run):
    return {shader["file"] for shader in shaders_run if shader["file"].startswith("pass_")}


@pytest.mark.parametrize("profile", [*HARDWARE, PLAIN], ids=lambda profile: profile.name)
def test_the_kernels_for_large_worlds(impose, profile):
    with impose(profile, held_lanes=1):
        for boundary, size in ("dead", (700, 1700)), ("torus", (640, 801)):
            assert_follows_reference(gpuca.Life(soup(*size), "Life", boundary), [1, 19])
        assert_follows_reference(gpuca.Sand(sandpit(450, 600)), [1, 19])
        assert_follows_reference(scattered_elements(99, 70), [1, 4])


@pytest.mark.parametrize(("profile", "rival"), [(p, r) for p in HARDWARE for r in p.rivals])
def test_each_rival(impose, profile, rival):
    with impose(profile, held_lanes=1, **rival):
        assert_follows_reference(gpuca.Life(soup(600, 300)), [21])


@pytest.mark.parametrize(
    "rule", ["B36/S23", "B03/S23", "B2-a3/S23", "345/2/4", "2/2/256", "LifeHistory", "Critters"]
)
def test_held_strips_of_each_family(impose, shaders_run, rule):
    with impose(PROFILES["nvidia"], band_rows=200):
        for boundary, size in ("dead", (531, 331)), ("torus", (134, 50)), ("infinite", (60, 50)):
            assert_follows_reference(gpuca.Life(mixture(rule, *size), rule, boundary), [1, 20, 3])
    assert files(shaders_run) == {"pass_held.comp"}


def test_held_strips_with_sources_in_a_batch_and_in_a_frame(impose, shaders_run):
    with impose(PROFILES["nvidia"]):
        assert_follows_reference(gpuca.Sand(sandpit(200, 260), **FLOWS), [1, 20, 3])
        assert_follows_reference(gpuca.Life(soup(70, 60), boundary="klein"))
        each = soup(64, 23 * 40).reshape(23, 40, 64)
        for make in gpuca.Sand, lambda cells, seed: gpuca.Life(cells, "Life", "torus", seed=seed):
            cells = each * 14 if make is gpuca.Sand else each
            alone = [make(one, seed) for seed, one in enumerate(cells)]
            assert_each_runs_as_if_alone(make(cells, 0), alone, (1, 21))
    assert files(shaders_run) == {"pass_held.comp"}


@pytest.mark.parametrize("kind", ["Life", "Critters", "sand"])
def test_held_tiles_sleep_unseen(impose, shaders_run, kind):
    def make(sleep_cells):
        with impose(PROFILES["nvidia"], sleep_cells=sleep_cells):
            blank = gpuca.Blank(WIDTH, HEIGHT)
            return gpuca.Sand(blank) if kind == "sand" else gpuca.Life(blank, kind, "torus")

    assert_alike_through_edits(make(0), make(1 << 60), sandpit if kind == "sand" else soup, 0, 25)
    assert "sleep_survey.comp" in {shader["file"] for shader in shaders_run}


@pytest.mark.parametrize(
    ("name", "rule", "boundary", "size"),
    [
        *((name, "Life", *world) for name in ("software", "nvidia") for world in [
            ("torus", (320, 200)), ("dead", (320, 200)), ("torus", (64, 2)), ("torus", (100, 35)),
        ]),
        ("software", "Life", "torus", (96, 33)), ("nvidia", "Life", "torus", (5, 3)),
        ("nvidia", "Life", "dead", (1, 1)), ("software", "Life", "dead", (900, 12)),
        ("nvidia", "Life", "torus", (900, 15)), ("software", "B03/S23", "dead", (63, 28)),
        ("software", "Critters", "torus", (64, 18)), ("nvidia", "Critters", "dead", (33, 29)),
        ("software", "345/2/4", "torus", (64, 21)), ("nvidia", "B2-a3/S23", "dead", (64, 27)),
    ],
    ids=str,
)  # fmt: skip
def test_resident_worlds(impose, shaders_run, name, rule, boundary, size):
    with impose(PROFILES[name], depths=(1,)):
        world = gpuca.Life(mixture(rule, *size), rule, boundary)
    assert_follows_reference(world, [33, 1, 301])
    assert "pass_resident.comp" in files(shaders_run)


@pytest.mark.parametrize(("name", "size"), [("software", (64, 12)), ("nvidia", (70, 29))], ids=str)
def test_resident_sand_runs_past_the_steps_that_were_prepared(impose, shaders_run, name, size):
    with impose(PROFILES[name], depths=(1,)):
        world = gpuca.Sand(sandpit(*size), 3, **FLOWS)
    assert_follows_reference(world, [33, 1100])
    assert "pass_resident.comp" in files(shaders_run)


def test_the_tallest_resident_world_lasts_the_longest_dispatch(impose, shaders_run):
    with impose(PROFILES["software"], depths=(1,)):
        world = gpuca.Life(soup(31, 508))
    assert_follows_reference(world, [4200])
    assert 32 in {shader.get("PAIRS") for shader in shaders_run}


@pytest.mark.no_device
@pytest.mark.parametrize(
    ("renderer", "name"),
    [
        ("NVIDIA H100 80GB HBM3/PCIe/SSE2", "nvidia"),
        ("Tesla T4/PCIe/SSE2", "nvidia"),
        ("AMD Radeon RX 6800 XT (radeonsi, navi21, LLVM 15.0.6)", "amd"),
        ("Mesa Intel(R) Xe Graphics (TGL GT2)", "intel"),
        ("llvmpipe (LLVM 15.0.6, 256 bits)", "software"),
        ("zink Vulkan 1.3(llvmpipe (LLVM 15.0.6, 256 bits))", "software"),
        ("Apple M2", "careful"),
        ("NV167", "careful"),
    ],
)
def test_the_renderer_chooses_the_profile(renderer, name):
    assert profile_for(renderer).name == name


def test_the_environment_imposes_a_profile():
    info = "import sys; from gpuca.cli import main; sys.exit(main(['info']))"
    assert "profile: amd\n" in python(info, GPUCA_PROFILE=" AMD").stdout
    refused = python(info, GPUCA_PROFILE="nvida")
    assert refused.returncode == 2 and "GPUCA_PROFILE" in refused.stderr
