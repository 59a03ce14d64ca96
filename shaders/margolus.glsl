// Rules on 2x2 blocks, as a stage of the pipeline in step.comp. Generation t pairs the rows from
// row t mod 2, and its blocks start at column t mod 2. With RANDOM_BLOCKS, a coin for each pair
// of rows picks that column instead.
//
// BLOCK_RULE supplies `update_blocks(inout Row top, inout Row bottom, uint left)`, where `left`
// marks the left column of every block.
#include "edges.glsl"
#include "random.glsl"
#include "sources.glsl"

uniform uvec2 keys[DEPTH];

// For each cell, the other cell of its row in its block.
Bits across(Bits bits, uint left) {
    Bits west = west_of(bits), east = east_of(bits);
    for (int i = 0; i < RING; i++) bits.word[i] = choose(left, east.word[i], west.word[i]);
    return bits;
}

#include BLOCK_RULE

struct Stage { Row top; Emissions emissions; };

Stage start(int step) { return Stage(empty_row(), emissions_at(step)); }

// A pair that is fed is the bottom of one block and the top of the next.
int feed_row(int y) { return y - ((y + parity + 1) & 1); }

void advance(inout Stage stage, inout Pair pair, int y, int step) {
    Row top = stage.top, bottom = pair.upper;
    emit(stage.emissions, top, y - 1);
    emit(stage.emissions, bottom, y);
#if RANDOM_BLOCKS
    uint offset = random_word(keys[step], 0, y - 1) >> 31;
#else
    uint offset = uint(parity + step) & 1u;
#endif
    update_blocks(top, bottom, 0x55555555u << offset);
    if (OUTSIDE == 0u) {  // a wall stays as it is unaided
        confine(top, y - 1, step + 1);
        confine(bottom, y, step + 1);
    }
    stage.top = pair.lower;
    pair = Pair(top, bottom);
}
