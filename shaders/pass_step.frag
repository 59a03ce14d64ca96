// One pass, a texel a fragment: a single turn of the pipeline, over BEHIND + 1 PAIRS.
// The compiler drops the rows that the result does not depend on.
#include "cells_sampled.glsl"
#include "pass_pipeline.glsl"

out uvec4 next_texel;

void main() {
    ivec2 here = enter_fragment();
    enter_column(here.x / COLUMN_TEXELS);
    int y = band_top + here.y, first = pair_start(y - BEHIND);
    start_pipeline();
    turn_pipeline(first);

    Pair last = pairs[BEHIND];
    for (int i = 0; i < COLUMN_TEXELS; i++)
        if (i == here.x % COLUMN_TEXELS)
            next_texel = first == y - BEHIND ? texel_of(as_stored(last.upper, DEPTH), i)
                                            : texel_of(as_stored(last.lower, DEPTH), i);
}
