// Sources, inside the pass. The host draws each generation's new cells as rows of planes, one for
// each of the SOURCE_ROWS world rows that have a source. A stage loads its own before it starts
// to walk, as llvmpipe would pay for a load in the loop at every row.
#include "row.glsl"

#if SOURCE_ROWS
uniform usampler2D emitted;
uniform int emitted_step;  // where the pass's first generation is in that texture
uniform int source_rows[SOURCE_ROWS];

struct Emissions { Row row[SOURCE_ROWS]; };

Emissions emissions_at(int step) {
    Emissions emissions;
    int last_texel = textureSize(emitted, 0).x - 1;
    for (int r = 0; r < SOURCE_ROWS; r++) {
        uvec4 span[SPAN_TEXELS];
        for (int i = 0; i < SPAN_TEXELS; i++) {
            // What clamping repeats lies outside the world, where no cell is empty.
            int x = clamp(span_start() + i, 0, last_texel);
            span[i] = texelFetch(emitted, ivec2(x, (emitted_step + step) * SOURCE_ROWS + r), 0);
        }
        emissions.row[r] = row_of(span);
    }
    return emissions;
}

void emit(Emissions emissions, inout Row row, int y) {
    for (int r = 0; r < SOURCE_ROWS; r++)
        for (int i = 0; i < RING; i++) {
            uint open = all_if(y == source_rows[r]) & ~row.plane[PRESENCE_PLANE].word[i];
            for (int p = 0; p < PLANES; p++)
                row.plane[p].word[i] |= emissions.row[r].plane[p].word[i] & open;
        }
}
#else
#define Emissions bool

bool emissions_at(int step) { return false; }

void emit(bool emissions, inout Row row, int y) {}
#endif
