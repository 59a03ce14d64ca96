import pytest

import gpuca

VAST = -(2**550), -7, 2**551, 2**540


def test_a_region_of_the_unbounded_plane_has_any_size():
    assert gpuca.load("glider").region(VAST) == VAST
    with pytest.raises(ValueError, match=r"7\.37e\+165x3\.60e\+162 cells .* outside"):
        gpuca.load("glider", (9, 9)).region(VAST)


@pytest.mark.parametrize(
    "call",
    [
        lambda world: world.to_numpy(VAST),
        lambda world: world.save("a.npy", region=VAST),
        lambda world: world[: 2**550, :9],
    ],
)
def test_an_array_of_a_vast_region_is_refused(call):
    with pytest.raises(gpuca.TooLargeError, match="give a smaller region"):
        call(gpuca.load("glider"))
