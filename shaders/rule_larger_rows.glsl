// Reading a row near a texel, in blocks. Each is as wide as the texel, which is block 0.
#include "cells_background.glsl"
#include "cells_planes.glsl"
#include STATES

const int BLOCK_CELLS = 32 * TEXEL_RUNS;
const uint EVEN_CELLS = 0x55555555u;

struct Block { uint run[TEXEL_RUNS]; };

int first_run;  // of block 0

#if SEAM
// A torus whose rows end inside a texel: the cells up to the row's end, and then its first ones.
Cells stored_near(int block, int run, int y) {
    int x = 32 * (first_run + run) + block * BLOCK_CELLS;
    x -= world_size.x * int(floor((float(x) + 0.5) * (1.0 / float(world_size.x))));
    x += x < 0 ? world_size.x : x >= world_size.x ? -world_size.x : 0;
    Cells cells = cells_at(x >> 5, y), rest = cells_at((x >> 5) + 1, y), head = cells_at(0, y);
    for (int p = 0; p < PLANES; p++)
        cells.plane[p] = cells.plane[p] >> (x & 31)
                       | moved_east(rest.plane[p] & within_width((x >> 5) + 1), 32 - (x & 31))
                       | moved_east(head.plane[p] * tiling, world_size.x - x);
    return cells;
}
#else
Cells stored_near(int block, int run, int y) {
    int x = (first_run / TEXEL_RUNS + block) * RUN_TEXELS;
    bool within = TORUS != 0 || (uint(x) < uint(band_size.x) && uint(y) < uint(world_size.y));
    Cells cells;
    for (int p = 0; p < PLANES; p++) {
        uvec4 texel = texel_at(x + (p >> 2), y - band_top);
        cells.plane[p] = texel[(run * STRIDE + p) & 3] & all_if(within);
    }
    return cells;
}
#endif

// The background lies past edges that do not wrap. An UNBOUNDED world stores what differs from it.
Cells cells_near(int block, int run, int y) {
    Cells cells = stored_near(block, run, y);
    uint within = within_width(first_run + block * TEXEL_RUNS + run) & all_if(uint(y) < uint(world_size.y));
    cells.plane[0] ^= background(0) & (UNBOUNDED != 0 ? ALL : TORUS != 0 ? NONE : ~within);
    return cells;
}

// How many live among a block's cells from `first` to before `end`.
int population(Block block, int first, int end) {
    int found = 0;
    for (int i = 0; i < TEXEL_RUNS; i++) {
        uint run = block.run[i] & lowest(end - 32 * i) & ~lowest(first - 32 * i);
        found += int(count_bits(run));
    }
    return found;
}

// The block that starts `cells` into the first of two.
Block straddling(Block west, Block east, int cells) {
    uint runs[2 * TEXEL_RUNS];
    for (int i = 0; i < TEXEL_RUNS; i++) runs[i] = west.run[i], runs[TEXEL_RUNS + i] = east.run[i];
    // Whole runs move by choices, as an array that a variable indexes cannot stay in registers.
#if STRIDE == 1
    for (int i = 0; i < 6; i++) runs[i] = (cells & 64) != 0 ? runs[i + 2] : runs[i];
#endif
#if STRIDE <= 2
    for (int i = 0; i <= TEXEL_RUNS; i++) runs[i] = (cells & 32) != 0 ? runs[i + 1] : runs[i];
#endif
    Block block;
    for (int i = 0; i < TEXEL_RUNS; i++)
        block.run[i] = (runs[i] >> (cells & 31)) | (runs[i + 1] << 1 << (~cells & 31));
    return block;
}

// A window on a row. Here it reaches 3 cells to each side:
//
//          . . . . . . . a b c d . . .      a b c d are the texel's first cells
//          . . . [ - - - - - ] . . . .      `before` counts the window of the cell before a
//          . . . a b c d . . . . . . .      `lost`: what a window lacks of the one to its west
//          . . . . . . . . . . a b c d      `gained`: what it has in its place
//
// With a STEP of 2, a window has every other cell, and follows from the one two cells to its west.
// Then `before` also counts that of the second cell before a.
struct Windows { ivec2 before; Block lost; Block gained; };
