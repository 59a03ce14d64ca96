"""Classic Life patterns, by name."""

from typing import NamedTuple


class Entry(NamedTuple):
    rle: str
    kind: str
    discoverer: str
    """As the Life Lexicon or LifeWiki has it, or else empty."""


CONWAY, GOSPER, NORTON = "John Conway", "Bill Gosper", "Simon Norton"

LIBRARY = {
    "block": Entry("2o$2o", "still life", CONWAY),
    "beehive": Entry("b2o$o2bo$b2o", "still life", CONWAY),
    "loaf": Entry("b2o$o2bo$bobo$2bo", "still life", "Conway's group"),
    "boat": Entry("2o$obo$bo", "still life", "Conway's group"),
    "eater": Entry("2o$obo$2bo$2b2o", "still life", GOSPER),
    "blinker": Entry("3o", "oscillator, period 2", CONWAY),
    "toad": Entry("b3o$3o", "oscillator, period 2", NORTON),
    "beacon": Entry("2o$2o$2b2o$2b2o", "oscillator, period 2", CONWAY),
    "clock": Entry("2bo$obo$bobo$bo", "oscillator, period 2", NORTON),
    "pulsar": Entry(
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$"
        "2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o",
        "oscillator, period 3",
        CONWAY,
    ),
    "mold": Entry("3b2o$2bo2bo$o2bobo$4bo$ob2o$bo", "oscillator, period 4", "Achim Flammenkamp"),
    "unix": Entry(
        "b2o$b2o2$bo$obo$o2bo2b2o$4bob2o$2b2o", "oscillator, period 6", "Dave Buckingham"
    ),
    "figure-eight": Entry("3o$3o$3o$3b3o$3b3o$3b3o", "oscillator, period 8", NORTON),
    "koks-galaxy": Entry(
        "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o", "oscillator, period 8", "Jan Kok"
    ),
    "tumbler": Entry(
        "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o", "oscillator, period 14", "George Collins"
    ),
    "pentadecathlon": Entry("2bo4bo$2ob4ob2o$2bo4bo", "oscillator, period 15", CONWAY),
    "queen-bee-shuttle": Entry(
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo", "oscillator, period 30", GOSPER
    ),
    "glider": Entry("bo$2bo$3o", "spaceship, c/4 diagonal", "Richard Guy"),
    "lwss": Entry("bo2bo$o$o3bo$4o", "spaceship, c/2", CONWAY),
    "mwss": Entry("3bo$bo3bo$o$o4bo$5o", "spaceship, c/2", CONWAY),
    "hwss": Entry("3b2o$bo4bo$o$o5bo$6o", "spaceship, c/2", CONWAY),
    "loafer": Entry(
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o", "spaceship, c/7", "Josh Ball"
    ),
    "weekender": Entry(
        "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o",
        "spaceship, 2c/7",
        "David Eppstein",
    ),
    "copperhead": Entry(
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o", "spaceship, c/10", "zdr"
    ),
    "gosper-gun": Entry(
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
        "11bo3bo$12b2o",
        "gun, period 30",
        GOSPER,
    ),
    "simkin-gun": Entry(
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$"
        "21b3o$23bo",
        "gun, period 120",
        "Michael Simkin",
    ),
    "r-pentomino": Entry("b2o$2o$bo", "methuselah, 1,103 generations", CONWAY),
    "b-heptomino": Entry("ob2o$3o$bo", "methuselah, 148 generations", ""),
    "pi-heptomino": Entry("3o$obo$obo", "methuselah, 173 generations", CONWAY),
    "diehard": Entry("6bo$2o$bo3b3o", "vanishes at generation 130", ""),
    "acorn": Entry("bo$3bo$2o2b3o", "methuselah, 5,206 generations", "Charles Corderman"),
    "rabbits": Entry("o3b3o$3o2bo$bo", "methuselah, 17,331 generations", "Andrew Trevorrow"),
}

ALIASES = {"gosper-glider-gun": "gosper-gun", "simkin-glider-gun": "simkin-gun", "eater-1": "eater"}
