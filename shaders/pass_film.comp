// As pass_step.comp, but every stage also leaves its rows on a reel, which the host reads afterwards.
#include "pass_storing.glsl"
#include "pass_stage.glsl"

// Packed, as (worlds, frames, height, SHOWN_PLANES, runs): see gpuca/base/packing.py.
layout(std430, binding = 2) writeonly buffer Reel { uint reel[]; };
uniform int frames;
uniform int first_frame;  // of this pass

void film(Row row, int y, int step) {
    int runs = (world_size.x + 31) >> 5, frame = (place.y * sheet.x + place.x) * frames + first_frame + step;
    int first = (frame * world_size.y + y) * SHOWN_PLANES * runs + column * RUNS;
    for (int p = 0; p < SHOWN_PLANES; p++)
        for (int run = 0; run < RUNS; run++) {
            Word word = row.plane[p].word[run / WORD_RUNS];
            if (y >= strip_top && y < strip_end && column * RUNS + run < runs)
                reel[first + p * runs + run] = run_in(word, run % WORD_RUNS);
        }
}

void main() {
    enter_column(enter_strip(int(gl_WorkGroupID.x)));
    Stage stages[DEPTH];
    for (int s = 0; s < DEPTH; s++) stages[s] = start(s);
    for (int y = pair_start(strip_top - DEPTH); y - DEPTH < strip_end; y += 2) {
        Pair pair = load_pair(y);
        for (int s = 0; s < DEPTH; s++) {
            advance_confined(stages[s], pair, y - s, s);
            film(pair.upper, y - s - 1, s);
            film(pair.lower, y - s, s);
        }
        store_pair(pair, y - DEPTH, DEPTH);
    }
}
