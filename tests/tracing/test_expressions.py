"""Seeded random rules give numpy's cells. GPUCA_EXPRESSIONS says how many to try of each length."""

import json
import os

import pytest

from gpuca.tracing.stored import stored, wiring_from
from tests.tracing.expressions import EVERYTHING, random_rule
from tests.tracing.support import assert_means_what_numpy_means

pytestmark = pytest.mark.no_device

COUNT = int(os.environ.get("GPUCA_EXPRESSIONS", 6))
GENERATIONS = 1, 2**32 + 6


@pytest.mark.parametrize("lines", [3, 8])
def test_random_rules(lines):
    for seed in range(1000 * lines, 1000 * lines + COUNT):
        function, text = random_rule(seed, lines=lines)
        rule = function.traced()
        assert_means_what_numpy_means(rule, GENERATIONS, text=text)
        assert wiring_from(json.loads(json.dumps(stored(rule.wiring)))) == rule.wiring, text


def test_every_form():
    forms = dict.fromkeys(form for kind in EVERYTHING for form in kind)
    for seed, form in enumerate(forms):
        function, text = random_rule(seed, first=["A.astype(D) - S", form], lines=2)
        assert_means_what_numpy_means(function.traced(), GENERATIONS[1:], text=text)
