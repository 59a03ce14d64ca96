// Loading a row, with what lies past the world's edges.
//
// TORUS: `texel_at` wraps round the texture. That is all it takes, unless the width ends inside
// a texel (SEAM). Otherwise the world is set in cells of state WALL, or in the background of a
// rule that brings empty space to life.
#include "cells_row.glsl"
#include "cells_background.glsl"

// An UNBOUNDED world stores the cells that differ from the background. This goes both ways.
Row as_stored(Row row, int step) {
#if UNBOUNDED
    for (int i = 0; i < RING; i++) row.plane[0].word[i] ^= background(step);
#endif
    return row;
}

// Puts the cells outside the world back, `step` generations into the pass.
void confine(inout Row row, int y, int step) {
#if !TORUS
    Word within_height = all_if(uint(y) < uint(world_size.y));
    for (int p = 0; p < PLANES; p++)
        for (int i = 0; i < RING; i++) {
            Word within = inside.word[i] & within_height;
            Word outside = plane_of(uint(WALL), p) | background(step);
            row.plane[p].word[i] = choose(within, row.plane[p].word[i], outside);
        }
#endif
}

// Whether this column has cells outside the world, in the rows from `top` up to `end`.
bool meets_edge(int top, int end) {
    return top < 0 || end > world_size.y || column == 0 || 32 * (column * RUNS + RUNS + 1) > world_size.x;
}

// Confines rows y and y + 1, fresh from a stage. A rule never changes its walls.
void confine(inout Pair pair, int y, int step) {
#if !WALL
    confine(pair.upper, y, step);
    confine(pair.lower, y + 1, step);
#endif
}

#if SEAM
uniform int tail_start;  // -16 modulo the width

// Lays a row's first cells after its end, and its last cells before its start. `head` is its first
// run, and `tail` and `rest` are the two from `tail_start`.
Bits seamed(Bits bits, uint head, uint tail, uint rest) {
    uint first = head * tiling;
    uint before = moved_east(tail * tiling, 16 - (tail_start & 31))
                | moved_east(rest, 48 - (tail_start & 31));
    for (int i = 0; i < RING; i++) {
        ivec2 ends = world_size.x - 32 * (column * RUNS + runs_of(i));
        Word beyond =
            from_halves(moved_east(first, ends.x), i == WORDS ? before : moved_east(first, ends.y));
        bits.word[i] = choose(inside.word[i], bits.word[i], beyond);
    }
    return bits;
}

void close_seam(inout Row row, int y) {
    Cells head = cells_at(0, y);
    Cells tail = cells_at(tail_start >> 5, y), rest = cells_at((tail_start >> 5) + 1, y);
    for (int p = 0; p < PLANES; p++)
        row.plane[p] = seamed(row.plane[p], run_in(head.plane[p], 0), run_in(tail.plane[p], 0),
                              run_in(rest.plane[p], 0));
}
#endif

Row load_row(int y) {
    uvec4 span[SPAN_TEXELS];
    for (int i = 0; i < SPAN_TEXELS; i++) span[i] = texel_at(span_start() + i, y - band_top);
    Row row = row_of(span);
#if SEAM
    close_seam(row, y);
#endif
    row = as_stored(row, 0);
    confine(row, y, 0);
    return row;
}

Pair load_pair(int y) { return Pair(load_row(y), load_row(y + 1)); }
