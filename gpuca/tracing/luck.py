"""What the function gets for `rng`.

Each call is a toss, which gives every cell 32 coins: the binary digits of a fraction. A circuit has
inputs for the coins, and others that say whether a fraction is below some odds. Those odds are no
part of the circuit, and the GPU seldom needs more than a few coins to settle them.
"""

from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike

from gpuca.circuits.circuit import Wire, Wires, any_of
from gpuca.circuits.numbers import Number
from gpuca.circuits.tables import Table
from gpuca.tracing.arrays import Array, check_shape, operands_of
from gpuca.tracing.call import Refusal
from gpuca.tracing.fields import Field, applied, cast
from gpuca.tracing.operations import truth
from gpuca.tracing.wiring import COINS, MOST_ODDS, MOST_TOSSES, SURE, Odds

MIRRORED = {np.less: np.greater, np.less_equal: np.greater_equal}
MIRRORED |= {b: a for a, b in MIRRORED.items()}


def integer_range(low: Any, high: Any, endpoint: bool) -> range:
    """From the arguments of numpy's `Generator.integers`."""
    low, high = (0, low) if high is None else (low, high)
    if not 0 < len(wanted := range(low, high + endpoint)) <= 1 << 16:
        raise ValueError(f"integers needs from 1 to 65,536 to choose among, not {len(wanted)}")
    return wanted


class Luck:
    """The inputs that all the calls of one function share."""

    def __init__(self, coins: Wires) -> None:
        self.coins = coins
        self.wins: dict[tuple[int, Odds], Wire] = {}
        """By how many odds the call had asked about before, so that equal ones stay apart."""


class Generator:
    def __init__(self, luck: Luck) -> None:
        self._luck, self._tosses, self._asked = luck, 0, 0

    def random(self, size: Any = None, dtype: DTypeLike = float) -> "Fractions":
        return Fractions(self, self._toss(size))

    def integers(
        self,
        low: int,
        high: int | None = None,
        size: Any = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Array:
        wanted = integer_range(low, high, endpoint)
        place = self._spelled(self._toss(size)) * Number.always(len(wanted)) // SURE
        return Array(cast(Field(np.dtype(np.int64), place + Number.always(wanted[0])), dtype))

    def __getattr__(self, name: str) -> NoReturn:
        raise Refusal(
            f"rng.{name} cannot be traced: write rng.random(cells.shape) < odds, or "
            "rng.integers(low, high, cells.shape)"
        )

    def _toss(self, size: Any) -> int:
        check_shape(size)
        if self._tosses == MOST_TOSSES:
            raise Refusal(f"a rule can call rng at most {MOST_TOSSES} times in a generation")
        self._tosses += 1
        return self._tosses - 1

    def _spelled(self, toss: int) -> Number:
        return Number.spelled(self._luck.coins[COINS * toss : COINS * (toss + 1)][::-1])

    def win(self, odds: Odds) -> Wire:
        self._asked += 1
        return self._luck.wins.setdefault((self._asked, odds), Wire())

    def below(self, toss: int, thresholds: Table) -> Wire:
        values = thresholds.values
        open_odds = [*dict.fromkeys(values[(values > 0) & (values < SURE)].tolist())]
        if len(self._luck.wins) + max(1, len(open_odds)) > MOST_ODDS:
            return ~self._spelled(toss).reaches(thresholds.number())
        if not thresholds.keys:  # even 0 and 1 stay out of the circuit, for the sake of a sweep
            return self.win(Odds(toss, int(values)))
        wins = (thresholds.wire(values == one) & self.win(Odds(toss, one)) for one in open_odds)
        return any_of(wins) | thresholds.wire(values == SURE)


class Fractions(NDArrayOperatorsMixin):
    """What `rng.random` gives."""

    def __init__(self, generator: Generator, toss: int) -> None:
        self._generator, self._toss = generator, toss

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **named: Any) -> Array:
        others = [one for one in inputs if not isinstance(one, Fractions)]
        if ufunc not in MIRRORED or method != "__call__" or named or len(others) != 1:
            self.refuse()
        ufunc = ufunc if inputs[0] is self else MIRRORED[ufunc]
        under = ufunc in (np.less, np.less_equal)

        def threshold(odds: Any) -> Any:
            scaled = np.asarray(odds, float) * SURE
            bound = (
                np.ceil(scaled) if ufunc in (np.less, np.greater_equal) else np.floor(scaled) + 1
            )
            return np.where(np.isnan(bound), 0 if under else SURE, bound.clip(0, SURE)).astype(int)

        if isinstance(others[0], Array):
            others[0].check_whole()
        thresholds = applied(threshold, operands_of(others)).table
        assert thresholds is not None
        below = self._generator.below(self._toss, thresholds)
        return Array(Field(np.dtype(bool), truth(below if under else ~below)))

    def refuse(self, *given: object, **named: object) -> NoReturn:
        raise Refusal(
            "a random fraction can only be compared with odds, as in "
            "rng.random(cells.shape) < 0.1: do any arithmetic on the odds, or use rng.integers"
        )

    __array_function__ = __array__ = __getitem__ = __bool__ = astype = refuse
