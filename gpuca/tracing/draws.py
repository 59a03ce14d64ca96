"""The part of numpy's `Generator` that a rule can use, on stand-ins and on real arrays alike."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

MOST_INTEGERS = 1 << 16


class Draws(ABC):
    """Each draw is made of tosses, which give every cell a fraction of its own."""

    @abstractmethod
    def random(self, size: Any = None, dtype: DTypeLike = float) -> Any: ...

    @abstractmethod
    def below(self, count: int, size: Any) -> Any:
        """The next toss's fractions times `count`, rounded down to int64."""

    def picked(self, options: NDArray[Any], places: Any) -> Any:
        return options[places]

    def integers(
        self,
        low: int,
        high: int | None = None,
        size: Any = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if not 0 < (count := len(range(low, high)) + endpoint * (low <= high)) <= MOST_INTEGERS:
            raise ValueError(f"integers chooses among 1 to {MOST_INTEGERS:,}, and not {count:,}")
        return (self.below(count, size) + int(low)).astype(dtype)

    def uniform(self, low: float = 0, high: float = 1, size: Any = None) -> Any:
        fractions = self.random(size)
        return fractions if (low, high) == (0, 1) else low + (high - low) * fractions

    def binomial(self, n: int, p: Any, size: Any = None) -> Any:
        size = np.shape(p) if size is None else size
        return sum((self.random(size) < p).astype(np.int64) for _ in range(n))

    def choice(
        self, a: Any, size: Any = None, replace: bool = True, p: ArrayLike | None = None
    ) -> Any:
        options = np.asarray(a) if np.ndim(a) else np.arange(a)
        if options.ndim != 1 or not options.size or not replace:
            raise ValueError("choice takes a list of numbers, and puts each back")
        if p is None:
            return self.picked(options, self.below(len(options), size))
        odds = np.asarray(p, float)
        if odds.shape != options.shape or odds.min() < 0 or not np.isclose(odds.sum(), 1):
            raise ValueError("p must have odds for each choice, which add up to 1")
        fractions = self.random(size)
        reached = sum((fractions >= end).astype(np.int64) for end in np.cumsum([0, *odds[:-1]]))
        return self.picked(options, reached - 1)
