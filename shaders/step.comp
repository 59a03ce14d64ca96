// DEPTH generations in one pass. An invocation walks down a strip of one column, and feeds each
// pair of rows through a pipeline with a stage for each generation.
//
// A rule file supplies:
//   Stage                       what a generation keeps of the rows above
//   Stage start(int step)
//   int feed_row(int y)         y, or the row above if a pair may not start at y
//   void advance(inout Stage, inout Pair, int y, int step)
//                               takes rows y and y+1; gives y-1 and y, a generation on
//
// Every loop here runs over the whole of an array. That makes Mesa unroll it whatever its size;
// a loop left rolled is ten times slower.
#include "images.glsl"
#include "edges.glsl"
#include RULE

void store_row(Row row, int y) {
    uvec4 texels[COLUMN_TEXELS];
    for (int i = 0; i < COLUMN_TEXELS; i++) texels[i] = texel_of(as_stored(row, DEPTH), i);
    for (int i = 0; i < COLUMN_TEXELS; i++) {
        int x = column * COLUMN_TEXELS + i;
        if (y >= strip_top && y < strip_end && x < band_size.x)
            imageStore(next_band, ivec2(x, y - band_top), texels[i]);
    }
}

void main() {
    enter_column(enter_strip());

    Stage stages[DEPTH];
    for (int s = 0; s < DEPTH; s++) stages[s] = start(s);

    for (int y = feed_row(strip_top - DEPTH); y - DEPTH < strip_end; y += 2 * PAIRS) {
        Pair pairs[PAIRS];
        for (int i = 0; i < PAIRS; i++) pairs[i] = load_pair(y + 2 * i);
        for (int s = 0; s < DEPTH; s++)
            for (int i = 0; i < PAIRS; i++) advance(stages[s], pairs[i], y + 2 * i - s, s);
        for (int i = 0; i < PAIRS; i++) {
            store_row(pairs[i].upper, y + 2 * i - DEPTH);
            store_row(pairs[i].lower, y + 2 * i - DEPTH + 1);
        }
    }
}
