import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuca
from gpuca.formats import snapshot, stored_trees
from gpuca.worlds import vastness
from tests.formats.test_snapshot import rewrite
from tests.support import CHECKOUT, cells_of, mixture, soup, tiling

LEAVES, NODES = "leaves_0000000000", "nodes_0000000000"


def header_in(name):
    with np.load(name) as archive:
        return json.loads(archive["header"].item())


def far_apart():
    world = gpuca.Life(mixture("/2/3", 70, 40), "/2/3", "infinite", seed=7)
    world.place("glider", -(2**80), 3**40)
    return world


def test_a_vast_world_comes_back_whole(monkeypatch):
    monkeypatch.setattr(stored_trees, "CHUNK", 7)
    for world in far_apart(), tiling(620):
        world.save("a.npz")
        back = gpuca.load("a.npz")
        assert header_in("a.npz")["version"] == 3
        assert (back.dynamics, back.extent) == (world.dynamics, world.extent)
        assert cells_of(back) == cells_of(world)


@pytest.mark.parametrize(
    ("cells", "version"),
    [
        (soup(200, 90), 1),
        (soup(600, 300), 1),
        (np.tile(soup(8, 8), (40, 70)), 3),
        (np.eye(400, dtype=bool), 3),
        (np.zeros((3, 3), bool), 1),
    ],
)
def test_the_bytes_depend_on_the_cells_and_not_on_the_engine(cells, version, monkeypatch):
    monkeypatch.setattr(vastness, "SMALL_AREA", 1 << 15)
    for engine in "gpu", "hashlife":
        world = gpuca.Life(cells, boundary="infinite", engine=engine)
        world.save(f"{engine}.npz")
        back = gpuca.load("gpu.npz", engine=engine)
        assert (back.engine, back.extent) == (engine, world.extent)
        assert_array_equal(back.to_numpy(), world.to_numpy())
    assert Path("gpu.npz").read_bytes() == Path("hashlife.npz").read_bytes()
    assert header_in("gpu.npz")["version"] == version


def test_a_third_version_snapshot_opens():
    world = gpuca.load(CHECKOUT / "tests" / "data" / "gun-v3.npz")
    start = gpuca.load("gosper-gun")
    start.step(2**100 % 30 + 300)
    assert (world.generation, world.population) == (
        2**100,
        start.population + 5 * (2**100 // 30 - 10),
    )
    assert_array_equal(world[-5:40, -5:50], start[-5:40, -5:50])


def test_numpy_reads_it_as_the_docs_say():
    (world := far_apart()).save("a.npz")
    with np.load("a.npz") as archive:
        sizes, nodes = header_in("a.npz")["tree"], archive[NODES]
        bits = np.unpackbits(archive[LEAVES].view(np.uint8), axis=2, bitorder="little")
    number = sizes[-1] - 1
    for depth, level in enumerate(np.split(nodes, np.cumsum(sizes[1:-1]))[::-1]):
        number = level[number][(1, 1) if depth == 0 else (0, 0)]
    cells = bits[number, 0] + 2 * bits[number, 1]
    assert_array_equal(cells.reshape(16, 16), world[1:17, 0:16])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, members: members[NODES][1].fill(9999), "the level below lacks"),
        (lambda header, members: members[NODES][1].fill(-1), "the level below lacks"),
        (lambda header, members: members[NODES][1].fill(0), "must be empty, and no other"),
        (lambda header, members: members[NODES][0].fill(1), "must be empty"),
        (lambda header, members: members[LEAVES][2].fill(0), "must be empty"),
        (lambda header, members: members[LEAVES][1].fill(1), "states that its rule lacks"),
        (lambda header, members: members[NODES][1].fill(1), "do not match their checksum"),
        (lambda header, members: members.update({NODES: members[NODES] * 1.0}), "shape or type"),
        (lambda header, members: members.pop(LEAVES), LEAVES),
        (lambda header, members: header.update(tree=[1] * 618), "depth .* from 2 to 617"),
        (lambda header, members: header.update(tree=[1]), "depth"),
        (lambda header, members: header.update(tree=[1, 0]), "a size of its tree"),
        (lambda header, members: header.update(tree=None), "altered"),
        (lambda header, members: header.update(tree=[2**31 - 1] * 99), "its tree needs .* GiB"),
        (lambda header, members: header.update(width=5), "not where the header says"),
        (lambda header, members: header.update(grid=":T9,9"), "only the unbounded plane"),
        (lambda header, members: header.update(generation=2**512 + 1), "generation must be"),
    ],
)
def test_a_faulty_tree_is_refused(change, message):
    def sealed(header, members):
        change(header, members)
        del header["digest"]
        header["digest"] = snapshot.digest(header)

    far_apart().save("a.npz")
    rewrite(sealed)
    with pytest.raises(gpuca.GpucaError, match=rf"a\.npz.*{message}"):
        gpuca.load("a.npz")
