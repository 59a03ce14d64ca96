// A traced rule, as a stage (pass_stage.glsl). NEXT_ROW comes from gpuca/circuits/stages.py:
//
//   struct Kept                 the wires that it keeps from the rows above
//   Kept nothing_kept(Bits none)
//   Row next_row(inout Kept, Row fed, int y, int step, uvec2 key)
//                               takes row y; gives row y - LAG, a generation on
#include "traced_inputs.glsl"
#include NEXT_ROW

struct Stage { Kept kept; uvec2 key; };

Stage start(int step) {
    return Stage(nothing_kept(everywhere(false)), RANDOM != 0 ? key_of(step) : uvec2(0u));
}

int pair_start(int y) { return y; }

void advance(inout Stage stage, inout Pair pair, int y, int step) {
    pair.upper = next_row(stage.kept, pair.upper, y, step, stage.key);
    pair.lower = next_row(stage.kept, pair.lower, y + 1, step, stage.key);
}
