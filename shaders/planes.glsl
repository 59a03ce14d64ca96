// How a band of the world lies in an RGBA32UI texture. See gpuca/gpu/layout.py.
//
// Each run of 32 cells takes STRIDE words: one a plane, padded to 1, 2, 4 or 8.
//
//              .x        .y        .z        .w
//   1 plane    cells 0+  cells 32+ cells 64+ cells 96+
//   4 planes   plane 0   plane 1   plane 2   plane 3     of cells 0 to 31
//
// The first SHOWN_PLANES spell a cell's state, and a rule may keep more for itself.
// Every bit past the world's width, and every padding word, is zero.
#include "bits.glsl"

const int TEXEL_RUNS = STRIDE < 4 ? 4 / STRIDE : 1;
const int RUN_TEXELS = STRIDE > 4 ? STRIDE / 4 : 1;

uniform ivec2 world_size;
uniform int band_top;  // the world row that texture row 0 holds

// A run of 32 cells.
struct Cells { uint plane[PLANES]; };

// Defined by sampled.glsl or by images.glsl.
uvec4 texel_at(int x, int row);

Cells cells_at(int run, int y) {
    int first = run * STRIDE;
    uvec4 texels[RUN_TEXELS];
    for (int i = 0; i < RUN_TEXELS; i++) texels[i] = texel_at((first >> 2) + i, y - band_top);
    Cells cells;
    for (int p = 0; p < PLANES; p++) cells.plane[p] = texels[p >> 2][(first + p) & 3];
    return cells;
}

// The cells of a run that lie within the world's width.
uint within_width(int run) { return run < 0 ? NONE : lowest(world_size.x - 32 * run); }

int first_run_of(int x) { return x / RUN_TEXELS * TEXEL_RUNS; }

// Texel x of a world of that width, from the runs that start at first_run_of(x).
uvec4 texel_from(Cells runs[TEXEL_RUNS], int x, int width) {
    uvec4 texels[RUN_TEXELS];
    for (int t = 0; t < RUN_TEXELS; t++)
        for (int c = 0; c < 4; c++) {
            int i = (4 * t + c) / STRIDE, p = (4 * t + c) % STRIDE;
            uint within = lowest(width - 32 * (first_run_of(x) + i)) & all_if(p < PLANES);
            texels[t][c] = runs[i].plane[p % PLANES] & within;
        }
    return x % RUN_TEXELS == 0 ? texels[0] : texels[RUN_TEXELS - 1];
}

uint occupied(Cells cells) {
    uint found = NONE;
    for (int p = 0; p < SHOWN_PLANES; p++) found |= cells.plane[p];
    return found;
}

// The plane that spells a state, in all 32 cells.
uint plane_of(uint state, int p) { return all_if(((state >> p) & 1u) != 0u); }

uint in_state(Cells cells, uint state) {
    uint same = ALL;
    for (int p = 0; p < SHOWN_PLANES; p++) same &= ~(cells.plane[p] ^ plane_of(state, p));
    return same;
}
