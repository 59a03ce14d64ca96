// Many generations of a world of one row, which go on a reel. An invocation holds a column.
//
// A column's halo lasts DEPTH generations. If a group holds WHOLE_ROWS, it works in place, renews the
// halos from the texture, and so takes any number.
#if WHOLE_ROWS
#define IN_PLACE
#endif
#include "pass_reel.glsl"
#include "pass_stage.glsl"

uniform int steps;
uniform int every;       // steps between frames
uniform int first_wait;  // steps before this pass's first frame

// On a torus every row is the one row.
Row seen_from(Row row, int y, int step) {
    confine(row, y, step);
    return row;
}

// Feeds a fresh stage the rows within reach. The compiler drops all that row 0 does not depend on.
Row next_of(Row row, int step) {
    Stage stage = start(step);
    Pair pair;
#define FEED(y) pair = Pair(seen_from(row, y, step), seen_from(row, y + 1, step)); advance(stage, pair, y, step);
    EACH_FEED
    return seen_from(pair.upper, 0, step + 1);
}

void main() {
    enter_column(enter_strip(int(gl_WorkGroupID.x)));
    int frame = 0, wait = first_wait;
    for (int first = 0; first < steps; first += DEPTH) {
        Row row = seen_from(load_row(0), 0, first);
        int end = min(first + DEPTH, steps);
        for (int step = first; step < end; step++) {
            row = next_of(row, step);
            if (--wait == 0) {
                film(row, 0, frame++);
                wait = every;
            }
        }
        barrier();
        store_row(row, 0, end);
        memoryBarrierImage();
        barrier();
    }
}
