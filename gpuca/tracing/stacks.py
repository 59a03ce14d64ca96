"""Arrays that are piled up, as by `np.stack`, and what numpy's functions make of the pile."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike

from gpuca.tracing.arrays import FUNCTIONS, WHOLE_GRID, Array
from gpuca.tracing.call import CALL, Refusal
from gpuca.tracing.functions import astype, choose, coordinate, filled, stands_for, where
from gpuca.tracing.shapes import check_shape

LAYERWISE = np.astype, np.clip, np.copy, np.isin, np.round, np.where


class Stack(NDArrayOperatorsMixin):
    def __init__(self, layers: Iterable[Array]) -> None:
        self.layers = [*layers]

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.layers[0].dtype

    @property
    def shape(self) -> tuple[Any, ...]:
        return len(self), *self.layers[0].shape

    def __len__(self) -> int:
        return len(self.layers)

    def __iter__(self) -> Iterator[Array]:
        return iter(self.layers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Stack(self.layers[index])
        if not isinstance(index, int | np.integer):
            raise Refusal("a stack takes one number as its index: use np.choose(index, stack)")
        return self.layers[index]

    def __setitem__(self, index: int, value: Any) -> None:
        self[index][...] = value

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        if (function := getattr(np, name, None)) not in (*LAYERWISE, *REDUCTIONS) or name == "sort":
            raise Refusal(f"a stack's .{name} cannot be traced: work on each array in a list")
        return partial(function, self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **named: Any) -> Any:
        if method == "reduce":
            return reduced(ufunc, *inputs, **{"axis": 0, **named})
        if method != "__call__" or named.keys() - {"out"}:
            raise Refusal(f"this {ufunc.__name__} cannot be traced: work on each array in a list")
        result = self.layerwise(ufunc, *inputs)
        for target in named.get("out", ()):
            self.layerwise(np.copyto, target, result)
        return named.get("out", [result])[0]

    def __array_function__(self, function: Any, types: Any, given: Any, named: Any) -> Any:
        if function in LAYERWISE:
            return self.layerwise(partial(function, **named), *given)
        if function not in (*REDUCTIONS, np.choose, np.take_along_axis, np.stack):
            raise Refusal(f"np.{function.__name__} cannot take a stack: use it on each array")
        return FUNCTIONS[function](*given, **named)

    def layerwise(self, function: Callable[..., Any], *given: Any) -> "Stack":
        """An array of shape (layers, 1, 1) has a value for each layer."""

        def spread(one: Any) -> Iterable[Any]:
            if isinstance(one, np.ndarray) and one.shape[1:] == (1,) * CALL.get().ndim:
                one = one.ravel()
            elif not isinstance(one, Stack):
                one = [one]
            return [*one] * (len(self) if len(one) == 1 else 1)

        return Stack(function(*layer) for layer in zip(*map(spread, given), strict=True))

    __bool__, __array__ = Array.__bool__, Array.__array__


@stands_for(np.stack)
def stack(arrays: Iterable[Any], axis: int = 0, *, dtype: DTypeLike | None = None) -> Stack:
    if axis != 0 or isinstance(arrays, Array) or not all(isinstance(a, Array) for a in arrays):
        raise Refusal("only arrays of the grid can be stacked, and only along axis 0")
    for array in arrays:
        array.part.check_whole()
    dtype = np.result_type(*(array.dtype for array in arrays)) if dtype is None else dtype
    return Stack(astype(array, dtype) for array in arrays)


@stands_for(np.asarray, np.asanyarray, np.ascontiguousarray)
def asarray(a: Any, dtype: DTypeLike | None = None, *, copy: bool | None = None) -> Any:
    if not isinstance(a, Array):
        return stack(a, dtype=dtype)
    return astype(a, a.dtype if dtype is None else dtype, copy=bool(copy))


FUNCTIONS[np.array] = partial(asarray, copy=True)


@stands_for(np.indices)
def indices(dimensions: Any) -> Stack:
    check_shape(dimensions)
    return Stack(map(coordinate, "yx"[-CALL.get().ndim :]))


@stands_for(np.take_along_axis)
def take_along_axis(arr: Any, indices: Any, axis: int) -> Stack:
    return Stack(choose(index, layers_of(arr, axis)) for index in layers_of(indices, axis))


def layers_of(arrays: Any, axis: int | None) -> list[Array]:
    if isinstance(arrays, Array) or axis != 0:
        raise Refusal(f"{WHOLE_GRID}, and add up arrays with a + b or np.sum([a, b], axis=0)")
    return stack(arrays).layers


def reduced(
    ufunc: np.ufunc, a: Any, axis: int | None = None, dtype: DTypeLike | None = None
) -> Any:
    layers = layers_of(a, axis)
    dtype = ufunc.reduce(np.ones(1, layers[0].dtype), dtype=dtype).dtype
    return reduce(ufunc, (astype(layer, dtype) for layer in layers))


def mean(a: Any, axis: int | None = None) -> Any:
    layers = layers_of(a, axis)
    return reduced(np.add, layers, 0, np.mean(np.ones(1, layers[0].dtype)).dtype) / len(layers)


def place_of_best(beats: np.ufunc, a: Any, axis: int | None = None) -> Array:
    (best, *others), place = layers_of(a, axis), filled(0, np.intp)
    for number, layer in enumerate(others, 1):
        better = beats(layer, best)
        best, place = where(better, layer, best), where(better, number, place)
    return place


def sort(a: Any, axis: int = -1) -> Stack:
    layers: list[Any] = layers_of(a, axis)
    for turn in range(len(layers)):
        for place in range(turn % 2, len(layers) - 1, 2):
            pair = layers[place : place + 2]
            layers[place : place + 2] = np.minimum(*pair), np.maximum(*pair)
    return Stack(layers)


def median(a: Any, axis: Any = None) -> Any:
    layers = sort(a, axis).layers
    return mean(layers[(len(layers) - 1) // 2 : len(layers) // 2 + 1], 0)


REDUCTIONS: dict[Any, Callable[..., Any]] = {
    np.sum: partial(reduced, np.add),
    np.prod: partial(reduced, np.multiply),
    np.any: partial(reduced, np.logical_or),
    np.all: partial(reduced, np.logical_and),
    np.max: partial(reduced, np.maximum),
    np.amax: partial(reduced, np.maximum),
    np.min: partial(reduced, np.minimum),
    np.amin: partial(reduced, np.minimum),
    np.argmax: partial(place_of_best, np.greater),
    np.argmin: partial(place_of_best, np.less),
    np.count_nonzero: lambda a, axis=None: np.sum(Stack(layers_of(a, axis)) != 0, axis=0),
    np.mean: mean,
    np.median: median,
    np.sort: sort,
}
FUNCTIONS.update(REDUCTIONS)
