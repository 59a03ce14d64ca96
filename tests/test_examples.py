import re
import runpy

import pytest

from tests.support import CHECKOUT

SAYS = {
    "hourglass": "the sand runs for",
    "own_rule": "infection 0.60: 9",
    "own_materials": "flakes melted",
    "r_pentomino": "generation 1103: 116 cells",
    "training_set": "5120 pairs",
    "rule_gallery": "B3/S45678",
    "save_and_go_on": "same future: True",
    "soup_census": "a soup: xs4_33, of period 1",
    "soup_lifetimes": "100 soups settled",
}


@pytest.mark.parametrize(
    "script", sorted((CHECKOUT / "examples").glob("*.py")), ids=lambda p: p.stem
)
def test_example(script, capsys):
    runpy.run_path(str(script))
    assert SAYS[script.stem] in capsys.readouterr().out


@pytest.mark.parametrize("page", ["start.md", "developing.md", "own-rules.md", "hashlife.md"])
def test_the_manuals_walks_run_and_print_what_they_show(page, command, capsys):
    text, names = (CHECKOUT / "docs" / page).read_text(), {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        elif language == "text":
            assert capsys.readouterr().out == code
        for line in re.findall("^gpuca (.*)", code if language == "sh" else "", re.MULTILINE):
            status, _, errors = command(line)
            assert (status, errors) == (0, "")
