"""Defines four materials, lets snow fall on a stove, and records it to thaw.gif."""

import gpuca

# The same keys as in a TOML file, whose name `materials` would take too.
TABLE = {
    "materials": {
        "snow": {"colour": "white", "kind": "powder", "density": 0.5, "flow": 0.25, "speed": 0.5},
        "water": {
            "colour": "dodgerblue",
            "kind": "liquid",
            "reactions": [{"with": "snow", "other_becomes": "water", "odds": 0.5}],
        },
        "stove": {
            "colour": "orangered",
            "kind": "solid",
            "reactions": [{"with": "snow", "other_becomes": "water"}],
        },
        "brick": {"colour": "sienna", "kind": "solid"},
    }
}

snowfall = gpuca.Source(row=0, centre=80, spread=160, rate=2, material="snow")
world = gpuca.Sand(gpuca.Blank(160, 100), materials=TABLE, sources=[snowfall])
world.fill(world.materials["brick"], (60, 60, 40, 40))
world.fill(world.materials["stove"], (56, 56, 48, 4))

world.record("thaw.gif", 1500, every=10, scale=4)
print(f"{world.counts()[world.materials['water']]} flakes melted")
