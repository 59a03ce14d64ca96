import runpy

import pytest

from tests.support import CHECKOUT

SAYS = {
    "hourglass": "the sand runs for",
    "own_materials": "flakes melted",
    "r_pentomino": "generation 1103: 116 cells",
    "training_set": "5120 pairs",
    "rule_gallery": "B3/S45678",
    "save_and_go_on": "same future: True",
    "soup_lifetimes": "12 soups settled",
}


@pytest.mark.parametrize(
    "script", sorted((CHECKOUT / "examples").glob("*.py")), ids=lambda p: p.stem
)
def test_example(script, capsys):
    runpy.run_path(str(script))
    assert SAYS[script.stem] in capsys.readouterr().out
