"""Seeded random rules, as source text, made of all that can be traced."""

import random
import re

import numpy as np

import gpuca

WHOLE = ["bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"]
STATES = [2, 2, 3, 4, 5, 7, 8, 14, 16, 17, 32, 100, 255, 256]

# In a form, A is any whole array, N a narrow one that is not negative, M a mask, and F a function
# of a narrow one. K is a constant, S a small one, D a dtype, P odds, T a table and W weights.
ARITHMETIC = [
    *(f"A {sign} {other}" for sign in "+-&|^" for other in "AK"),
    *(f"K {sign} A" for sign in "-&*"),
    *(f"A {sign} K" for sign in ("*", "//", "%")),
    *(f"A {sign} {other}" for sign in ("<", "<=", "==", "!=", ">", ">=") for other in "AK"),
    "A << S", "A >> S", "K >> N", "K << N", "N * N", "A * M", "N // N", "N % N", "N ** S", "-A",
    "~A", "abs(A)", "np.square(N)", "np.sign(A)", "divmod(A, K)[1]", "A.astype(D)", "A.astype(D)",
    "A.astype(np.uint8).view(np.int8)", "np.minimum(A, A)", "np.maximum(A, K)", "np.clip(A, K, K)",
    "np.clip(A, K, None)", "A.clip(max=K)", "np.clip(A, A, A)", "np.logical_and(A, A)",
    "np.logical_or(A, K)", "np.logical_xor(A, A)", "np.logical_not(A)", "np.where(A, A, A)",
    "np.where(M, K, A)", "np.where(M, K, K)", "np.select([M, M], [A, K], A)",
    "np.select([M, M, M], [S, S, A])", "np.choose(N % 3, [A, S, A])", "np.isin(A, [K, K, S, S])",
    "np.isin(A, [S, S], invert=True)", "sum([A, A, A])", "np.sum([A, A, A], axis=0)",
    "np.max([A, A], axis=0)", "np.stack([M, M, M]).sum(0)", "np.any([A, A], axis=0)",
    "np.count_nonzero([A, A, A], axis=0)", "np.argmax([N, N, N], axis=0)",
    "np.array([A, A]).argmin(0)", "(np.array([A, A, A]) == A).sum(axis=0)",
    "np.sort([N, N, N], axis=0)[1]", "np.zeros_like(A)", "np.full_like(A, S)",
    "np.ones(cells.shape, D)", "np.copy(A)", "T[N]", "T[-N.astype(int)]", "np.take(T, N)",
    "T.reshape(16, 16)[N, N]", "F < K", "F > P", "np.round(F).clip(-99, 99).astype(int)",
    "(N / 2).astype(D)", "(M * 1.0 + M - N) > S", "np.digitize(N, [1, 3, 4])",
    "np.bitwise_count(N)", "np.median([N, N, N], axis=0) > S", "abs(A.astype(np.int8) | 1) // N",
    "A.astype(np.int16) ** 2",
]  # fmt: skip
REAL = ["np.sin(N) * 3", "np.exp(-0.3 * N)", "np.sqrt(N) - 2", "N / 7", "(N + 0.5) / (N + 1.0)"]
MOVES = [
    "np.roll(A, DOWN, 0)", "np.roll(A, EAST, axis=-1)", "np.roll(A, (DOWN, EAST), (0, 1))",
    "np.roll(A, (EAST, DOWN), axis=(1, -2))", "A + np.roll(A, (DOWN, EAST), (0, 1))",
    "np.roll(F, EAST, 1) > P", "gpuca.convolve(A, W)", "gpuca.convolve(M, W)",
    "np.pad(A, 8, 'wrap')[8 + DOWN : 8 + DOWN + len_y, 8 + EAST : 8 + EAST + len_x]",
]  # fmt: skip
CHANGES = [
    "V[M] = K", "m = M; V[m] = A[m]", "V[M] += S", "V[np.where(M)] = S", "V += A", "V ^= A",
    "V -= S", "V[:] = A", "np.putmask(V, M, A)", "np.minimum(V, A, out=V)", "m = M; V[m] *= M[m]",
    "np.copyto(V, A, where=M, casting='unsafe')", "np.add(V, A, out=V, where=M)",
]  # fmt: skip
PLACES = ["x", "y", "(x + y) % 2", "x % 3", "y // 4 & 3", "x < 9", "np.indices(cells.shape)[0] & 5"]
TIMES = [
    "A + generation % 3", "(y + generation) % 2", "(A if generation % 2 else A).astype(D)",
    "A ^ (generation < 2)", "A * (generation // 4 & 1)", "(x ^ generation) >> 31 & 3",
    "(A if generation >= 2**32 else A).astype(D)", "A * (7 if generation % 100 == 1 else 2)",
    "np.where(A, generation % 200, K) * 2", "np.select([M], [A], generation % 100) + 100",
    "A + (generation + 99) % np.int64(200)", "A + np.int64(9) * (generation % 20) + 200",
    "A ^ (1 << generation % 9 > 4)", "A + int(3 * np.sin(generation % 9) + 3)",
]  # fmt: skip
LUCK = [
    "rng.random(cells.shape) < P", "P <= rng.random(cells.shape)", "luck < P", "luck > P",
    "luck <= F", "luck >= T[N] / 9", "luck < np.where(M, P, P)",
    "rng.integers(4, size=cells.shape)", "rng.choice([2, 5, 3], cells.shape, p=[0.5, 0.1, 0.4])",
    "rng.integers(-1, S + 1, cells.shape, np.int8, endpoint=True)",
]  # fmt: skip
EVERYTHING = ARITHMETIC, ARITHMETIC, ARITHMETIC, MOVES, CHANGES, PLACES + TIMES, LUCK
STEADY = ARITHMETIC, ARITHMETIC, MOVES, CHANGES


class Writer:
    """It runs each line as it goes, and drops those that numpy itself refuses."""

    def __init__(self, seed, states, reach):
        self.random, self.reach = random.Random(seed), reach
        self.table = np.random.default_rng(seed).integers(-3, 12, 256)
        y, x = np.indices((3, 5))
        self.values = {"cells": (x * y % states).astype(np.uint8)}
        self.scope = {"np": np, "gpuca": gpuca, "T": self.table, "x": x, "y": y, "generation": 0}
        self.scope |= {"rng": np.random.default_rng(0), "luck": x / 5, "len_y": 3, "len_x": 5}
        self.reaches, self.lines = {"cells": (0, 0)}, []

    def array(self):
        name = self.random.choice([*self.values][-self.random.choice([2, 4, 99]) :])
        self.used.append(name)
        return name

    def filled(self, form):
        return re.sub(r"\b([ANMFKSDPWV]|DOWN|EAST)\b", lambda m: self.part(m[0]), form)

    def part(self, kind):
        choice, (down, east) = self.random.choice, self.move
        if kind == "W":
            shape = 2 * min(abs(down), 2) + 1, 2 * min(abs(east), 2) + 1
            return str(
                [[choice([0, 1, 1, 1, 2, -1]) for _ in range(shape[1])] for _ in range(shape[0])]
            )
        if kind in "NMF":
            narrow = ["(A & 7)", "(A % 5).astype(np.uint8)", "np.clip(A, 0, 9).astype(np.int8)"]
            forms = {"N": narrow, "M": ["(A > S)", "(A & 1 == 0)", "(A != A)"], "F": REAL}
            return f"({self.filled(choice(forms[kind]))})"
        if kind == "K":
            value = choice([0, 1, 2, 3, 5, 6, 16, 100, 127, 128, 255, 256, 1000, -1, -3, -128])
            return choice(["({})"] * 4 + ["np.int16({})", "np.uint8({})", "np.int64({})"]).format(
                value
            )
        return {
            "A": self.array,
            "V": lambda: self.name,
            "S": lambda: str(choice([0, 1, 1, 2, 3, 4, 7])),
            "D": lambda: f"np.{choice(WHOLE)}",
            "P": lambda: str(choice([0, 1, 0.5, 0.25, 0.1, 0.9, self.random.random()])),
            "DOWN": lambda: f"({down})",
            "EAST": lambda: f"({east})",
        }[kind]()

    def write(self, form):
        self.name, self.used = f"v{len(self.values)}", []
        self.move = [
            self.random.choice([-1, 1, self.random.randint(-r, r)]) * (r > 0) for r in self.reach
        ]
        line = self.filled(f"V = A.copy(); {form}" if form in CHANGES else f"V = {form}")
        behind = np.max([(0, 0), *(self.reaches[name] for name in self.used)], axis=0)
        reach = behind + np.abs(self.move) * (form in MOVES)
        scope = self.scope | self.values
        try:
            with np.errstate(all="ignore"):
                exec(line, scope)
        except (TypeError, OverflowError, ValueError):
            return False
        if scope[self.name].dtype.kind in "biu" and (reach <= self.reach).all():
            self.values[self.name], self.reaches[self.name] = scope[self.name], reach
            self.lines.append(line)
        return self.name in self.values


def random_rule(seed, kinds=EVERYTHING, lines=6, states=None, reach=(8, 8), first=()):
    """The rule, and its text. It starts with the `first` forms, and uses every line."""
    states = states or random.Random(seed).choice(STATES)
    writer = Writer(seed, states, reach)
    choice = writer.random.choice
    for form in first:
        assert any(writer.write(form) for _ in range(100)), form
    while len(writer.lines) < lines:
        writer.write(choice(choice(kinds)))
    shifts = (choice([0, 0, 0, 0, 1, 2, 6, 15, 40]) for _ in writer.values)
    parts = (f"({name}.astype(int) >> {n})" for name, n in zip(writer.values, shifts, strict=True))
    body = [*writer.lines, f"return (({' ^ '.join(parts)}) & 255) % {states}"]
    body[:0] = ["len_y, len_x = cells.shape"]
    body[:0] = ["luck = rng.random(cells.shape)"] * any("luck" in line for line in body)
    text = "\n    ".join(["def random_rule(cells, rng, generation, x, y):", *body])
    scope = {"np": np, "gpuca": gpuca, "T": writer.table}
    exec(text, scope)
    return gpuca.rule(scope["random_rule"], states=states), text
