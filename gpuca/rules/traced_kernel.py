"""The kernel for a traced rule's circuit."""

import numpy as np

from gpuca.circuits.circuit import MOVE, Circuit
from gpuca.circuits.stages import Schedule, glsl_of
from gpuca.rules.kernel import Kernel
from gpuca.rules.randomness import COIN_MULTIPLIER, COIN_TURN, TOSS_STEP
from gpuca.tracing.wiring import COINS, MOST_TOSSES, Odds, Wiring

COINS_A_TURN = 4
"""Of the loop that settles a toss. It seldom takes more than `USUAL_TURNS`."""
USUAL_TURNS, COIN_GATES = 4, 7

INPUTS = {
    "cells": "fed.plane[{place}]",
    "x": "x_digit({place})",
    "y": "y_digit(y - ({lag}), {place})",
    "generation": "generation_digit(step, {place})",
    "coins": "digits{toss}[{digit}]",
    "wins": "wins[{place}]",
}
"""See shaders/traced_inputs.glsl."""


def traced_kernel(wiring: Wiring) -> Kernel:
    odds, lag, used = wiring.odds, max(1, wiring.reach[0]), wiring.used
    schedule, code = stage_of(wiring.circuit, lag, odds)
    tosses = len({one.toss for one in odds})
    coins = len(used.get("coins", ())) + tosses * USUAL_TURNS * COINS_A_TURN
    shifts = sum(gate.sign == MOVE for gate in schedule.gates.values())
    defines = {
        "NEXT_ROW": code,
        "RANDOM": coins > 0,
        "ODDS": len(odds),
        "TOSS_OF": tuple(one.toss for one in odds),
        "COINS": COINS,
        "COINS_A_TURN": COINS_A_TURN,
        "DIGITS": 1 + max((place % COINS for place in used.get("coins", ())), default=-1),
        "SPREADS": schedule.shifts_any([f"wins{place}" for place in range(len(odds))]),
        "TOSS_STEP": f"{TOSS_STEP}u",
        "COIN_MULTIPLIER": f"{COIN_MULTIPLIER}u",
        "COIN_TURN": f"{COIN_TURN}u",
    }
    repeats = not coins and max(wiring.reach) <= 1 and used.get("generation", [0]) == [0]
    if not repeats:
        defines["RESTLESS"] = stage_of(wiring.restless, lag, ())[1]
    return Kernel(
        "traced_stage.glsl",
        max(1, wiring.circuit.gates + 2 * shifts + COIN_GATES * coins),
        defines,
        uniforms={"odds": np.array([one.threshold for one in odds], "<u8").tobytes()},
        keeps=max(0, schedule.delays.total() - len(schedule.results)),
        spread=max(1, *wiring.reach),
        lag=lag,
        loop_turns=tosses * (1 + COINS // COINS_A_TURN),
        survey="" if repeats else "traced_survey.glsl",
    )


def stage_of(circuit: Circuit, lag: int, odds: tuple[Odds, ...]) -> tuple[Schedule, str]:
    """The inputs that come from one toss are worked out by one call."""
    calls = {f"wins{place}": ("toss", one.toss) for place, one in enumerate(odds)}
    calls |= {f"coins{place}": ("spell", place // COINS) for place in range(COINS * MOST_TOSSES)}
    schedules = (Schedule(circuit, lag, calls, early) for early in (False, True))
    schedule = min(schedules, key=lambda schedule: schedule.delays.total())
    lags = {calls[wire]: schedule.lags[wire] for wire in schedule.inputs if wire in calls}
    preamble = ["Bits wins[ODDS];"] * bool(odds)
    for (function, toss), behind in lags.items():
        results = "wins" if function == "toss" else f"digits{toss}"
        preamble += [f"Bits {results}[DIGITS];"] * (function == "spell")
        preamble.append(f"{function}(key, y - ({behind}), {toss}, {results});")
    for wire, (name, place) in schedule.inputs.items():
        toss, digit = divmod(place, COINS)
        value = INPUTS[name].format(place=place, lag=schedule.lags[wire], toss=toss, digit=digit)
        preamble.append(f"Bits {wire} = {value};")
    return schedule, glsl_of(schedule, preamble)
