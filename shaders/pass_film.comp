// As pass_step.comp, but every stage also leaves its rows on a reel.
#include "pass_reel.glsl"
#include "pass_stage.glsl"

void main() {
    enter_column(enter_strip(int(gl_WorkGroupID.x)));
    Stage stages[DEPTH];
    for (int s = 0; s < DEPTH; s++) stages[s] = start(s);
    for (int y = pair_start(strip_top - BEHIND); y - BEHIND < strip_end; y += 2) {
        Pair pair = load_pair(y);
        for (int s = 0; s < DEPTH; s++) {
            advance_confined(stages[s], pair, y - s * LAG, s);
            film(pair.upper, y - (s + 1) * LAG, s);
            film(pair.lower, y - (s + 1) * LAG + 1, s);
        }
        store_pair(pair, y - BEHIND, DEPTH);
    }
}
