import io
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gpuca
from gpuca import Region, reference
from gpuca.base.geometry import View, fitted
from gpuca.engines.hashlife import drawing
from gpuca.quadtrees import pictures
from gpuca.quadtrees.tree import Quadtree
from gpuca.reference.picture import coarse_picture
from tests.support import mixture

RULES = pytest.mark.parametrize("rule", ["B3/S23", "23/3/40"])


def world_of(cells, rule, x=0, y=0, engine="hashlife"):
    world = gpuca.Life([[0]], rule, "infinite", engine=engine)
    world.write(cells, x, y)
    return world


def drawn(world, view):
    """By `draw`, inside a larger framebuffer."""
    with world.device.active():
        target = world.device.scratch(
            "test", (view.width + 5, view.height + 3), 4, "f1"
        ).framebuffer
        world.draw(target, (2, 1, view.width, view.height), region=view.region, palette="dusk")
        rgb = np.frombuffer(target.read((2, 1, view.width, view.height)), np.uint8)
    return rgb.reshape(view.height, view.width, 3)[::-1]


@RULES
@pytest.mark.parametrize("uploads", [True, False])
def test_both_engines_render_the_same_pixels(monkeypatch, rule, uploads):
    if not uploads:
        monkeypatch.setattr(drawing, "CLOSE_SHRINK", 0)
        monkeypatch.setattr(drawing, "FEW_CELLS", 9000)
        monkeypatch.setattr(pictures, "PART_SIDE", 37)
        monkeypatch.setattr(pictures, "LEAVES_AT_ONCE", 50)
    random, cells = np.random.default_rng(1), mixture(rule, 500, 400)
    cells[100:300, 50:300] = 0
    far = 2**100 + 5, -(2**70)
    tree, planes = (world_of(cells, rule, *far, engine) for engine in ("hashlife", "gpu"))
    for _ in range(14):
        width, height = (2 ** random.uniform(5, 12, 2)).astype(int).tolist()
        x, y = random.integers((-width // 2, -height // 2), (400, 300)).tolist()
        look = {"fit": [int(2 ** random.uniform(0, 8))] * 2, "palette": "dusk", "grid": True}
        region = Region(x, y, width, height).moved(*far)
        assert_array_equal(tree.render(region=region, **look), planes.render(region=region, **look))
    for look in {"scale": 5, "grid": True}, {"scale": 4, "palette": "classic"}:
        region = Region(-3, 90, 70, 30).moved(*far)
        assert_array_equal(tree.render(region=region, **look), planes.render(region=region, **look))


def test_the_largest_exact_pixels_hold_their_sums():
    """A square of 16384 live cells a side, in white."""
    full = np.array([0, 1], np.int32).repeat(4).reshape(2, 2, 2)
    tree = Quadtree(np.array([0, 1], np.uint8).repeat(256).reshape(2, 16, 16), (full,) * 10)
    world = gpuca.Life.from_tree(tree, gpuca.load("glider").dynamics, 0)
    rgb = world.render(fit=(5, 5), region=(*tree.square.moved(-2048, -2048)[:2], 20480, 20480))
    halves = np.pad(np.ones((8, 8), np.uint8), 1)
    assert_array_equal(rgb, reference.picture(halves, world.colours(), 5, 5))


@RULES
@pytest.mark.parametrize("shrink", [5, 9, 16, 47, 4097, 3 << 30, 2**64 + 1])
def test_blocks_follow_the_reference(monkeypatch, rule, shrink):
    """`draw` goes by them from a few cells a pixel, and `render` past 4096."""
    monkeypatch.setattr(drawing, "FEW_CELLS", 0)
    random, live = np.random.default_rng(shrink), {}
    region = Region(-7 * shrink - 3, 2 * shrink + 2, 19 * shrink + 3, 11 * shrink)
    world, corners = world_of([[0]], rule), [region[:2], (region.right - 6, region.bottom - 6)]
    spots = random.integers(-9, 110, (9, 2)).tolist()
    spots = [
        (region.x + region.width * x // 99, region.y + region.height * y // 99) for x, y in spots
    ]
    for left, top in corners + spots:
        cells = random.integers(0, len(world.states), (6, 6), np.uint8)
        world.write(cells, left, top)
        live |= {(left + x, top + y): state for (y, x), state in np.ndenumerate(cells)}
    live, colours = {cell: state for cell, state in live.items() if state}, world.colours("dusk")
    for view in View(region, 19, 11), View(region, 19, 30), View(region, 13, 2):
        assert_array_equal(drawn(world, view), coarse_picture(live, colours, view))
    if shrink > 4096:
        wanted = coarse_picture(live, colours, View(region, *fitted(region, 19, 19)))
        assert_array_equal(world.render(fit=(19, 19), region=region, palette="dusk"), wanted)


def test_a_coarse_picture_of_counts_past_64_bits():
    full = np.array([[0, 0, 0, 0], [1, 1, 1, 1]], np.int32).reshape(2, 2, 2)
    leaves = np.zeros((2, 16, 16), np.uint8)
    leaves[1, :4] = 1
    world = gpuca.Life.from_tree(Quadtree(leaves, (full,) * 200), gpuca.load("glider").dynamics, 0)
    quarter = reference.picture(leaves[1], world.colours(), 1, 1)
    assert_array_equal(world.render(fit=(3, 3)), quarter.repeat(3, 0).repeat(3, 1))


def test_a_world_on_the_gpu_is_drawn_from_as_far_out():
    tree, planes = (gpuca.load("gosper-gun", engine=engine) for engine in ("hashlife", "gpu"))
    view = View(Region(-(2**90), -(2**90), 2**92, 2**92), 8, 8)
    rgb = planes.render(fit=(8, 8), region=view.region, palette="dusk")
    assert len(np.unique(rgb.reshape(-1, 3), axis=0)) == 2
    assert_array_equal(rgb, tree.render(fit=(8, 8), region=view.region, palette="dusk"))
    assert_array_equal(rgb, drawn(planes, view))
    with pytest.raises(gpuca.TooLargeError, match="at most 4096 cells"):
        gpuca.Life(np.zeros((1, 9000), bool), "B3/S23").render(fit=(2, 2))


def test_a_close_view_is_drawn_as_it_is_rendered():
    world = world_of(mixture("B3/S23", 90, 60), "B3/S23", -(2**80), 7)
    for size in (180, 120), (30, 20):
        wanted = world.render(fit=size, palette="dusk")
        assert_array_equal(drawn(world, View(world.extent, *size)), wanted)


def test_a_vast_world_is_fitted_unless_a_size_is_asked_for():
    world = gpuca.load("gosper-gun")
    world.step(2**100)
    world.save("whole.png")
    whole = np.array(Image.open("whole.png"))
    assert whole.shape == (1024, 1024, 3)
    assert whole[..., 0].diagonal().all()
    assert Image.open(io.BytesIO(world._repr_png_())).size == (640, 640)
    with pytest.raises(gpuca.TooLargeError, match=r"6\.34e\+29x6\.34e\+29 .* a fit"):
        world.render(2)

    end = world.extent.right - 40, world.extent.bottom - 40, 50, 50
    world.save("end.png", 3, region=end)
    opened = gpuca.load("end.png")
    assert opened.generation == 2**100
    assert_array_equal(opened.to_numpy(end), world.to_numpy(end))


def test_a_recording_frames_the_whole_of_a_vast_run():
    world = gpuca.load("gosper-gun")
    with pytest.raises(gpuca.TooLargeError, match=r"a frame every 1\.27e"):
        world.record("a.gif", 2**100)
    world.record("a.gif", 2**100, 2**98)
    movie, lengths = Image.open(io.BytesIO(Path("a.gif").read_bytes())), []
    for frame in range(movie.n_frames):
        movie.seek(frame)
        lengths.append(np.array(movie.convert("L")).any(axis=0).sum())
    assert movie.size == (1024, 1024)
    assert lengths == pytest.approx([1, 256, 512, 768, 1024], abs=2)
