// One pass: an invocation walks down a strip of one column, and feeds its rows to the pipeline.
#include "pass_storing.glsl"
#include "pass_pipeline.glsl"
#include HOOKS

void main() {
    enter_column(enter_strip(my_group()));
    start_pipeline();
    for (int y = pair_start(strip_top - BEHIND); y - BEHIND < strip_end; y += 2 * PAIRS) {
        before_turn(y);
        turn_pipeline(y);
        for (int i = 0; i < PAIRS; i++) store_pair(pairs[i], y + 2 * i - BEHIND, DEPTH);
    }
    after_strip();
}
