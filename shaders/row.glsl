// One row of a column, as a rule sees it.
//
// A column is RUNS runs wide. One more word holds 16 halo cells from each side, and closes the
// words into a ring, so that no word is a special case:
//
//   +-> word 0 | word 1 | ... | word RUNS-1 | east halo, west halo -+
//   +---------------------------------------------------------------+
//
// The two halos are strangers where they meet. The damage spreads a cell a generation, so a
// column stays right for 16 generations.
#include "planes.glsl"

const int RING = RUNS + 1;
const int COLUMN_TEXELS = RUNS * STRIDE / 4;
const int SPAN_TEXELS = COLUMN_TEXELS + 2 * RUN_TEXELS;  // a column and a run each side
const uint EAST_HALO = 0x0000FFFFu;

struct Bits { uint word[RING]; };
struct Row { Bits plane[PLANES]; };
struct Pair { Row upper; Row lower; };

int column;   // the one that this invocation owns
Bits inside;  // its cells that lie within the world's width

void enter_column(int index) {
    column = index;
    int first = index * RUNS;
    for (int i = 0; i < RING; i++) inside.word[i] = within_width(first + i);
    inside.word[RUNS] = choose(EAST_HALO, inside.word[RUNS], within_width(first - 1));
}

Row empty_row() {
    Row row;
    for (int p = 0; p < PLANES; p++)
        for (int i = 0; i < RING; i++) row.plane[p].word[i] = NONE;
    return row;
}

Cells cells_of(Row row, int i) {
    Cells cells;
    for (int p = 0; p < PLANES; p++) cells.plane[p] = row.plane[p].word[i];
    return cells;
}

void set_cells(inout Row row, int i, Cells cells) {
    for (int p = 0; p < PLANES; p++) row.plane[p].word[i] = cells.plane[p];
}

Row either(Bits mask, Row where_set, Row where_clear) {
    for (int p = 0; p < PLANES; p++)
        for (int i = 0; i < RING; i++)
            where_set.plane[p].word[i] =
                choose(mask.word[i], where_set.plane[p].word[i], where_clear.plane[p].word[i]);
    return where_set;
}

// For each cell, the one that is from 1 to 16 cells to its west.
Bits from_west(Bits bits, int distance) {
    Bits moved;
    for (int i = 0; i < RING; i++)
        moved.word[i] = (bits.word[i] << distance) | (bits.word[(i + RING - 1) % RING] >> (32 - distance));
    return moved;
}

Bits from_east(Bits bits, int distance) {
    Bits moved;
    for (int i = 0; i < RING; i++)
        moved.word[i] = (bits.word[i] >> distance) | (bits.word[(i + 1) % RING] << (32 - distance));
    return moved;
}

Bits west_of(Bits bits) { return from_west(bits, 1); }

Bits east_of(Bits bits) { return from_east(bits, 1); }

// Where in a texture this column's span starts.
int span_start() { return column * COLUMN_TEXELS - RUN_TEXELS; }

uint word_of(uvec4 span[SPAN_TEXELS], int run, int p) {
    int index = 4 * RUN_TEXELS + run * STRIDE + p;
    return span[index >> 2][index & 3];
}

Row row_of(uvec4 span[SPAN_TEXELS]) {
    Row row;
    for (int p = 0; p < PLANES; p++) {
        for (int i = 0; i < RING; i++) row.plane[p].word[i] = word_of(span, i, p);
        row.plane[p].word[RUNS] = choose(EAST_HALO, word_of(span, RUNS, p), word_of(span, -1, p));
    }
    return row;
}

// One of the column's texels, ready to store.
uvec4 texel_of(Row row, int index) {
    uvec4 texel;
    for (int c = 0; c < 4; c++) {
        int run = (4 * index + c) / STRIDE, p = (4 * index + c) % STRIDE;
        texel[c] = row.plane[p % PLANES].word[run] & inside.word[run] & all_if(p < PLANES);
    }
    return texel;
}
