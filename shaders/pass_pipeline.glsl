// DEPTH generations at once. Each pair of rows goes through a stage for each generation.
//
// Every loop here runs over the whole of an array. That has Mesa's drivers unroll it at any size,
// if the loops inside it count up by one; a loop left rolled is several times slower.
#include "pass_stage.glsl"

Stage stages[DEPTH];
Pair pairs[PAIRS];

void start_pipeline() {
    for (int s = 0; s < DEPTH; s++) stages[s] = start(s);
}

// Loads `pairs` from row y, and leaves in them as many rows from y - BEHIND.
void turn_pipeline(int y) {
    for (int i = 0; i < PAIRS; i++) pairs[i] = load_pair(y + 2 * i);
#ifdef EACH_PAIR  // a single stage has a loop that stays rolled, and so would any loop round it
#define ADVANCE(i) advance_confined(stages[0], pairs[i], y + 2 * i, 0);
    EACH_PAIR
#else
    for (int s = 0; s < DEPTH; s++)
        for (int i = 0; i < PAIRS; i++) advance_confined(stages[s], pairs[i], y + 2 * i - s * LAG, s);
#endif
}
