"""The tracer follows a rule into the user's own code, wherever that and numpy are installed."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import gpuca
from tests.support import python

pytestmark = pytest.mark.no_device

FILES = {
    "lab/__init__.py": "",
    "lab/tables.py": "import numpy as np\ndef flipped(cells): return np.array([1, 0])[cells]",
    "lab/rules.py": "import filters, lab.tables\n"
    "def flipping(cells): return lab.tables.flipped(cells)\n"
    "def smoothing(cells): return filters.smoothed(cells)",
    "filters.py": "import numpy as np\ndef smoothed(cells): return np.asarray(cells)",
}


def test_an_installed_rule_with_its_own_package_and_a_library(monkeypatch):
    for name, text in FILES.items():
        (file := Path("site-packages", name)).parent.mkdir(exist_ok=True, parents=True)
        file.write_text(text)
    monkeypatch.syspath_prepend(Path("site-packages").absolute())
    rules = import_module("lab.rules")
    assert gpuca.rule(rules.flipping).traced().needs_bounds
    with pytest.raises(gpuca.TraceError, match=r"^rules.py, line 3: .*scipy"):
        gpuca.rule(rules.smoothing).traced()


def test_numpy_from_a_folder_of_the_users():
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        Path(folder.name).symlink_to(folder)
    done = python(
        "from gpuca.data.rules.ising import ising, np; ising.traced(); print(np.__file__)"
    )
    assert done.stdout.startswith(str(Path.cwd())), done.stderr
