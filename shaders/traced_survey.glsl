// A survey for sleep_survey.comp, on traced rules. RESTLESS is like the NEXT_ROW of
// traced_stage.glsl, but its first plane marks the cells that may change, whatever the luck.
#include "traced_inputs.glsl"
#include RESTLESS

#define Survey Kept

Survey start_survey() { return nothing_kept(everywhere(false)); }

int first_fed(int y) { return y - LAG; }

bvec2 look(inout Survey survey, Pair before, Pair fed, int y) {
    Row upper = next_row(survey, fed.upper, y, 0, uvec2(0u));
    Row lower = next_row(survey, fed.lower, y + 1, 0, uvec2(0u));
    bool restless = any_in_tile(upper.plane[0], y - LAG) || any_in_tile(lower.plane[0], y + 1 - LAG);
    return bvec2(restless, false);
}
