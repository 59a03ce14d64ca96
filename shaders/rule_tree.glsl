// A rule tree, as a stage (pass_stage.glsl). Each cell walks down the tree on its own.
//
// The cells at PLACES are the digits of a few keys, and LOOKUP_ENDS has a bit for each key's last.
// A node is where its branches start in the table, and a key picks one. The last is a state.
#include "cells_edges.glsl"
#include "rule_lookup.glsl"

const ivec2 places[PLACE_COUNT] = ivec2[](PLACES);
const int WALKED_WORDS = DEPTH > 1 ? RING : WORDS;  // after its last generation a halo is not used

// Every eighth cell of a word from `first`, as a byte each.
Word bytes_of(Row row, int i, int first) {
    Word bytes = NONE;
    for (int p = 0; p < PLANES; p++) bytes |= (row.plane[p].word[i] >> first & repeated(0x01010101u)) << p;
    return bytes;
}

// The next states of a run's bytes.
uint walked(Word near[PLACE_COUNT], int run) {
    uvec4 nodes = uvec4(0u), keys = uvec4(0u);
    for (int n = 0; n < PLACE_COUNT; n++) {
        keys = keys * uint(STATE_COUNT) + (uvec4(run_in(near[n], run)) >> uvec4(0, 8, 16, 24) & 255u);
        if ((LOOKUP_ENDS >> n & 1) != 0) {
            nodes += keys;
            nodes = uvec4(entry(nodes.x), entry(nodes.y), entry(nodes.z), entry(nodes.w));
            keys = uvec4(0u);
        }
    }
    return nodes.x | nodes.y << 8 | nodes.z << 16 | nodes.w << 24;
}

Row next_row(Row north, Row middle, Row south) {
    Row near[PLACE_COUNT], next = empty_row();
    Word stirring = all_if(STIRS != 0);
    for (int n = 0; n < PLACE_COUNT; n++)
        for (int p = 0; p < PLANES; p++) {
            Bits bits = places[n].y < 0 ? north.plane[p] : places[n].y > 0 ? south.plane[p] : middle.plane[p];
            near[n].plane[p] = places[n].x < 0 ? west_of(bits) : places[n].x > 0 ? east_of(bits) : bits;
            for (int i = 0; i < WALKED_WORDS; i++) stirring |= near[n].plane[p].word[i];
        }
    if (stirring == NONE) return next;

    int first = 0;
    do {
        for (int i = 0; i < RING; i++) {
            if (i >= WALKED_WORDS) continue;
            Word bytes[PLACE_COUNT];
            for (int n = 0; n < PLACE_COUNT; n++) bytes[n] = bytes_of(near[n], i, first);
            uint west = walked(bytes, 0);
            Word states = from_halves(west, WORD_RUNS == 1 ? west : walked(bytes, WORD_RUNS - 1));
            for (int p = 0; p < PLANES; p++) next.plane[p].word[i] |= (states >> p & repeated(0x01010101u)) << first;
        }
    } while (++first < 8);
    return next;
}

struct Stage { Row older; Row newer; };

Stage start(int step) { return Stage(empty_row(), empty_row()); }

int pair_start(int y) { return y; }

void advance(inout Stage stage, inout Pair pair, int y, int step) {
    Pair fed = pair;
    pair = Pair(next_row(stage.older, stage.newer, fed.upper), next_row(stage.newer, fed.upper, fed.lower));
    stage = Stage(fed.upper, fed.lower);
}
