// Rules on 2x2 blocks, as a stage of the pipeline in step.comp. Generation t pairs the rows from
// row t mod 2, and a coin for each pair says whether its blocks start at column 0 or 1.
//
// BLOCK_RULE supplies `update_blocks(inout Row top, inout Row bottom, uint left)`, where `left`
// marks the left column of every block.
#include "edges.glsl"
#include "random.glsl"
#include "sources.glsl"

uniform int parity;  // of the pass's first generation
uniform uvec2 keys[DEPTH];

// For each cell, the other cell of its row in its block.
Bits across(Bits bits, uint left) {
    Bits west = west_of(bits), east = east_of(bits);
    for (int i = 0; i < RING; i++) bits.word[i] = choose(left, east.word[i], west.word[i]);
    return bits;
}

#include BLOCK_RULE

struct Stage { Row top; Emissions emissions; };

Stage start(int step) {
    Row empty;
    for (int p = 0; p < PLANES; p++)
        for (int i = 0; i < RING; i++) empty.plane[p].word[i] = NONE;
    return Stage(empty, emissions_at(step));
}

// A pair that is fed is the bottom of one block and the top of the next.
int feed_row(int y) { return y - ((y + parity + 1) & 1); }

void advance(inout Stage stage, inout Pair pair, int y, int step) {
    Row top = stage.top, bottom = pair.upper;
    emit(stage.emissions, top, y - 1);
    emit(stage.emissions, bottom, y);
    uint left = 0x55555555u << (random_word(keys[step], 0, y - 1) >> 31);
    update_blocks(top, bottom, left);
    stage.top = pair.lower;
    pair = Pair(top, bottom);
}
