import numpy as np
import pytest

from gpuca.rules.lifelike import LifeLike, formula_of


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((text, "B3/S23") for text in ("b3s23", "S23/B3", "23/3", "B3 / S23", "Life", "B3/S32")),
        ("B2/S", "B2/S"),
        ("/2", "B2/S"),
        ("B/S012345678", "B/S012345678"),
        ("HighLife", "B36/S23"),
    ],
)
def test_spellings(text, name):
    assert LifeLike.parse(text).name == name


@pytest.mark.parametrize(
    "text", ["", "B9/S23", "B3", "B3/S23V", "B2-a/S12", "345/2/4", "B03/S23", "B3/S23;}", None, 3]
)
def test_other_rules_are_refused_by_name(text):
    with pytest.raises(ValueError, match="is not supported") as caught:
        LifeLike.parse(text)
    assert repr(text) in str(caught.value)


def test_formulas_give_their_rule_for_every_count():
    random = np.random.default_rng(0)
    for _ in range(150):
        birth, survival = (np.flatnonzero(random.random(9) < random.random()) for _ in range(2))
        rule = LifeLike(frozenset(birth.tolist()) - {0}, frozenset(survival.tolist()))
        for alive, counts in enumerate((rule.birth, rule.survival)):
            for neighbours in range(9):
                digits = ("ones", "twos", "fours", "eights")
                inputs = {name: neighbours + alive >> i & 1 for i, name in enumerate(digits)}
                lives = eval(formula_of(rule).text, {**inputs, "alive": alive, "ALL": 1, "NONE": 0})
                assert lives & 1 == (neighbours in counts), rule.name
