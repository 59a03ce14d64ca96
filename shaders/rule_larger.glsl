// Larger than Life, for pass_wide.comp.
//
// A cell's neighbourhood is that of the cell to its west, but for one cell gained and one lost in
// each row. So only the cell before the texel is counted in full. The texel's own cells each keep a
// rise, which is their gains less their losses, and their counts are the running sum of the rises.
// A count starts from FLOOR, so that negative weights never take it below 0.
#include "rule_larger_rows.glsl"

// Word lives(Word count[COUNT_DIGITS], Word alive)
#include CIRCUITS

// A binary number for each cell of a run, with a word for each digit, in two's complement.
struct Rise { uint digit[RISE_DIGITS]; };
struct Count { uint digit[COUNT_DIGITS]; };

int first_y;          // of the strip
ivec2 counts_before;  // of the cell before the texel, and of the one before that
Rise rises[TEXEL_RUNS];

void forget_rows() {
    counts_before = ivec2(-(FLOOR));
    for (int i = 0; i < TEXEL_RUNS; i++)
        for (int d = 0; d < RISE_DIGITS; d++) rises[i].digit[d] = NONE;
}

void count_up_and_down(inout Rise rise, uint up, uint down) {
    uint carry = up ^ down;
    for (int d = 0; d < RISE_DIGITS; d++) {
        uint old = rise.digit[d];
        rise.digit[d] = old ^ carry;
        carry &= old ^ down;
    }
}

void add_row(Windows row) {
    counts_before += row.before;
    for (int i = 0; i < TEXEL_RUNS; i++)
        count_up_and_down(rises[i], row.gained.run[i], row.lost.run[i]);
}

// void add_rows(int y, bool upside_down), and for a SQUARE void slide_to(int y)
#include COUNTING

Count plus(Count a, Count b) {
    uint carry = NONE;
    for (int d = 0; d < COUNT_DIGITS; d++) {
        Sum sum = full_add(a.digit[d], b.digit[d], carry);
        a.digit[d] = sum.ones;
        carry = sum.twos;
    }
    return a;
}

// Adds to each cell's number that of the cell so far to its west, if the run has one.
Count plus_western(Count count, int cells) {
    Count western;
    for (int d = 0; d < COUNT_DIGITS; d++) western.digit[d] = count.digit[d] << cells;
    return plus(count, western);
}

// The counts of a run. Each doubling sums twice as many rises.
Count counts_after(Count previous, Rise rise) {
    Count own, last;
    for (int d = 0; d < COUNT_DIGITS; d++) {
        own.digit[d] = rise.digit[min(d, RISE_DIGITS - 1)];
        ivec2 ends = ivec2(previous.digit[d], previous.digit[d] << (STEP - 1)) >> 31;
        last.digit[d] = STEP == 1 ? uint(ends.x) : choose(EVEN_CELLS, uint(ends.y), uint(ends.x));
    }
    if (STEP == 1) own = plus_western(own, 1);
    own = plus_western(plus_western(plus_western(plus_western(own, 2), 4), 8), 16);
    return plus(own, last);
}

void count_afresh(int y, bool upside_down) {
    forget_rows();
    add_rows(y, upside_down);
}

// Which of the texel's cells live next, by the rows that have been added.
Block verdicts(Cells runs[TEXEL_RUNS]) {
    Count count;  // of the run before, where only the last cells matter
    for (int d = 0; d < COUNT_DIGITS; d++) {
        uvec2 last = uvec2(counts_before) << (31 - d);
        count.digit[d] = STEP == 1 ? last.x : choose(1u << 31, last.x, last.y >> 1);
    }
    Block living;
    for (int i = 0; i < TEXEL_RUNS; i++) {
        count = counts_after(count, rises[i]);
        living.run[i] = lives(count.digit, alive_in(runs[i]));
    }
    return living;
}

// The cells whose x + y is odd. The rows of a band's halo may lie past the end of a torus.
uint odd_cells(int y) {
    y += y < 0 || y >= world_size.y ? world_size.y : 0;
    return EVEN_CELLS << (~y & 1);
}

void start_strip(int x, int y) {
    first_run = first_run_of(x);
    first_y = y;
    if (SQUARE != 0) count_afresh(y, false);
}

uvec4 next_texel(int x, int y) {
#if SQUARE
    if (y > first_y) slide_to(y);
#else
    count_afresh(y, false);
#endif
    Cells runs[TEXEL_RUNS];
    for (int i = 0; i < TEXEL_RUNS; i++) runs[i] = cells_near(0, i, y);
    Block living = verdicts(runs);
#if TRIANGULAR
    count_afresh(y, true);
    Block flipped = verdicts(runs);
    for (int i = 0; i < TEXEL_RUNS; i++)
        living.run[i] = choose(odd_cells(y), flipped.run[i], living.run[i]);
#endif
    for (int i = 0; i < TEXEL_RUNS; i++) {
        runs[i] = next_cells(runs[i], living.run[i], NONE);
        if (UNBOUNDED != 0) runs[i].plane[0] ^= background(1);
    }
    return texel_from(runs, x, world_size.x);
}
