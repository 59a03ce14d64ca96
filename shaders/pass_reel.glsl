// The reel on which a pass leaves the generations that it goes through, for the host to read later.
#include "pass_storing.glsl"

// Packed, as (worlds, frames, height, SHOWN_PLANES, runs): see gpuca/base/packing.py.
layout(std430, binding = 2) writeonly buffer Reel { uint reel[]; };
uniform int frames;
uniform int first_frame;  // of this pass

// `frame` counts from the pass's first.
void film(Row row, int y, int frame) {
    int runs = (world_size.x + 31) >> 5, world = place.y * sheet.x + place.x;
    int first = ((world * frames + first_frame + frame) * world_size.y + y) * SHOWN_PLANES * runs + column * RUNS;
    for (int p = 0; p < SHOWN_PLANES; p++)
        for (int run = 0; run < RUNS; run++) {
            Word word = row.plane[p].word[run / WORD_RUNS];
            if (y >= strip_top && y < strip_end && column * RUNS + run < runs)
                reel[first + p * runs + run] = run_in(word, run % WORD_RUNS);
        }
}
