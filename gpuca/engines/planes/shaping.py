"""The shapes of pass that suit a world, its rule and the device's profile. No OpenGL calls."""

from collections.abc import Iterator
from functools import lru_cache

from gpuca.engines.planes.partition import (
    DEEP,
    Column,
    Partition,
    Shape,
    strip_rows,
    strips_of,
)

SHARED_BYTES = 1 << 15
"""What every driver gives a work group."""
CLOSED_WORDS = 24
"""The most in a column that is a whole row, over all planes."""
RESIDENT_STEPS, LOOP_MARGIN = 4096, 2
"""The most in one dispatch, and the rows on each side of a resident world with dead edges."""
MOST_PAIRS = 32
"""Mesa unrolls no longer loop."""
SHALLOWEST = 8
"""A pass that cannot be this deep gains nothing by holding its strips."""
GATES_A_REGISTER = 5
"""A circuit needs about one register for that many gates, for its own wires."""
COLUMN_GATES = 6000
"""Over a row of a column. A large circuit gets a narrow one, or it would be slow to compile."""
FRAGMENT_GATES = 64
"""A deep fragment saves loads and repeats its neighbours' work, so it suits only small circuits."""


@lru_cache(maxsize=256)
def shapes_for(partition: Partition, own: bool) -> list[Shape]:
    """From the deepest down. The last can take a single step."""
    layout, rule, profile = partition.layout, partition.dynamics.rule, partition.profile
    if partition.in_strips:
        held = held_shapes(partition, own) if profile.holds_large else []
        return held or walked_shapes(partition, own)
    kernel = partition.kernel(own)
    simple = (
        not rule.in_blocks and rule.reach == 1 and not rule.wide and kernel.gates <= FRAGMENT_GATES
    )
    column = Column(layout.texel_runs, min(layout.texel_runs, profile.word_runs if simple else 1))
    return [
        Shape(own, column, profile.group_size, depth, depth * kernel.lag + 1)
        for depth in sorted({1, profile.fragment_depth if simple else 1}, reverse=True)
    ]


def column_for(partition: Partition, words: int, closed_words: int) -> Column:
    """Of about that many words in a row of a plane."""
    layout, word_runs = partition.layout, partition.profile.word_runs
    if layout.worlds > 1 and (row := whole_row(partition, closed_words)):
        return row
    words = max(layout.texel_runs, words)
    if layout.worlds > 1 or layout.height > 16 * layout.width:  # worth a kernel of its own
        words = min(words, layout.texel_runs * -(-layout.runs // (layout.texel_runs * word_runs)))
    return Column(words * word_runs, word_runs)


def whole_row(partition: Partition, most_words: int) -> Column | None:
    """A narrow world's row as one column, with no halo if it can do without."""
    layout = partition.layout
    word_runs = partition.profile.word_runs if layout.width > 32 else 1
    words, spare = divmod(layout.width, 32 * word_runs)
    rule = partition.dynamics.rule
    crowded = spare if layout.torus else spare + rule.reach > 32 * word_runs
    if rule.placed or crowded:  # past each edge lie other coins and coordinates
        texel_words = max(1, layout.texel_runs // word_runs)
        words = -(-(words + bool(spare)) // texel_words) * texel_words
        row = Column(words * word_runs, word_runs)
    else:
        row = Column((words + (not layout.torus)) * word_runs, word_runs, halo=False)
    return row if row.ring <= min(most_words, CLOSED_WORDS // layout.planes) else None


def halo_depth(partition: Partition, column: Column) -> int:
    """How many generations a column's halo lasts."""
    cells = 16 if partition.layout.seam else 16 * column.word_runs
    return cells // partition.kernel(own=False).spread


def walked_shapes(partition: Partition, own: bool) -> list[Shape]:
    layout, dynamics, profile = partition.layout, partition.dynamics, partition.profile
    kernel = partition.kernel(own)
    words = min(profile.held_runs, profile.column_words // layout.stride)
    column = column_for(partition, min(words, COLUMN_GATES // partition.kernel(own=False).gates), 6)
    # A strip steps as many rows again as the depth, above and below it.
    tall = strip_rows(layout.height, column.across(layout), profile) >= 32 * DEEP
    worthwhile = 2 * DEEP if tall else DEEP
    if dynamics.rule.random:  # each stage holds its key, and the grains of every source's row
        worthwhile = DEEP // max(1, len(dynamics.source_rows))
    gates = kernel.gates
    most = min(halo_depth(partition, column), worthwhile, profile.turn_gates // gates)
    deepest = 1 if kernel.loop_turns else max(1, 1 << most.bit_length() >> 1)

    def shape(depth: int) -> Shape:
        pairs = min(3, round(profile.turn_gates / (gates * min(depth, DEEP)) + 0.4))
        pairs *= -(-depth // DEEP)  # only a long run gets there, and it repays a long turn
        most = 1 if depth == 1 else 2 if depth < min(DEEP, deepest) else pairs  # a stopgap is short
        pairs = max(1, min(pairs, most, profile.pairs))
        return Shape(own, column, profile.group_size, depth, pairs)

    return [*map(shape, sorted({min(depth, deepest) for depth in profile.depths}, reverse=True))]


def holding(partition: Partition, own: bool, column: Column) -> Shape:
    """With as many rows as the registers take, which may be none, and as large a group as the
    shared memory does. They go by the family's kernel, so that both kernels cut a world alike.
    """
    profile, dynamics, kernel = partition.profile, partition.dynamics, partition.kernel(own=False)
    planes, sources = partition.layout.planes, len(dynamics.source_rows)
    room = profile.held_words - kernel.gates // GATES_A_REGISTER - 2 * sources
    rows = (room // column.ring - kernel.keeps) // planes - 1 - sources
    pairs = max(0, min(rows // 2, 2 * profile.turn_gates // kernel.gates, MOST_PAIRS))
    if kernel.lag > 1 or kernel.loop_turns:  # a holder is handed one pair, and unrolls its loops
        pairs = 0
    handing = SHARED_BYTES // (2 * column.ring * planes * 4 * column.word_runs)
    depth = min(halo_depth(partition, column), DEEP if dynamics.rule.random else 2 * DEEP)
    return Shape(own, column, min(profile.held_group, handing // 32 * 32), depth, pairs, held=True)


def held_shapes(partition: Partition, own: bool) -> list[Shape]:
    """With the widest column that fits, if any does."""
    profile, layout = partition.profile, partition.layout
    widths = range(layout.texel_runs, profile.held_runs + 1, layout.texel_runs)
    shapes = (holding(partition, own, column_for(partition, words, words + 1)) for words in widths)
    if not (fitting := [shape for shape in shapes if shape.pairs and shape.depth >= SHALLOWEST]):
        return []
    shape = fitting[-1]
    while shape.pairs > 1:  # a world too small to keep the device busy is spread more thinly
        thinner = shape._replace(pairs=shape.pairs // 2)
        groups = strips_of(partition, thinner)[0].groups(layout.worlds)
        if groups * shape.group_size > profile.held_lanes:
            break
        shape = thinner
    return [shape]


@lru_cache(maxsize=256)
def resident_shape(partition: Partition, own: bool) -> Shape | None:
    """If one group can hold the whole world."""
    layout, profile = partition.layout, partition.profile
    if not (partition.in_strips and profile.resides) or layout.worlds > 1 or partition.halo_rows:
        return None

    def fitting(column: Column) -> Iterator[Shape]:
        shape, across = holding(partition, own, column), column.across(layout)
        if shape.depth < SHALLOWEST:
            return
        if not column.halo or (across == 1 and not layout.torus):  # no halo needs renewing
            shape = shape._replace(depth=RESIDENT_STEPS)
        rows = layout.height + (0 if layout.torus else 2 * LOOP_MARGIN)
        for pairs in range(1, shape.pairs + 1):
            holders = -(-rows // (2 * pairs))
            last_rows = rows - (holders - 1) * 2 * pairs if layout.torus else 2 * pairs
            if holders * across <= shape.group_size and last_rows >= 2:
                yield shape._replace(pairs=pairs, last_rows=last_rows)

    columns = whole_row(partition, 3 * profile.held_runs), shapes_for(partition, own)[0].column
    return next((shape for column in columns if column for shape in fitting(column)), None)
