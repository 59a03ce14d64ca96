"""Every family on a device with tiny limits, beside a spy that holds each call to them."""

from dataclasses import replace

import moderngl
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca import reference
from gpuca.engines.planes import backlog
from gpuca.gl.limits import cut, cut_box
from gpuca.verification import cases, faults
from tests.support import assert_follows_reference, mixture, sandpit
from tests.worlds.test_batch import assert_each_runs_as_if_alone

TINY = {
    "texture": {"texture_side": 64},
    "groups": {"groups": 1},
    "gates": {"gates": 300_000},
    "all": {"texture_side": 64, "groups": 2, "gates": 1_000_000, "buffer_bytes": 64},
}
RULES = [
    "Life",
    "B017/S1",
    "B2-a3/S23-q",
    "345/2/4",
    "Bosco",
    "LifeHistory",
    "WireWorld",
    "Critters",
]


@pytest.fixture
def limit(device, monkeypatch):
    """Imposes limits."""

    def spy(kind, name, check):
        def checked(self, *arguments, **named):
            check(*arguments, **named)
            return original(self, *arguments, **named)

        original = getattr(kind, name)
        monkeypatch.setattr(kind, name, checked)

    def texture(size, *_, **__):
        assert max(size) <= device.limits.texture_side

    def buffer(reserve):
        assert reserve <= device.limits.buffer_bytes

    def run(groups):
        assert groups <= device.limits.groups

    def limit(**limits):
        monkeypatch.setattr(device, "limits", replace(device.limits, **limits))
        monkeypatch.setattr(device, "_scratch", {})
        monkeypatch.setattr(backlog, "QUEUE_SECONDS", 0)  # or its speed would earn larger parts
        spy(moderngl.Context, "texture", texture)
        spy(moderngl.Context, "buffer", buffer)
        spy(moderngl.ComputeShader, "run", run)
        spy(
            moderngl.ComputeShader,
            "run_indirect",
            lambda work: run(*np.frombuffer(work.read(4), "u4")),
        )

    return limit


@pytest.fixture(params=TINY)
def tiny(request, limit):
    limit(**TINY[request.param])


def assert_sound(world, calls=(1, 6)):
    assert_follows_reference(world, calls)
    assert not any(faults.summary_faults(world, world.to_numpy()))
    assert not (isinstance(world, gpuca.Sand) and cases.loose_fault(world))


@pytest.mark.parametrize("rule", RULES)
def test_each_family(device, tiny, path, rule):
    with device.tuned(depths=(2, 1), fragment_depth=2):
        assert_sound(gpuca.Life(mixture(rule, 300, 150), rule, path=path))


@pytest.mark.parametrize("boundary", ["torus", "klein", "infinite"])
def test_each_kind_of_grid(tiny, path, boundary):
    assert_sound(gpuca.load("life", (600, 31), boundary=boundary, density=0.3, path=path), (1, 20))


@pytest.mark.parametrize(("materials", "depths"), [("classic", (4, 1)), ("elements", (1,))])
def test_sand_with_sources_and_drains(device, tiny, path, materials, depths):
    flows = {"sources": [gpuca.Source(3, 80, 50, 70, 2.5)], "drains": [gpuca.Drain(96, 20, 99)]}
    with device.tuned(depths=depths):
        world = gpuca.Sand(sandpit(161, 97), materials=materials, path=path, **flows)
    assert_sound(world, (1, 18))


@pytest.mark.parametrize("rule", ["Life", "Bosco", "345/2/4", "sand"])
def test_batches(tiny, path, rule):
    def make(cells, seed):
        if rule == "sand":
            return gpuca.Sand(cells, seed, sources=[gpuca.Source(1, 30, spread=20)], path=path)
        return gpuca.Life(cells, rule, seed=seed, path=path)

    each = [sandpit(70, 20, i) if rule == "sand" else mixture(rule, 70, 20, i) for i in range(23)]
    alone = [make(cells, seed) for seed, cells in enumerate(each)]
    assert_each_runs_as_if_alone(make(np.array(each), 0), alone, (1, 6))


@pytest.mark.parametrize("limits", [*TINY.values(), {"groups": 2}, {"groups": 5}])
@pytest.mark.parametrize("make", [cases.soup, cases.scattered_sand])
def test_sleeping_tiles(device, limit, make, limits):
    limit(**limits)
    with device.tuned(sleep_cells=0, work_per_stage=0):
        world = make(1300, 330)
    world.fill(0, (0, 0, 900, 200))
    assert_follows_reference(world, (60, 9))


def test_a_long_run_of_a_small_world(tiny, device):
    with device.tuned(work_per_stage=0, resides=True):
        assert_follows_reference(gpuca.load("life", (97, 61)), [600])


def test_drawing_into_a_framebuffer_larger_than_a_texture(device, limit):
    world = gpuca.load("sand", (90, 50))
    with device.active():
        target = device.surface((180, 100), 4, "f1")
    limit(texture_side=64)
    world.draw(target.framebuffer)
    with device.active():
        pixels = np.frombuffer(target.framebuffer.read(), np.uint8).reshape(100, 180, 3)
        device.disposal.discard(target)
    assert_array_equal(pixels[::-1], reference.picture(world.to_numpy(), world.colours(), 180, 100))


def test_a_long_pass_is_cut_and_can_be_left_between_its_parts(path, limit):
    limit(gates=1_000_000)
    world = gpuca.load("life", (512, 256), rule="Bosco", path=path)
    before, looks = world.to_numpy(), []

    def watch():
        looks.append(world.generation)
        if len(looks) == 5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        world.step(1, watch)
    assert looks == [0] * 5
    assert_array_equal(world.to_numpy(), before)
    assert_follows_reference(world, [1])


def test_what_cannot_be_cut_is_refused(limit):
    limit(texture_side=64)
    for size, settings in ((8193, 1), {}), ((9, 99), {"boundary": "klein"}):
        with pytest.raises(gpuca.TooLargeError):
            gpuca.load("life", size, **settings)
    with pytest.raises(gpuca.TooLargeError, match="at most 64 a side"):
        gpuca.load("life", (99, 999), rule="R30,C0,M1,S9..99,B9..99,NM")


def test_more_groups_than_the_driver_takes():
    world = gpuca.load("life", (8192, 8192), rule="Bosco")
    world.step()
    assert world.population == 11_098_302


def test_cuts_cover_everything_once():
    for length, parts in np.ndindex(9, 12):
        pieces = cut(range(3, 3 + length), parts + 1)
        assert [item for piece in pieces for item in piece] == list(range(3, 3 + length))
        assert all(0 < len(piece) <= -(-length // (parts + 1)) for piece in pieces)
    for parts in range(1, 50):
        covered, boxes = np.zeros((9, 9), int), list(cut_box((2, 1, 7, 5), parts))
        for x, y, width, height in boxes:
            covered[y : y + height, x : x + width] += 1
        assert_array_equal(covered, np.pad(np.ones((5, 7)), ((1, 3), (2, 0))))
        assert len(boxes) >= min(parts, 35)
