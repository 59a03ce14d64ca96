"""What the function gets for `rng`.

Each call is a toss, which gives every cell 32 coins: the binary digits of a fraction. A circuit has
inputs for the coins, and others that say whether a fraction is below some odds. Those odds are no
part of the circuit, and the GPU seldom needs more than a few coins to settle them.
"""

from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from gpuca.circuits.circuit import NONE, Wire, Wires, any_of
from gpuca.circuits.numbers import Number
from gpuca.circuits.tables import Table
from gpuca.tracing.arrays import Array, mask_of, operands_of, part_of
from gpuca.tracing.call import Refusal
from gpuca.tracing.draws import Draws
from gpuca.tracing.fields import Field, applied
from gpuca.tracing.functions import looked_up
from gpuca.tracing.operations import truth
from gpuca.tracing.shapes import WHOLE, Part, check_shape
from gpuca.tracing.wiring import COINS, MOST_ODDS, MOST_TOSSES, SURE, Odds

MIRRORED = {np.less: np.greater, np.less_equal: np.greater_equal}
MIRRORED |= {b: a for a, b in MIRRORED.items()}


class Luck:
    """The inputs that all the calls of one function share."""

    def __init__(self, coins: Wires) -> None:
        self.coins = coins
        self.wins: dict[tuple[int, Odds], Wire] = {}
        """By how many odds the call had asked about before, so that equal ones stay apart."""


class Generator(Draws):
    def __init__(self, luck: Luck) -> None:
        self._luck, self._tosses, self._asked = luck, 0, 0

    def random(self, size: Any = None, dtype: DTypeLike = float) -> "Fractions":
        return Fractions(self, self._toss(size))

    def below(self, count: int, size: Any) -> Array:
        place = self._spelled(self._toss(size)) * Number.always(count) // SURE
        return Array(Field(np.dtype(np.int64), place))

    def picked(self, options: NDArray[Any], places: Array) -> Array:
        return looked_up(options, [places])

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

    def under(self, toss: int, thresholds: Table) -> Wire:
        """Odds that all cells share stay out of the circuit even at 0 or 1, for a sweep's sake."""
        values = thresholds.values
        unsure = values[(values > 0) & (values < SURE)] if thresholds.keys else values.ravel()
        asked = [
            *enumerate((Odds(toss, one) for one in dict.fromkeys(unsure.tolist())), self._asked)
        ]
        if len(self._luck.wins.keys() | asked) > MOST_ODDS:
            return ~self._spelled(toss).reaches(thresholds.number())
        self._asked += len(asked)
        wins = (
            thresholds.wire(values == odds.threshold)
            & self._luck.wins.setdefault((n, odds), Wire())
            for n, odds in asked
        )
        return any_of(wins) | (thresholds.wire(values == SURE) if thresholds.keys else NONE)


class Fractions(NDArrayOperatorsMixin):
    """What `rng.random` gives."""

    def __init__(self, generator: Generator, toss: int, part: Part = WHOLE) -> None:
        self._generator, self._toss, self._part = generator, toss, part

    def __getitem__(self, index: Any) -> "Fractions":
        self._part.check_whole()
        mask = mask_of(index) or self.refuse()
        return Fractions(self._generator, self._toss, Part(mask.whole.nonzero))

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

        thresholds = applied(threshold, operands_of(others)).table
        assert thresholds is not None
        below = self._generator.under(self._toss, thresholds)
        result = Array(Field(np.dtype(bool), truth(below if under else ~below)), self._part)
        part_of([result, *others])
        return result

    def refuse(self, *given: object, **named: object) -> NoReturn:
        raise Refusal(
            "a random fraction can only be compared with odds, as in "
            "rng.random(cells.shape) < 0.1: do any arithmetic on the odds, or use rng.integers"
        )

    __array_function__ = __array__ = __bool__ = astype = refuse
