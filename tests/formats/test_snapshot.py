import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.formats import snapshot
from tests.support import CHECKOUT, mould

pytestmark = pytest.mark.quick


def rewrite(change):
    with np.load("a.npz") as archive:
        members = dict(archive)
    header = json.loads(members["header"].item())
    change(header, members)
    np.savez("a.npz", **{**members, "header": np.array(json.dumps(header).encode())})


@pytest.mark.parametrize(
    ("scene", "options"),
    [
        ("sand", {}),
        ("life", {"rule": "B36/S23", "boundary": "torus"}),
        ("square", {"size": (1, 1)}),
    ],
)
def test_a_loaded_world_goes_on_as_if_never_stopped(path, scene, options, monkeypatch):
    monkeypatch.setattr(snapshot, "CHUNK_BYTES", 1000)
    world = gpuca.load(scene, **{"size": (161, 99), **options}, seed=2**64 - 1)
    world.step(77)
    world.save("a.npz")
    loaded = gpuca.load(Path("a.npz"), path=path)
    assert (type(loaded), loaded.dynamics, loaded.generation) == (type(world), world.dynamics, 77)
    world.step(100)
    loaded.step(100)
    assert_array_equal(loaded.to_numpy(), world.to_numpy())


def test_the_bytes_do_not_depend_on_the_bands(device):
    gpuca.load("life").save("a.npz")
    with device.tuned(band_rows=7):
        gpuca.load("life").save("b.npz")
        assert gpuca.load("a.npz").checksum() == gpuca.load("life").checksum()
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()


@pytest.mark.parametrize(
    ("name", "checksum"), [("sand", "2465ea4ead1d3e72"), ("life", "5d649aa57336a61a")]
)
def test_first_version_snapshots_open_and_go_on(name, checksum):
    world = gpuca.load(CHECKOUT / "tests" / "data" / f"{name}-v1.npz")
    assert (world.width, world.height, world.generation, world.seed) == (161, 99, 501, 42)
    world.step(499)
    assert world.checksum() == checksum


def test_numpy_reads_it_as_the_docs_say():
    world = gpuca.load("sand", (70, 50))
    world.save("a.npz")
    with np.load("a.npz") as archive:
        header = json.loads(archive["header"].item())
        rows = np.concatenate([archive[name] for name in sorted(archive) if name != "header"])
    bits = np.unpackbits(rows.view(np.uint8), axis=2, count=header["width"], bitorder="little")
    assert_array_equal(sum(bits[:, p] << p for p in range(bits.shape[1])), world.to_numpy())


@pytest.mark.parametrize("scene", ["life", "sand"])
def test_a_cut_or_a_flipped_bit_never_gives_another_world(scene):
    world = gpuca.load(scene, (40, 20))
    world.save("a.npz")
    whole = Path("a.npz").read_bytes()
    for end in range(0, len(whole), 13):
        Path("b.npz").write_bytes(whole[:end])
        with pytest.raises(gpuca.FileFormatError, match=r"b\.npz"):
            gpuca.load("b.npz")
    for at in range(len(whole)):
        Path("b.npz").write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        try:
            loaded = gpuca.load("b.npz")
        except gpuca.FileFormatError:
            continue
        # The bit was in a date or the like.
        assert (loaded.checksum(), loaded.dynamics) == (world.checksum(), world.dynamics)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, members: header.update(generation=5), "digest"),
        (lambda header, members: header.update(version=4), "upgrade gpuca"),
        (lambda header, members: members["rows_0000000"].fill(1), "checksum"),
        (lambda header, members: members["rows_0000000"].fill(2**31), "past the width"),
        (lambda header, members: members.pop("rows_0000000"), "rows_0000000"),
        (lambda header, members: members.update(rows_0000000=np.array([print])), "pickle"),
        (lambda header, members: members.update(rows_0000000=np.zeros(3 << 20)), "too long"),
    ],
)
def test_an_altered_snapshot_is_refused(change, message):
    gpuca.load("life", (40, 20)).save("a.npz")
    rewrite(change)
    with pytest.raises(gpuca.FileFormatError, match=message):
        gpuca.load("a.npz")


def test_a_snapshot_that_was_only_zipped_again_opens():
    gpuca.load("life").save("a.npz")
    with (
        zipfile.ZipFile("a.npz") as old,
        zipfile.ZipFile("b.NPZ", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in reversed(old.namelist()):
            new.writestr(name, old.read(name))
    assert gpuca.load("b.NPZ").checksum() == gpuca.load("life").checksum()


def test_another_npz_is_told_apart():
    np.savez("a.npz", cells=np.ones((3, 3), int))
    with pytest.raises(gpuca.FileFormatError, match="not a gpuca snapshot"):
        gpuca.load("a.npz")


@pytest.mark.parametrize(
    "option", [{"seed": 1}, {"size": (9, 9)}, {"rule": "B2/S"}, {"density": 0.5}]
)
def test_an_option_that_contradicts_the_snapshot_is_refused(option):
    gpuca.load("life").save("a.npz")
    with pytest.raises(ValueError, match=next(iter(option))):
        gpuca.load("a.npz", **option)


@pytest.mark.parametrize(
    ("name", "size"), [("a.npz", (50, 9)), ("a.png", (50, 9)), ("a.npz", (9, 1))]
)
def test_an_own_rule_goes_on_without_its_source(name, size):
    world = gpuca.load("noise", size, 7, rule=mould().using(spores=0.3), boundary="torus")
    world.step(3)
    world.save(name)
    Path("mould.py").unlink()
    loaded = gpuca.load(name)
    assert (type(loaded), loaded.dynamics, loaded.generation) == (gpuca.World, world.dynamics, 3)
    loaded.step(9)
    assert_array_equal(loaded, gpuca.reference.run(world.to_numpy(), world.dynamics, 9, 3))


def test_only_a_file_with_a_circuit_has_version_2():
    for scene, version in ("life", 1), ("sand", 1), ("ising", 2):
        gpuca.load(scene, (20, 20)).save("a.npz")
        with np.load("a.npz") as archive:
            assert json.loads(archive["header"].item())["version"] == version


def test_a_second_version_snapshot_opens_and_goes_on():
    world = gpuca.load(CHECKOUT / "tests" / "data" / "forest-v2.npz")
    world.step(50)
    assert (world.rule, world.generation, world.checksum()) == (
        "forest_fire,lightning=0.001",
        100,
        "3c9e4e344f126e2b",
    )


def test_a_rule_that_has_changed_since_is_refused():
    gpuca.load("dot", (9, 9), rule=mould()).save("a.npz")
    assert gpuca.load("a.npz", rule="mould.py").population == 1
    Path("mould.py").write_text(Path("mould.py").read_text().replace("-2", "2"))
    with pytest.raises(ValueError, match="another version of the rule mould"):
        gpuca.load("a.npz", rule="mould.py")


@pytest.mark.parametrize(
    "fields",
    [{"names": ["a"]}, {"names": [1, 2, 3]}, {"colours": [[0, 0, 256]] * 3}, {"result": [9999] * 2},
     {"gates": [["x; }", 2, 3]]}, {"gates": None}, {"states": 257}, {"odds": [[0, "1u"]]}],
)  # fmt: skip
def test_a_faulty_circuit_is_refused(fields):
    def change(header, members):
        header["traced"] |= fields
        del header["digest"]
        header["digest"] = snapshot.digest(header)

    gpuca.load("dot", (9, 9), rule=mould()).save("a.npz")
    rewrite(change)
    with pytest.raises(gpuca.FileFormatError, match="altered"):
        gpuca.load("a.npz")
