"""The kernel for a traced rule's circuit."""

import numpy as np

from gpuca.circuits.circuit import MOVE, Circuit
from gpuca.circuits.stages import Schedule, glsl_of
from gpuca.rules.kernel import Kernel
from gpuca.rules.randomness import COIN_STEP
from gpuca.tracing.wiring import COINS, Odds, Wiring

COINS_A_TURN = 4
"""Of the loop that settles a toss. It seldom takes more than `USUAL_TURNS`."""
USUAL_TURNS, HASH_GATES = 4, 10

INPUTS = {
    "cells": "fed.plane[{place}]",
    "x": "x_digit({place})",
    "y": "y_digit(y - ({lag}), {place})",
    "generation": "generation_digit(step, {place})",
    "coins": "coins_of(key, y - ({lag}), {place})",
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
        "COIN_STEP": f"{COIN_STEP}u",
    }
    repeats = not coins and max(wiring.reach) <= 1 and used.get("generation", [0]) == [0]
    if not repeats:
        defines["RESTLESS"] = stage_of(wiring.restless, lag, ())[1]
    return Kernel(
        "traced_stage.glsl",
        max(1, wiring.circuit.gates + 2 * shifts + HASH_GATES * coins),
        defines,
        uniforms={"odds": np.array([one.threshold for one in odds], "<u8").tobytes()},
        keeps=max(0, schedule.delays.total() - len(schedule.results)),
        spread=max(1, *wiring.reach),
        lag=lag,
        loop_turns=tosses * (1 + COINS // COINS_A_TURN),
        survey="" if repeats else "traced_survey.glsl",
    )


def stage_of(circuit: Circuit, lag: int, odds: tuple[Odds, ...]) -> tuple[Schedule, str]:
    toss_of = {f"wins{place}": one.toss for place, one in enumerate(odds)}
    schedule = Schedule(circuit, lag, toss_of)
    lags = {toss: schedule.lags[wire] for wire, toss in toss_of.items()}
    preamble = ["Bits wins[ODDS];"] * bool(odds)
    preamble += [f"toss(key, y - ({lag}), {toss}, wins);" for toss, lag in lags.items()]
    for wire, (name, place) in schedule.inputs.items():
        value = INPUTS[name].format(place=place, lag=schedule.lags[wire])
        preamble.append(f"Bits {wire} = {value};")
    return schedule, glsl_of(schedule, preamble)
