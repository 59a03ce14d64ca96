import numpy as np
import pytest

from gpuca.rules.families import NAMED, UnknownRule, parse_rule

pytestmark = pytest.mark.no_device

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
SPELLINGS = {
    "B3/S23": ["b3s23", "S23/B3", "23/3", "B3 / S23", "Life", "B3_S32", "B3/23", "3/S23", "23/3/2",
               "Conway's Life", LIFE_MAP, f"{LIFE_MAP}==", "B3/S2aceikn3"],
    "B2/S": ["/2", "B2", "seeds"],
    "B3678/S34678": ["Day & Night", "daynight", "day-and-night"],
    "B2/S34H": ["b2s34h", "34/2H"],
    "B13/S012V": ["012/13v"],
    "B2-a/S12": ["B2cekin/S12", "B2-a_S12", "b2-as12"],
    "B4aceikny/S": ["B4-qjrtwz/S"],
    "345/2/4": ["B2/S345/4", "B2/S345/C4", "g4b2s345", "Star Wars", "b2s345/G4"],
    "34/2/256H": ["B2/S34H/256", "g256b2s34h"],
    "MAPFhYBaA/3": ["MAPFhYBaA==/3"],
    BOSCO: ["5,34,45,34,58", "Bugs", "r5,c2,m1,s34..58,b34..45,nm"],
    "R5,C0,M0,S33..57,B34..45,NM": ["R5,C2,S33-57,B34-45"],
    "R2,C3,S2,5-6,B3,NC": ["R2,C3,S5-6,2,B3,NC"],
    "R2,C2,S,B3-4": ["R2,C0,S,B3..4,NM"],
    "LifeHistory": ["lifehistory", "B3/S23History", "23/3history", f"{LIFE_MAP}==History"],
    "LifeSuper": ["b3s23super", "Life Super"],
    "B3/S23HSuper": ["LifeHSuper"],
    "B36/S23Investigator": ["HighLifeInvestigator"],
    "MAPFhYBaAHistory": ["mapFhYBaA==history"],
    "B2o/S2m34H": ["b2os2m34h", "B2-mp/S2m3omp4H"],
    "2om/2o/4H": ["g4b2os2-ph"],
    "W30": ["w30", "W030"],
    "R2,C0,M1,S10..19,B4..4,NM": ["r2b4t4s10t19"],
    "R2,C3,M1,S10..19,B4..5,NM": ["g3r2b4t5s10t19"],
    "R2,C4,S0,2-4,24,B3,5": ["g4r2b000014s80000ez"],
    "R3,C0,M0,S2..2,B3..3,N+": ["R3,C2,S2,B3,N+", "Factorio"],
    "R2,C2,S,B1,3,N@03a760L": ["r2,c0,s,b1,3,n@03A760l"],
    "R1,C3,S1,3,B2,NW1a1101111,01fH": ["R1,C3,S1,3,B2,NW1A1101111,01Fh"],
    "WireWorld": ["Wireworld"],
    "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15": ["BBM", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"],
}  # fmt: skip


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings(name):
    for text in [name, *SPELLINGS[name]]:
        assert parse_rule(text).rule.name == name


@pytest.mark.parametrize("name", NAMED)
def test_named_rules_are_listed_in_their_canonical_spelling(name):
    assert parse_rule(name).rule.name == NAMED[name]


@pytest.mark.parametrize(
    ("suffix", "canonical"),
    [
        ("t10", ":T10,10"), ("P30,0", ":P30,0"), ("T0,0", ""), ("T4+9,4", ":T4+1,4"),
        ("T4,4-1", ":T4,4-1"), ("K4", ":K4,4*"), ("K4*+3,4", ":K4*+1,4"), ("K5*+1,4", ":K5*,4"),
        ("c5", ":C5,5"), ("S7", ":S7"),
    ],
)  # fmt: skip
def test_suffixes(suffix, canonical):
    spec = parse_rule(f"B3/S23:{suffix}")
    assert spec.grid.suffix(*spec.size) == canonical


@pytest.mark.parametrize(
    "text",
    [
        "", "B9/S23", "B5/S23V", "B1a/S", "B2o/S2m", "B2a/S2H", "23/03/3", "23/3/257", "23/3/1",
        "B3/S23;}", "MAPabc", "R501,C0,M1,S1..1,B1..1,NM", "R1,C0,M1,S5..3,B1..1,NM",
        "R2,C2,S2,B3,NQ", "MS,D1;2", "Langtons-Loops", "B3/S23HV", "Life:Q5",
        "Life:T4+1,4+1", "Life:K4*,4+1", "Life:K0,5", "Life:P4*,4", None, 3,
        "W31", "W256", "W30History", "B03/S23Super", "345/2/4History", "BoscoSuper", "History",
        "LifeHistorySuper", "B2o/SV", "B1o/SH", "R51,C2,S1,B1,NG", "R251,C2,S1,B1,NL",
        "R2,C2,S1,B1,N@fffff", "R1,C2,S1,B1,N@ff,01", "R1,C3,S1,B1,NW111101111,01", "r2b1s1",
        "R1,C2,S1,B1,NW11110111", "R2,C2,S10,B1,N+", "R1,C2,S1,B1,N@f}",
    ],
)  # fmt: skip
def test_other_rules_are_refused_by_name(text):
    with pytest.raises(ValueError, match="is not supported") as caught:
        parse_rule(text)
    assert repr(text) in str(caught.value)


@pytest.mark.parametrize(
    ("text", "nearest"), [("LEAPLIF", "LeapLife"), ("fader", "Faders"), ("VOTF", "Vote")]
)
def test_an_unknown_name_suggests_the_nearest_in_any_case(text, nearest):
    with pytest.raises(UnknownRule, match=f"did you mean {nearest}"):
        parse_rule(text)


def test_a_name_that_only_ends_like_an_annotated_rule_is_unknown():
    with pytest.raises(UnknownRule):
        parse_rule("WireWorldHistory")


def test_a_hexagonal_map_rule_keeps_the_spelling_that_golly_reads():
    lettered = parse_rule("B2o/S2m34H").rule
    mapped = parse_rule(lettered.map_name).rule
    assert mapped.name == lettered.map_name
    assert (mapped.birth, mapped.survival) == (lettered.birth, lettered.survival)


def test_the_hexagonal_letters_go_by_the_gaps_between_neighbours():
    ring = 7, 3, 0, 1, 5, 8
    gaps = {
        "2o": [1, 5], "2m": [2, 4], "2p": [3, 3], "3o": [1, 1, 4], "3m": [1, 2, 3], "3p": [2, 2, 2],
        "4o": [1, 1, 1, 3], "4m": [1, 1, 2, 2], "4p": [1, 1, 2, 2],
    }  # fmt: skip
    for letter, wanted in gaps.items():
        rule = parse_rule(f"B{letter}/SH").rule
        rings = {tuple(i for i, bit in enumerate(ring) if b >> bit & 1) for b in rule.birth}
        assert len(rings) == {"2p": 3, "3m": 12, "3p": 2, "4p": 3}.get(letter, 6)
        for places in rings:
            assert sorted(np.diff([*places, places[0] + 6])) == wanted
