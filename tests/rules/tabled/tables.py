"""Rule files for tests."""

import numpy as np

from gpuca.rules.tabled.transitions import NEIGHBOURHOODS, SYMMETRIES

KINDS = [(shape, symmetry) for shape, some in SYMMETRIES.items() for symmetry in some]

DRIFT = """\
@RULE Drift

Pollen blows east, and sticks to a wall.

@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
var a={0,1,2}
var b={a}
var c={a}
var d={a}
# C,N,E,S,W,C'
1,a,2,b,c,2
0,a,b,c,1,1
1,a,b,c,1,1
1,a,b,c,d,0

@NAMES
1 pollen
2 wall

@COLORS
0 0 0 32
1 255 200 0 amber
"""
START, LATER = "x = 6, y = 1, rule = Drift\nA4.B!\n", [[0, 0, 0, 0, 2, 2]]


def random_table(shape, symmetry, states, lines=25, seed=0):
    """Its variables are bound where they happen to repeat. It leaves empty space as it is."""
    random, count = np.random.default_rng([seed, states]), len(NEIGHBOURHOODS[shape])
    text = [f"@TABLE\nn_states:{states}\nneighborhood:{shape}\nsymmetries:{symmetry}"]
    names = [f"v{number}" for number in random.permutation(40)]
    for name in names:
        members = random.permutation(states)[: random.integers(states // 2, states) + 1]
        text.append(f"var {name}={{{','.join(map(str, members))}}}")
    text.append(",".join("0" * (count + 1)))
    for _ in range(lines):
        inputs = [*random.choice([*names, *map(str, range(min(states, 9)))], count, replace=False)]
        if random.random() < 0.3:
            inputs[random.integers(count)] = random.choice(inputs)
        result = random.choice(inputs) if random.random() < 0.4 else random.integers(states)
        text.append(",".join(map(str, [*inputs, result])))
    return "\n".join([*text, ""])
