"""The viewer's parts, on worlds that only HashLife can hold."""

from contextlib import contextmanager
from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

import gpuca
from gpuca import Region
from gpuca.engines.hashlife import compiling
from gpuca.engines.hashlife.engine import HashLife
from gpuca.quadtrees.tree import Quadtree
from gpuca.viewer.model import filing, following, playback
from gpuca.viewer.model.camera import ZOOMS, Camera
from gpuca.viewer.model.numerals import as_power, numeral, with_ending
from gpuca.viewer.model.pacing import MAX, Pacing, Speed
from tests.viewer.hands import drag, keys


def gun(generation=0):
    world = gpuca.load("gosper-gun", engine="hashlife")
    world.step(generation)
    return world


def cells_of(world):
    return world.generation, world.rule, world.tree().compact().digest


def finish(session):
    while session.playback.is_behind:
        session.playback.tick(0)


@pytest.fixture
def vast(session_of):
    """The gun, taken to 2^100 by keys, and fitted."""
    session = session_of(gpuca.load("gosper-gun"))
    keys(session, "9" + " +" * 100 + " J")
    finish(session)
    keys(session, "F")
    return session


def test_numbers_of_any_size_read_well():
    assert [numeral(n) for n in (10**15 - 1, 10**15, -(2**1100))] == [
        "999,999,999,999,999",
        "1.00e15",
        "-1.36e331",
    ]
    assert [with_ending(n) for n in (12345, 10**20 + 7)] == ["12,345", "1.00e20 …0007"]
    assert [as_power(n) for n in (4096, 2**16, 3 << 16)] == ["4,096", "2^16", "196,608"]


def test_max_leaps_further_while_frames_finish_and_minus_goes_on_from_there():
    pacing, generation = Pacing(MAX, leaps=True), 0
    pacing.steps_due(0)
    for frame in range(400):
        asked = pacing.steps_due(frame)
        assert asked <= max(2**16, generation // 8)
        generation += (taken := asked * (asked <= 2**40))
        pacing.leapt(asked, taken, generation)
    assert 2**40 <= pacing.stride <= 2**42
    stride = pacing.stride
    pacing.slower()
    assert pacing.speed == Speed(per_frame=stride)


def test_the_speed_doubles_and_a_vast_world_rewinds_exactly(vast):
    assert (str(vast.pacing.speed), str(vast.camera)) == ("2^100 steps a frame", "1:2^90")
    assert "generation 1.27e+30" in vast.title()
    assert cells_of(vast.world) == cells_of(gun(2**100))
    keys(vast, "B")
    assert cells_of(vast.world) == cells_of(gun(2**100 - 1))
    keys(vast, "Home")
    assert cells_of(vast.world) == cells_of(gun())
    vast.playback.seek(3**60)
    finish(vast)
    assert cells_of(vast.world) == cells_of(gun(3**60))


def test_zooming_in_reaches_the_gliders_and_the_brush_finds_its_cell(vast):
    drag_point = 420, 322
    with pytest.raises(ValueError, match="zoom in"):
        drag(vast, drag_point)
    while vast.camera.zoom < 4:
        vast.zoom(1, drag_point)
    assert vast.camera.visible.x > 2**90
    assert vast.world.to_numpy(vast.camera.visible).any()
    before, (x, y) = vast.world.population, vast.camera.cell_at((700, 20))
    drag(vast, (700, 20), (708, 20))
    assert vast.world[y, x - 1 : x + 4].tolist() == [0, 1, 1, 1, 0]

    vast.mouse.press((700, 60), "left")
    keys(vast, "F")  # which takes the view from under the brush
    vast.mouse.move((10, 10))
    assert vast.world.population == before + 4
    keys(vast, "Ctrl+Z Ctrl+Z")
    assert cells_of(vast.world) == cells_of(gun(2**100))


def test_selections_rules_and_files(vast, tmp_path):
    keys(vast, "Ctrl+A Ctrl+C")
    assert "3.17e29 x 3.17e29 cells are too many" in vast.notice.text
    keys(vast, "V")
    drag(vast, (400, 0), (799, 599))
    left = vast.tools.selection.x
    keys(vast, "Delete")
    assert left - 20 < vast.world.extent.right <= left
    cut = cells_of(vast.world)

    vast.set_rule("B36/S23")
    assert cells_of(vast.world) == (2**100, "B36/S23", cut[2])
    with pytest.raises(gpuca.TooLargeError):
        vast.set_rule("Bosco")
    keys(vast, "Ctrl+Z F12 Ctrl+S")
    assert np.array(Image.open(next(tmp_path.glob("*.png")))).any()
    assert vast.chooser.name == "test.mc"
    with pytest.raises(gpuca.TooLargeError):
        filing.save(vast, tmp_path / "a.rle")
    vast.document.keep_unsaved()
    assert cells_of(gpuca.load(vast.kept[0])) == cut
    assert not vast.document.save(tmp_path / "a.mc")
    assert cells_of(gpuca.load("a.mc")) == cut


def test_frames_go_on_while_hashlife_is_not_ready(session_of, monkeypatch):
    def compile_for_ever(_, watch):
        while True:
            watch()

    session = session_of(gun())
    monkeypatch.setattr(playback, "PATIENCE", 0)
    with monkeypatch.context() as patch:
        patch.setattr(HashLife, "prepare", compile_for_ever)
        patch.setattr(compiling, "seconds_to_load", lambda: compiling.COMPILING)
        keys(session, "N Esc N N")
        assert (session.playback.tick(0), session.closing) == (0, False)
        assert session.playback.waiting_for.startswith("Compiling HashLife")
    finish(session)
    assert (cells_of(session.world), session.playback.waiting_for) == (cells_of(gun(2)), "")


def test_single_steps_leave_a_large_repetitive_world_in_its_tree(session_of):
    """A field of blocks, 16384 a side. Moving it to the GPU would hold the window for seconds."""
    leaves = np.zeros((2, 16, 16), np.uint8)
    leaves[1, :2, :2] = 1
    tree = Quadtree(leaves, (np.array([0, 1], np.int32).repeat(4).reshape(2, 2, 2),) * 10)
    session = session_of(gpuca.Life.from_tree(tree, gpuca.load("block").dynamics, 0))
    keys(session, "N")
    finish(session)
    assert (session.world.generation, session.world.engine) == (1, "hashlife")


def test_playing_stops_at_the_last_generation(session_of):
    block = gpuca.load("block")
    session = session_of(block.from_tree(block.tree(), block.dynamics, 2**512 - 5))
    keys(session, "9 + + + Space")
    with pytest.raises(ValueError, match=r"2\^512 is as far"):
        for now in range(100):
            session.playback.tick(now)
    assert (session.world.generation, session.pacing.running) == (2**512, False)


def test_the_camera_loses_no_cell_and_stays_on_the_plane():
    camera, far, world = Camera(Region(0, 0, 800, 600)), 2**200 + 1, gpuca.load("glider")
    camera.fit(Region(far, -far, 2, 2), 4, is_plane=True)
    camera.zoom_by(-400)
    camera.zoom_by(400)
    camera.pan(-4, 8)
    assert (camera.zoom, camera.cell_at((400, 300))) == (Fraction(4), (far + 2, -far - 1))
    camera.zoom_by(-1000)
    camera.pan(10**6, -(10**6))
    assert camera.zoom == ZOOMS[0]
    assert world.region(camera.visible) == camera.visible
    following.fit(camera, gpuca.Life([[1]]))
    camera.zoom_by(-1000)
    assert camera.zoom >= 1


@pytest.mark.parametrize(
    ("options", "engine"),
    [
        ("", "auto"),
        ("--path fragment", "gpu"),
        ("--engine gpu", "gpu"),
        ("--engine hashlife --path fragment", "hashlife"),
    ],
)
def test_the_choice_of_engine_lasts(command, device, session_of, monkeypatch, options, engine):
    sessions = []

    @contextmanager
    def opened(make_world, *_):
        sessions.append(session_of(make_world(device)))
        yield Mock()

    monkeypatch.setattr("gpuca.viewer.window.opened", opened)
    assert command(f"view glider {options}")[0] == 0
    (session,) = sessions
    keys(session, "Ctrl+A Ctrl+C")
    for change in (
        session.open_clipboard,
        lambda: session.open("acorn"),
        lambda: session.set_rule("B2/S"),
    ):
        change()
        assert session.world.seat.engine == engine
