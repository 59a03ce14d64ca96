"""Turns a rule into machine code that takes four leaves to the future of their middle.

A leaf has 256 bits, so the more states, the fewer cells. A circuit works on all four leaves at
once, as a vector with a number for each row. A rule tree is walked for each cell.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numpy.typing import NDArray

from gpuca.base.interrupts import uninterrupted
from gpuca.rules.rule import Rule, Walk
from gpuca.tracing.wiring import Wiring

LEAF_BYTES = 32
BYTE, INDEX, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)


@dataclass(frozen=True)
class Stepper:
    side: int
    planes: int
    """Of a leaf, each with its rows in turn. With none, a leaf has a byte a cell."""
    address: int
    table: NDArray[np.uint32]
    owner: object = field(repr=False)
    """It keeps the code alive."""

    def encode(self, leaves: NDArray[np.uint8]) -> NDArray[np.int64]:
        """(leaves, 4)."""
        octets = cells = leaves.reshape(len(leaves), -1)
        if self.planes:
            planes = (cells & 1 << plane for plane in range(self.planes))
            octets = np.hstack([np.packbits(bits, 1, bitorder="little") for bits in planes])
        words = np.zeros((len(leaves), LEAF_BYTES), np.uint8)
        words[:, : octets.shape[1]] = octets
        return words.view(np.int64)

    def decode(self, words: NDArray[np.int64]) -> NDArray[np.uint8]:
        octets = np.unpackbits(words.view(np.uint8), bitorder="little") if self.planes else words
        planes = octets.view(np.uint8).reshape(len(words), -1, self.side, self.side)
        cells = planes[:, 0]
        for plane in range(1, self.planes):
            cells = cells | planes[:, plane] * np.uint8(1 << plane)
        return cells


class Function:
    """void step(records, north, south, result, generations, time, table), while it is written."""

    def __init__(self) -> None:
        self.module = ir.Module()
        self.code = ir.Function(self.module, ir.FunctionType(ir.VoidType(), [WORD] * 7), "step")
        self.build = ir.IRBuilder(self.code.append_basic_block())
        self.records, *pairs, self.result, self.generations, self.time, self.table = self.code.args
        self.parts = [
            [self.build.and_(pair, WORD(0xFFFFFFFF)), self.build.lshr(pair, WORD(32))]
            for pair in pairs
        ]

    def pointer(self, record: Any, kind: Any, place: int = 0) -> Any:
        """To one of the values of that kind that a record is."""
        address = self.build.add(self.records, self.build.mul(record, WORD(LEAF_BYTES)))
        return self.build.gep(self.build.inttoptr(address, kind.as_pointer()), [INDEX(place)])

    def picked(self, first: Any, second: Any, places: Sequence[int]) -> Any:
        """A vector of some numbers of two others."""
        order = ir.VectorType(INDEX, len(places))([INDEX(int(place)) for place in places])
        return self.build.shuffle_vector(first, second, order)

    def variable(self, value: Any) -> Any:
        self.build.store(value, place := self.build.alloca(value.type))
        return place

    @contextmanager
    def each_generation(self) -> Iterator[Any]:
        """Writes a loop, and gives the time in it."""
        build = self.build
        now, end = self.variable(self.time), build.add(self.time, self.generations)
        build.branch(start := self.code.append_basic_block())
        build.position_at_end(start)
        with build.if_then(build.icmp_unsigned("!=", time := build.load(now), end), likely=True):
            yield time
            build.store(build.add(time, WORD(1)), now)
            build.branch(start)


@dataclass(frozen=True)
class Plane:
    """A bit for each cell of four leaves, which are a torus: no wrong cell reaches the middle."""

    function: Function
    rows: Any

    def _made(self, gate: Callable[..., Any], *others: Any) -> "Plane":
        return Plane(self.function, gate(self.rows, *others))

    def __and__(self, other: "Plane") -> "Plane":
        return self._made(self.function.build.and_, other.rows)

    def __or__(self, other: "Plane") -> "Plane":
        return self._made(self.function.build.or_, other.rows)

    def __xor__(self, other: "Plane") -> "Plane":
        return self._made(self.function.build.xor, other.rows)

    def __invert__(self) -> "Plane":
        return self._made(self.function.build.not_)

    def moved(self, down: int, east: int) -> "Plane":
        build, kind = self.function.build, self.rows.type
        order = row_order(kind.count)
        places = np.argsort(order)[(order - down) % kind.count]
        rows = self.function.picked(self.rows, self.rows, places.tolist())
        return Plane(self.function, (build.shl if east > 0 else build.lshr)(rows, kind(abs(east))))


def row_order(count: int) -> NDArray[np.intp]:
    """A vector of 32 rows takes several registers. With neighbouring rows in different ones, moving
    them all down is mostly a matter of names."""
    return np.arange(count).reshape(-1, 4 if count == 32 else 1).T.ravel()


def write_circuit(function: Function, wiring: Wiring, rule: Rule, side: int, planes: int) -> None:
    build, order = function.build, row_order(2 * side)
    rows = ir.VectorType(ir.IntType(2 * side), 2 * side)
    # Rows of four cells are not whole bytes, so a leaf's plane is cast from one long number.
    whole_plane, leaf_rows = ir.IntType(side * side), ir.VectorType(ir.IntType(side), side)

    def loaded(plane: int) -> Any:
        halves = []
        for pair in function.parts:
            numbers = (
                build.load(function.pointer(leaf, whole_plane, plane), align=1) for leaf in pair
            )
            west, east = (build.bitcast(number, leaf_rows) for number in numbers)
            both = function.picked(
                west, east, np.arange(2 * side).reshape(2, -1).T.ravel().tolist()
            )
            halves.append(build.bitcast(both, ir.VectorType(rows.element, side)))
        return function.picked(halves[0], halves[1], order.tolist())

    def everywhere(number: Any, place: Any) -> Plane:
        digit = build.sext(build.trunc(build.lshr(number, place), ir.IntType(1)), rows.element)
        first = build.insert_element(rows(None), digit, INDEX(0))
        return Plane(function, function.picked(first, first, [0] * rows.count))

    def background(time: Any) -> Plane:
        return everywhere(WORD(rule.background.value), build.and_(time, WORD(1)))

    variables = [function.variable(loaded(plane)) for plane in range(planes)]
    with function.each_generation() as time:
        cells = [Plane(function, build.load(variable)) for variable in variables]
        cells[0] ^= background(time)
        # Rules that tell places apart see only whether they are odd. A leaf's first row is.
        odd = {"x": rows(int("10" * side, 2)), "y": rows([int(row % 2) - 1 for row in order])}
        inputs = {name: [Plane(function, value)] for name, value in odd.items()} | {"cells": cells}
        digits = range(1 + max(wiring.used.get("generation", [-1])))
        inputs["generation"] = [everywhere(time, WORD(place)) for place in digits]
        padded = (
            [*inputs.get(name, []), *cells[:1] * (width or 0)][:width]
            for name, width in wiring.circuit.inputs
        )
        cells = wiring.circuit(*padded)
        cells[0] ^= background(build.add(time, WORD(1)))
        for plane, variable in zip(cells, variables, strict=True):
            build.store(plane.rows, variable)

    inner = np.argsort(order)[side // 2 :][:side].tolist()
    build.store(
        ir.IntType(8 * LEAF_BYTES)(0),
        function.pointer(function.result, ir.IntType(8 * LEAF_BYTES)),
        1,
    )
    for place, variable in enumerate(variables):
        plane = build.load(variable)
        plane = function.picked(plane, plane, inner)
        plane = build.trunc(build.lshr(plane, plane.type(side // 2)), leaf_rows)
        build.store(
            build.bitcast(plane, whole_plane),
            function.pointer(function.result, whole_plane, place),
            1,
        )


def write_walk(function: Function, walk: Walk, side: int) -> NDArray[np.uint32]:
    """Returns the table, in which each branch is the place of the next node."""
    build, half = function.build, side // 2
    starts = np.cumsum([level.size for level in walk.levels])
    inner = (
        start + level * level.shape[1]
        for start, level in zip(starts, walk.levels[:-1], strict=False)
    )
    table = np.concatenate([*inner, walk.levels[-1]], axis=None).astype(np.uint32)
    first = build.inttoptr(function.table, INDEX.as_pointer())

    def next_state(cells: dict[tuple[int, int], Any], y: int, x: int) -> Any:
        node = WORD(0)
        for down, east in walk.places:
            branch = build.gep(first, [build.add(node, cells[y + down, x + east])])
            node = build.zext(build.load(branch), WORD)
        return node

    def needed(generations: int) -> list[tuple[int, int]]:
        found = {(half + y, half + x) for y in range(side) for x in range(side)}
        for _ in range(generations):
            found = {(y + down, x + east) for y, x in found for down, east in walk.places}
        return sorted(found)

    for generations in range(half + 1):
        with build.if_then(build.icmp_unsigned("==", function.generations, WORD(generations))):
            cells = {}
            for y, x in needed(generations):
                leaf = function.parts[y // side][x // side]
                state = build.load(function.pointer(leaf, BYTE, y % side * side + x % side))
                cells[y, x] = build.zext(state, WORD)
            for left in reversed(range(generations)):
                cells = {cell: next_state(cells, *cell) for cell in needed(left)}
            for word in range(LEAF_BYTES // 8):
                octets = WORD(0)
                for place, state in enumerate([*cells.values()][8 * word :][:8]):
                    octets = build.or_(octets, build.shl(state, WORD(8 * place)))
                build.store(octets, function.pointer(function.result, WORD, word))
    return table


@uninterrupted()
def stepper_for(rule: Rule) -> Stepper:
    function, update, planes = Function(), rule.update, rule.states[-1].bit_length()
    side, table = 16 if planes == 1 else 8 if planes <= 4 else 4, np.zeros(0, np.uint32)
    if isinstance(update, Wiring):
        write_circuit(function, update, rule, side, planes)
    elif update:
        side, planes = 4, 0
        table = write_walk(function, update, side)
    function.build.ret_void()

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten(), jit=True
    )
    module = binding.parse_assembly(str(function.module))
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.run(module, binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
    engine = binding.create_mcjit_compiler(module, machine)
    return Stepper(side, planes, engine.get_function_address("step"), table, engine)
