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

// A row's fields for each square's cells, from the one just before it to the one just after it.
struct Spread { Bits bits[FIELD + 2]; };

Spread spread(Row row) {
    Fields fields = to_fields(row);
    Spread wider;
    wider.bits[0] = from_west(fields.bits[FIELD - 1], FIELD);
    for (int j = 0; j < FIELD; j++) wider.bits[j + 1] = fields.bits[j];
    wider.bits[FIELD + 1] = from_east(fields.bits[0], FIELD);
    return wider;
}

// The next state for the field at bit `first` of each run. The runs take each step together, so
// that their lookups overlap.
Bits walked(Bits near[PLACE_COUNT], int first) {
    uint keys[RING * WORD_RUNS];
    for (int k = 0; k < keys.length(); k++) keys[k] = 0u;
    for (int n = 0; n < PLACE_COUNT; n++)
        for (int k = 0; k < WALKED_WORDS * WORD_RUNS; k++) {
            uint state = run_in(near[n].word[k / WORD_RUNS], k % WORD_RUNS) >> first & (1u << FIELD) - 1u;
            keys[k] = keys[k] * uint(STATE_COUNT) + state;
            if (starts[n] >= 0) keys[k] = entry(uint(starts[n]) + keys[k]);
        }
    Bits next;
    for (int i = 0; i < RING; i++)
        next.word[i] = from_halves(keys[i * WORD_RUNS], keys[(i + 1) * WORD_RUNS - 1]) << first;
    return next;
}

Row next_row(Spread rows[3]) {
    Word stirring = all_if(STIRS != 0);
    for (int r = 0; r < 3; r++)
        for (int j = 0; j < FIELD + 2; j++)
            for (int i = 0; i < WALKED_WORDS; i++) stirring |= rows[r].bits[j].word[i];
    if (stirring == NONE) return empty_row();

    Fields next;
    for (int j = 0; j < FIELD; j++)
        for (int i = 0; i < RING; i++) next.bits[j].word[i] = NONE;
    int first = 0;
    do {
        for (int j = 0; j < FIELD; j++) {
            Bits near[PLACE_COUNT];
            for (int n = 0; n < PLACE_COUNT; n++) near[n] = rows[1 + places[n].y].bits[1 + j + places[n].x];
            Bits states = walked(near, first);
            for (int i = 0; i < RING; i++) next.bits[j].word[i] |= states.word[i];
        }
    } while ((first += FIELD) < 32);
    return to_planes(next);
}

struct Stage { Spread older; Spread newer; };

Stage start(int step) {
    Spread none = spread(empty_row());
    return Stage(none, none);
}

int pair_start(int y) { return y; }

void advance(inout Stage stage, inout Pair pair, int y, int step) {
    Spread upper = spread(pair.upper), lower = spread(pair.lower);
    pair = Pair(next_row(Spread[](stage.older, stage.newer, upper)), next_row(Spread[](stage.newer, upper, lower)));
    stage = Stage(upper, lower);
}
