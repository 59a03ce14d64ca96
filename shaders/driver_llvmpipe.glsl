// The hooks of driver_plain.glsl, for llvmpipe.
#include "pass_storing.glsl"

uniform int groups_at_once;  // its threads

// It gives each thread a range of groups, and a list of tiles starts with the dearest. So those are
// dealt out to the threads like cards.
int my_group() {
    int group = int(gl_WorkGroupID.x), each = 0;
    if (BATCH == 0 && listed) each = int(groups[0]) / max(groups_at_once, 1);
    int dealt = group % max(each, 1) * groups_at_once + group / max(each, 1);
    return group < each * groups_at_once ? dealt : group;
}

const int LINE_TEXELS = 4;
const int LINES = (COLUMN_TEXELS + LINE_TEXELS - 1) / LINE_TEXELS;  // in a row of a column
const int SHARERS = LINES > 1 ? 1 : LINE_TEXELS / COLUMN_TEXELS;    // columns, which take turns

uint prefetched = 0u;

// It loads and stores a word at a time, so the pipeline meets the rows' cache misses one after
// another. A word from each cache line of both textures, in a tight run, has them overlap.
void before_turn(int y) {
#if PREFETCH && !BATCH
    int rows[(2 * PAIRS + SHARERS - 1) / SHARERS];
    for (int i = 0; i < rows.length(); i++) {
        rows[i] = y - band_top + i * SHARERS + (column & (SHARERS - 1));
        for (int line = 0; line < LINES; line++) {
            int x = column * COLUMN_TEXELS + line * LINE_TEXELS;
            prefetched ^= imageLoad(band, ivec2(x, rows[i])).x;
            prefetched ^= imageLoad(next_band, ivec2(x, rows[i] - DEPTH * LAG)).x;
        }
    }
#endif
}

// There are always strips, but the compiler cannot know that, and so keeps the loads.
void after_strip() {
    if (PREFETCH != 0 && strips == 0) store_texel(0, 0, uvec4(prefetched));
}
