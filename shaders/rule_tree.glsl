// A rule tree, as a stage (pass_stage.glsl). Each cell walks down the tree on its own.
//
// A key is a node's number, followed by the states at a few PLACES as digits. At the last of those,
// STARTS has the part of the table that the key looks in, to find the next node or at last a state.
#include "cells_edges.glsl"
#include "rule_lookup.glsl"

const ivec2 places[PLACE_COUNT] = ivec2[](PLACES);
const int starts[PLACE_COUNT] = int[](STARTS);  // -1 where a key goes on
const int WALKED_WORDS = DEPTH > 1 ? RING : WORDS;  // after its last generation a halo is not used

// A walk wants each cell's state as a number, in a field of FIELD bits. Transposing each square of
// FIELD cells by FIELD planes turns planes into such fields, and back. With a FIELD of 4:
//
//   plane 0   a0 b0 c0 d0  e0 ...         bits 0   a0 a1 a2 a3  e0 ...
//   plane 1   a1 b1 c1 d1  e1 ...   <->   bits 1   b0 b1 b2 b3  f0 ...
//   plane 2   a2 b2 c2 d2  e2 ...         bits 2   c0 c1 c2 c3  g0 ...
//   plane 3   a3 b3 c3 d3  e3 ...         bits 3   d0 d1 d2 d3  h0 ...
const int FIELD = PLANES > 4 ? 8 : 4;

struct Fields { Bits bits[FIELD]; };

// In each square of twice that side, swaps two opposite quarters. `west` has their western cells.
void swap_quarters(inout Fields fields, int side, uint west) {
    for (int j = 0; j < FIELD; j++)
        for (int i = 0; i < RING; i++) {
            if ((j & side) != 0) continue;
            int other = (j + side) % FIELD;
            Word unlike = (fields.bits[j].word[i] >> side ^ fields.bits[other].word[i]) & repeated(west);
            fields.bits[j].word[i] ^= unlike << side;
            fields.bits[other].word[i] ^= unlike;
        }
}

Fields transposed(Fields fields) {
    swap_quarters(fields, 1, 0x55555555u);
    swap_quarters(fields, 2, 0x33333333u);
    if (FIELD > 4) swap_quarters(fields, 4, 0x0F0F0F0Fu);
    return fields;
}

Fields to_fields(Row row) {
    Fields fields;
    for (int j = 0; j < FIELD; j++) fields.bits[j] = j < PLANES ? row.plane[j % PLANES] : empty_row().plane[0];
    return transposed(fields);
}

Row to_planes(Fields fields) {
    Row row;
    fields = transposed(fields);
    for (int p = 0; p < PLANES; p++) row.plane[p] = fields.bits[p];
    return row;
}

// The fields of each square's cell j, which may be the one just before the square or just after it.
Bits cell_of(Fields fields, int j) {
    Bits bits = fields.bits[(j + FIELD) % FIELD];
    return j < 0 ? from_west(bits, FIELD) : j < FIELD ? bits : from_east(bits, FIELD);
}

// Takes cell j of the square at bit `first`, in each word of the middle row, a generation on.
// The words take each step together, so that their lookups overlap.
void walk(inout Bits next, Fields north, Fields middle, Fields south, int j, int first) {
    uint keys[RING * WORD_RUNS];
    for (int k = 0; k < keys.length(); k++) keys[k] = 0u;
    for (int n = 0; n < PLACE_COUNT; n++) {
        Bits near = cell_of(places[n].y < 0 ? north : places[n].y > 0 ? south : middle, j + places[n].x);
        for (int k = 0; k < keys.length(); k++) {
            uint state = run_in(near.word[k / WORD_RUNS], k % WORD_RUNS) >> first & lowest(FIELD);
            keys[k] = keys[k] * uint(STATE_COUNT) + state;
            if (starts[n] >= 0) keys[k] = entry(uint(starts[n]) + keys[k]);
        }
    }
    for (int i = 0; i < RING; i++)
        if (i < WALKED_WORDS)
            next.word[i] |= from_halves(keys[i * WORD_RUNS], keys[(i + 1) * WORD_RUNS - 1]) << first;
}

bool is_empty(Fields fields) {
    Word found = NONE;
    for (int j = 0; j < FIELD; j++)
        for (int i = 0; i < RING; i++) found |= fields.bits[j].word[i];
    return found == NONE;
}

Row next_row(Fields north, Fields middle, Fields south) {
    if (STIRS == 0 && is_empty(north) && is_empty(middle) && is_empty(south)) return empty_row();
    Fields next = to_fields(empty_row());
    int first = 0;
    do {
        for (int j = 0; j < FIELD; j++) walk(next.bits[j], north, middle, south, j, first);
    } while ((first += FIELD) < 32);
    return to_planes(next);
}

struct Stage { Fields older; Fields newer; };

Stage start(int step) { return Stage(to_fields(empty_row()), to_fields(empty_row())); }

int pair_start(int y) { return y; }

void advance(inout Stage stage, inout Pair pair, int y, int step) {
    Fields upper = to_fields(pair.upper), lower = to_fields(pair.lower);
    pair = Pair(next_row(stage.older, stage.newer, upper), next_row(stage.newer, upper, lower));
    stage = Stage(upper, lower);
}
