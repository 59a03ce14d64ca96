import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gpuca
from gpuca.viewer import shortcuts
from gpuca.viewer.model import filing, recovery
from gpuca.viewer.model.chooser import Chooser
from gpuca.viewer.model.following import follow
from gpuca.viewer.model.meters import Meters
from gpuca.viewer.model.tools import swatches_of
from tests.rules.tabled.tables import DRIFT
from tests.support import CHECKOUT, mould, python
from tests.viewer.hands import drag, keys

pytestmark = pytest.mark.quick


@pytest.fixture
def session(session_of):
    return session_of(gpuca.load("life", (64, 40)))


def choose(session, key, name):
    keys(session, key)
    session.chooser.name = name
    with session.reporting():
        filing.answer(session, Chooser.submit)


def test_a_scene_opens_running_and_a_pattern_paused(session):
    Path("mine.rle").write_text("x = 3, y = 1\n3o!")
    session.open("sand")
    assert session.pacing.running
    choose(session, "Ctrl+O", "mine.rle")
    assert (session.pacing.running, session.world.population, session.chooser) == (False, 3, None)
    session.clipboard.write("#N pair\nx = 2, y = 1, rule = Seeds\n2o!")
    keys(session, "Ctrl+Shift+O")
    assert (session.document.name, session.world.rule) == ("pair", "B2/S")


@pytest.mark.parametrize("name", ["missing.rle", "bad.rle", "bad.npz", "bad.png", "bad.toml"])
def test_a_bad_file_shows_a_message_and_leaves_the_world(session, name):
    if name.startswith("bad"):
        Path(name).write_text("x = 3, y = 1\n3o?!")
    world, checksum = session.world, session.world.checksum()
    choose(session, "Ctrl+O", name)
    assert name in session.chooser.error
    assert session.world is world and world.checksum() == checksum


@pytest.mark.parametrize("source", ["life", "acorn"])
def test_a_new_rule_keeps_the_cells_and_a_bad_one_changes_nothing(session_of, source):
    session = session_of(gpuca.load(source))
    keys(session, "N")
    cells, extent = session.world.to_numpy(), session.world.extent
    session.set_rule("Star Wars")
    assert (session.world.generation, session.world.extent) == (1, extent)
    assert_array_equal(session.world.to_numpy(), cells)
    keys(session, "N")
    checksum = session.world.checksum()
    for rule, message in ("B9", "not supported"), ("Life", "state 2"), ("345/2/4:T2,2", "not fit"):
        with pytest.raises(ValueError, match=message):
            session.set_rule(rule)
        assert (session.world.rule, session.world.checksum()) == ("345/2/4", checksum)
    keys(session, "B")
    session.set_rule("HighLife")
    assert_array_equal(session.world.to_numpy(), cells)


def test_saving_asks_before_it_replaces(session):
    Path("mine.rle").write_text("precious")
    choose(session, "Ctrl+S", "mine")
    assert session.chooser.existing.name == "mine.rle"
    keys(session, "Esc")
    assert Path("mine.rle").read_text() == "precious"
    filing.answer(session, Chooser.submit)
    filing.answer(session, Chooser.replace)
    assert gpuca.load("mine.rle").checksum() == session.world.checksum() and not session.chooser


def test_screenshots_take_new_names_and_show_the_view(session):
    keys(session, "T I F12 F12")
    wanted = session.world.render(2, region=(16, 10, 32, 20), palette="paper")
    for name in "test-0.png", "test-0-2.png":
        assert_array_equal(np.asarray(Image.open(name)), wanted)


def test_a_recording_has_a_frame_for_each_step_and_is_finished_on_closing(session):
    choose(session, "Ctrl+R", "film")
    keys(session, "N N N Esc")
    session.close()
    with Image.open("film.gif") as film:
        film.seek(3)
        assert film.n_frames == 4
        assert_array_equal(np.asarray(film.convert("RGB")), session.world.render())


@pytest.mark.parametrize(
    "leave", [lambda s: keys(s, "Esc"), lambda s: s.open("sand"), lambda s: s.close()]
)
def test_unsaved_work_is_kept_as_drawn_and_as_left(session, leave):
    drag(session, (5, 5), (40, 30))
    drawn = session.world.checksum()
    keys(session, "N N")
    left = session.world.checksum()
    leave(session)
    kept = {
        recovery.described(path)[0]: gpuca.load(path).checksum() for path in recovery.recovered()
    }
    assert kept == {"test, as drawn": drawn, "test, as left": left}


def test_nothing_is_kept_of_work_that_was_saved_or_only_watched(session, recovery_folder):
    keys(session, "N R N")
    session.open("square")
    drag(session, (5, 5), (40, 30))
    choose(session, "Ctrl+S", "work.npz")
    keys(session, "Esc")
    assert session.closing and not recovery_folder.exists()


def test_work_that_cannot_be_kept_is_not_dropped_without_a_word(session, recovery_folder):
    recovery_folder.write_text("a file in the folder's way")
    drag(session, (5, 5), (40, 30))
    world = session.world
    with pytest.raises(OSError, match="cannot be kept"):
        session.open("sand")
    keys(session, "Esc")
    assert session.world is world and not session.closing and "quit again" in session.notice.text
    keys(session, "Esc")
    assert session.closing


def test_only_the_viewers_own_files_are_pruned_and_only_when_many_and_old(session, recovery_folder):
    paths = [recovery.keep(session.world, "a/b c.rle", "drawn") for _ in range(recovery.KEPT + 3)]
    (mine := recovery_folder / "20200101-000000-mine.npz").touch()
    for path in mine, *paths[:2]:
        os.utime(path, (0, 0))
    session.open(paths[1])
    newest = recovery.keep(session.world, "test", "drawn")
    assert set(recovery_folder.iterdir()) == {mine, *paths[1:], newest}


def test_the_view_follows_a_pattern_until_the_user_moves_it(session_of):
    session = session_of(gpuca.load("glider"))
    for line, in_view in ("F", True), ("Left", False):
        keys(session, line)
        session.timeline.advance(1000)
        follow(session.camera, session.world, session.camera.canvas)
        assert bool(session.camera.visible.overlap(session.world.extent)) == in_view


def test_ticks_run_the_world_and_carry_out_a_rewind(session):
    keys(session, "9 Space")
    assert [session.playback.tick(now) for now in range(4)] == [0, 1, 1, 1]
    session.playback.seek(1)
    while not session.timeline.settled:
        session.playback.tick(5)
    assert (session.world.generation, session.pacing.running) == (1, False)


def test_meters_give_rates_and_a_plot_that_rewinds(session):
    meters = Meters()
    for frame in range(100):
        meters.frame(frame / 32, 1 if frame < 50 else 4)
    assert meters.rates == (32, 128)
    for key in "N", "N", "N", "B", "B":
        keys(session, key)
        meters.count(session.world, session.document.revision, hurried=False)
    assert list(meters.plot) == [(1, session.world.population)]


def test_no_key_is_bound_twice_and_the_manual_has_them_all():
    rows = [row for rows in shortcuts.SECTIONS.values() for row in rows]
    assert sum(len(row.keys.split()) for row in rows) == len(shortcuts.BY_KEY)
    manual = (CHECKOUT / "docs/viewer.md").read_text()
    assert [row.shown for row in rows if f"| `{row.shown}` | {row.meaning} |" not in manual] == []


@pytest.mark.parametrize("source", ["life", "sand", "glider"])
def test_any_key_at_any_time_works_or_says_why(session_of, source):
    session, random = session_of(gpuca.load(source)), np.random.default_rng(0)
    for key in random.choice(sorted(shortcuts.BY_KEY.keys() - {"F12"}), 400):
        keys(session, key)
        with session.reporting():
            drag(session, *random.integers(0, 200, (2, 2)).tolist())
        follow(session.camera, session.world, session.camera.canvas)
    checksum, generation = session.world.checksum(), session.world.generation
    session.playback.seek(0)
    session.timeline.settle()
    session.playback.seek(generation)
    session.timeline.settle()
    assert session.world.checksum() == checksum


def test_all_but_the_window_works_without_the_viewer_extra():
    script = """
        import contextlib, importlib, pkgutil, sys
        sys.modules.update(glfw=None, slimgui=None)
        import gpuca, gpuca.cli
        for module in pkgutil.walk_packages(gpuca.__path__, "gpuca."):
            if not module.name.startswith(("gpuca.viewer.", "gpuca.__main__")):
                with contextlib.suppress(gpuca.MissingExtraError):
                    importlib.import_module(module.name)
        for line in "run life --steps 1 -o a.png", "list", "info":
            assert gpuca.cli.main(line.split()) == 0
        gpuca.cli.main(["view", "--help"])
    """
    done = python(script)
    assert (done.returncode, done.stderr) == (0, "") and "pause or go on" in done.stdout


@pytest.mark.parametrize("missing", ["glfw", "slimgui"])
def test_without_the_viewer_extra_each_way_to_a_window_says_what_to_install(missing):
    script = f"""
        import sys
        sys.modules["{missing}"] = None
        import gpuca, gpuca.cli
        print(gpuca.cli.main([]), gpuca.cli.main(["view", "sand"]))
        try:
            gpuca.load("glider").show()
        except gpuca.MissingExtraError as error:
            print(error, file=sys.stderr)
    """
    done = python(script)
    assert done.stdout == "2 2\n"
    assert ['pip install ".[viewer]"' in line for line in done.stderr.splitlines()] == [True] * 3


def test_an_own_rule_is_typed_painted_copied_and_saved(session):
    mould()
    session.set_rule("mould.py,spores=0.25")
    assert [swatch.name for swatch in swatches_of(session.world)] == ["young", "old"]
    keys(session, "C")
    session.tools.dip(2)
    drag(session, (3, 4), (6, 4))
    assert session.world.counts() == {0: 64 * 40 - 4, 1: 0, 2: 4}
    session.clipboard.copy(session.world, gpuca.Region(3, 4, 4, 1))
    assert_array_equal(session.clipboard.paste(session.world), [[2] * 4])
    choose(session, "Ctrl+S", "mine.png")
    assert not session.document.unsaved


def test_a_dropped_rule_file_brings_its_brushes_and_its_pieces_can_be_pasted(session):
    Path("Drift.rule").write_text(DRIFT)
    session.open(Path("Drift.rule"))
    assert [swatch.name for swatch in swatches_of(session.world)] == ["pollen", "wall"]
    session.tools.dip(2)
    drag(session, (3, 4), (6, 4))
    session.clipboard.copy(session.world, gpuca.Region(3, 4, 4, 1))
    os.remove("Drift.rule")
    session.open_clipboard()
    assert (session.world.rule, session.world.to_numpy().tolist()) == ("Drift", [[2] * 4])


def test_opening_or_pasting_never_runs_python(session):
    Path("trap.py").write_text("open('ran', 'w').close()")
    choose(session, "Ctrl+O", "trap.py")
    assert "runs only if it is given as the rule" in session.chooser.error
    session.clipboard.write("x = 1, y = 1, rule = trap.py\no!")
    with pytest.raises(ValueError, match="not supported"):
        session.open_clipboard()
    assert not Path("ran").exists()
