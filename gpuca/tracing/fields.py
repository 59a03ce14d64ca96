"""A value for each cell, with a numpy dtype, and elementwise functions of such values.

A field has gates that work it out, or a table of a few narrow numbers, or both. numpy itself fills
the tables in, so they can hold any function, and floats too.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuca.circuits.circuit import gates_behind
from gpuca.circuits.numbers import Number
from gpuca.circuits.tables import Table, index_width
from gpuca.tracing.call import Refusal
from gpuca.tracing.operations import SAME, Gates, truth

NARROW, WIDEST = 6, 16
"""Binary digits: of a table that is kept in case it beats the gates, and of any table."""


@dataclass(frozen=True, eq=False)
class Field:
    dtype: np.dtype[Any]
    built: Number | None = None
    table: Table | None = None

    @cached_property
    def number(self) -> Number | None:
        """None if it is not always a whole number."""
        if self.built or self.table is None:
            return self.built
        return self.table.number() if is_whole(self.table.values) else None

    @property
    def whole(self) -> Number:
        if self.number is None:
            raise Refusal("this must be a whole number: use astype(int) or np.round")
        return self.number

    def keys(self, deep: bool) -> tuple[Number, ...]:
        """Its own number, or if it has none or `deep` is set, those that it is a function of."""
        if self.table is not None and (deep or not self.built):
            return self.table.keys
        return (self.built,) if self.built and self.built.terms else ()

    def over(self, keys: Sequence[Number], deep: bool) -> NDArray[Any]:
        """Its values, with an axis for each of those keys."""
        table = self.table
        if self.built and not (deep and table):
            values = np.array(self.built.values).astype(self.dtype)
            table = Table(self.keys(deep), values if self.built.terms else values.reshape(()))
        assert table is not None
        return table.over(keys)

    @cached_property
    def ranked(self) -> "Field":
        """The same, keyed by its place among its own values, if that takes fewer digits."""
        if self.built or self.table is None:
            return self
        values = self.table.values.ravel()
        _, firsts, kinds = np.unique(values.view(f"V{values.itemsize}"), True, True)  # -0.0 too
        if len(firsts) > 1 << index_width(self.table.keys) >> 1:
            return self
        order = np.argsort(values[firsts], stable=True)
        rank = Table(self.table.keys, np.argsort(order)[kinds].reshape(self.table.values.shape))
        key = rank.number()
        if not key.terms:
            return constant(values[0], self.dtype)
        return Field(self.dtype, table=Table((key,), values[firsts[order]][key.values]))

    def moved(self, down: int, east: int) -> "Field":
        if self.number:
            return Field(self.dtype, self.number.moved(down, east))
        assert self.table is not None
        keys = tuple(key.moved(down, east) for key in self.table.keys)
        return Field(self.dtype, table=Table(keys, self.table.values))


def is_whole(values: NDArray[Any]) -> bool:
    """Whether numbers can stand for them, which they cannot for -0.0."""
    if values.dtype.kind != "f":
        return values.dtype.kind in "biu"
    exact = (np.abs(values) <= 2.0 ** np.finfo(values.dtype).nmant) & (values == np.floor(values))
    return bool((exact & ~(np.signbit(values) & (values == 0))).all())


def number_of(operand: Any) -> Number | None:
    if isinstance(operand, Field):
        return operand.number
    whole = isinstance(operand, int) or is_whole(np.asarray(operand))
    return Number.always(int(operand)) if whole else None


def constant(value: Any, dtype: DTypeLike) -> Field:
    """As an array of that type would hold it."""
    cell = np.empty((), dtype)
    cell[...] = value
    return Field(cell.dtype, number_of(cell), Table((), cell))


def sample_of(operand: Any) -> Any:
    """An array of its type, from which numpy can tell a result's."""
    return np.ones(1, operand.dtype) if isinstance(operand, Field) else operand


def cast(field: Field, dtype: DTypeLike) -> Field:
    return field if field.dtype == dtype else applied(lambda a: a.astype(dtype), [field], SAME)


def applied(
    function: Callable[..., Any],
    operands: Sequence[Any],
    gates: Gates | None = None,
    ranked: bool = False,
) -> Field:
    """An elementwise function of fields and scalars."""
    fields = [operand for operand in operands if isinstance(operand, Field)]
    deep_keys, own_keys = (keys_of(fields, deep) for deep in (True, False))

    def tabulated(keys: tuple[Number, ...], deep: bool) -> Table:
        arrays = (o.over(keys, deep).flatten() if isinstance(o, Field) else o for o in operands)
        return Table(keys, np.reshape(function(*arrays), [len(key.values) for key in keys]))

    built, table = None, None
    if gates:
        dtype = np.asarray(function(*map(sample_of, operands))).dtype
        built = built_as(dtype, gates, [*map(number_of, operands)])
    in_a_sum = built and gates and gates.linear
    if index_width(deep_keys) <= NARROW and not (in_a_sum and len(deep_keys) > 1):
        table = tabulated(deep_keys, deep=True)
    elif not built and index_width(own_keys) > WIDEST and not ranked:
        narrower = [one.ranked if isinstance(one, Field) else one for one in operands]
        return applied(function, narrower, ranked=True)
    elif not in_a_sum and index_width(own_keys) <= (NARROW if built else WIDEST):
        table = tabulated(own_keys, deep=False)
    if table is None:
        if built is None:
            raise too_wide(own_keys)
        return Field(dtype, built)
    if table.values.dtype.kind not in "biuf":
        raise Refusal(f"this gives {table.values.dtype}, and a rule works with real numbers")
    if built and is_whole(table.values):
        built = built.within(int(table.values.min()), int(table.values.max()))
        built = built if in_a_sum else min(built, table.number(), key=gates_in)
    return Field(table.values.dtype, built, table)


def keys_of(fields: Iterable[Field], deep: bool) -> tuple[Number, ...]:
    return tuple(dict.fromkeys(key for field in fields for key in field.keys(deep)))


def too_wide(keys: Sequence[Number]) -> Refusal:
    return Refusal(
        f"this has to be looked up in a table, and what it depends on takes {index_width(keys)} "
        f"bits, where {WIDEST} is the most: add up whole numbers first, "
        "or narrow it with % or np.clip"
    )


def gates_in(number: Number) -> int:
    return sum(wire.sign != "~" for wire in gates_behind(number.index))


def built_as(dtype: np.dtype[Any], gates: Gates, numbers: list[Number | None]) -> Number | None:
    """The result as that type holds it: a whole number wraps round."""
    if None in numbers or not (dtype.kind in "biu" or (dtype.kind == "f" and gates.floats)):
        return None
    if (exact := gates.build(*numbers)) is None:
        return None
    if dtype.kind == "b":
        return truth(exact.nonzero)
    if dtype.kind == "f":
        return exact if exact.width <= np.finfo(dtype).nmant else None
    if np.iinfo(dtype).min <= exact.least and exact.most <= np.iinfo(dtype).max:
        return exact
    return Number.spelled(exact.digits(8 * dtype.itemsize), signed=dtype.kind == "i")
