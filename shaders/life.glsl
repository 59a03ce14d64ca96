// Life-like rules, as a stage of the pipeline in step.comp. Each row is summed across once, and
// the sums of three rows give the middle one's next generation.
//
// CIRCUIT supplies `next_state(far, near, other, alive)`. `near` and `other` are the two rows that
// both results of a pair depend on, so the compiler shares whatever is made of those alone.
#include "edges.glsl"
#include CIRCUIT

struct RowSums { Sum word[RING]; };
struct Stage { RowSums older; RowSums newer; Bits newer_cells; };

// Each cell with its west and east neighbours.
RowSums sum_across(Bits cells) {
    Bits west = west_of(cells), east = east_of(cells);
    RowSums sums;
    for (int i = 0; i < RING; i++) sums.word[i] = full_add(west.word[i], east.word[i], cells.word[i]);
    return sums;
}

Stage start(int step) {
    Bits dead;
    for (int i = 0; i < RING; i++) dead.word[i] = NONE;
    return Stage(sum_across(dead), sum_across(dead), dead);
}

int feed_row(int y) { return y; }

void advance(inout Stage stage, inout Pair pair, int y, int step) {
    Bits upper_cells = pair.upper.plane[0], lower_cells = pair.lower.plane[0];
    RowSums upper = sum_across(upper_cells), lower = sum_across(lower_cells);
    for (int i = 0; i < RING; i++) {
        pair.upper.plane[0].word[i] = next_state(
            stage.older.word[i], stage.newer.word[i], upper.word[i], stage.newer_cells.word[i]);
        pair.lower.plane[0].word[i] = next_state(
            lower.word[i], stage.newer.word[i], upper.word[i], upper_cells.word[i]);
    }
    confine(pair.upper, y - 1);
    confine(pair.lower, y);
    stage = Stage(upper, lower, lower_cells);
}
