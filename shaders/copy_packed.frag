// Copies a band to one frame of a reel, as (worlds, height, SHOWN_PLANES, runs): see
// gpuca/base/packing.py. The frame's words fill some rows of the reel in turn.
#include "cells_sampled.glsl"

uniform int first_row;   // of the frame
uniform int row_texels;  // of the reel

out uvec4 texel;

uint word_at(int index) {
    int runs = (world_size.x + 31) >> 5, row = index / (SHOWN_PLANES * runs), world = row / world_size.y;
    int word = index % runs * STRIDE + index / runs % SHOWN_PLANES;
    enter_world(ivec2(world % sheet.x, world / sheet.x));
    return texel_at(word >> 2, row % world_size.y)[word & 3];
}

void main() {
    int first = 4 * ((int(gl_FragCoord.y) - first_row) * row_texels + int(gl_FragCoord.x));
    for (int c = 0; c < 4; c++) texel[c] = word_at(first + c);
}
