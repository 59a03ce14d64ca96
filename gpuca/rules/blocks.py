"""Two-state rules on Margolus blocks."""

import re
from dataclasses import dataclass
from functools import cached_property

from gpuca.circuits.circuit import Circuit, Wire, Wires, choose
from gpuca.circuits.formulas import formula
from gpuca.rules.kernel import Kernel
from gpuca.rules.rule import Background, Rule
from gpuca.tracing.wiring import Wiring, inputs_for

FULL = 15


@dataclass(frozen=True)
class BlockTable(Rule):
    """What each block becomes. Its cells count 1 and 2 in the top row, and 4 and 8 below."""

    table: tuple[int, ...]

    family = "blocks"
    in_blocks = True

    @property
    def name(self) -> str:
        return "MS,D" + ";".join(map(str, self.table))

    @property
    def states(self) -> tuple[int, ...]:
        return (0, 1)

    @property
    def needs_bounds(self) -> bool:
        return self.table[0] != 0 and not (self.table[0] == FULL and self.table[FULL] in (0, FULL))

    @property
    def background(self) -> Background:
        return Background.of(
            self.table[0] == FULL and not self.needs_bounds, self.table[FULL] == FULL
        )

    @cached_property
    def kernel(self) -> Kernel:
        circuit = Circuit.of(self._next_column, column=2, beside=2)
        return Kernel(
            "rule_blocks.glsl", 10 + circuit.gates // 2, {}, {"next_column": circuit}, keeps=0
        )

    @cached_property
    def update(self) -> Wiring:
        inputs = inputs_for(2)
        cell, odd = inputs["cells"][0], inputs["generation"][0]
        left, top = ~(inputs["x"][0] ^ odd), ~(inputs["y"][0] ^ odd)
        other = choose(top, cell.moved(-1, 0), cell.moved(1, 0))
        column = [choose(top, cell, other), choose(top, other, cell)]
        beside = [choose(left, one.moved(0, -1), one.moved(0, 1)) for one in column]
        later = choose(top, *self._next_column(column, beside, left))
        return Wiring(2, Circuit.between(inputs, [later]))

    def _next_column(self, column: Wires, beside: Wires, left: Wire) -> Wires:
        """A column of a block is its upper cell and its lower one. `left` is which column it is."""

        def cell(row: int, inputs: int) -> int:
            is_left, seen = divmod(inputs, 16)
            block = seen if is_left else (seen & 0b0101) << 1 | (seen & 0b1010) >> 1
            return self.table[block] >> (2 * row + 1 - is_left) & 1

        inputs = column[0], beside[0], column[1], beside[1], left
        return [formula(inputs, {n: cell(row, n) for n in range(32)}) for row in (0, 1)]


def parse_blocks(text: str) -> BlockTable | None:
    match = re.fullmatch(r"(?:ms,d|m)(\d{1,4}(?:[;,]\d{1,4})*);?", text.lower())
    if match is None:
        return None
    table = tuple(map(int, re.split("[;,]", match[1])))
    if len(table) != 16 or max(table) > FULL:
        raise ValueError("a block table has 16 entries, each from 0 to 15")
    return BlockTable(table)
