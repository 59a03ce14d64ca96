// Marks each tile that is awake as restless or not, and leaves it at the first sign that it is.
// It copies the rows that it sees, so a tile that falls asleep is the same in both textures.
//
// SURVEY supplies `Survey`, `start_survey()`, `first_fed(y)`, and `look(inout Survey, before, fed, y)`,
// which takes rows y-2 to y+1, and says if the first two are restless, and if they blink. It may
// speak for the two from y-LAG instead.
#include "cells_images.glsl"
#include "cells_edges.glsl"

int tile_top, tile_end;

bool any_in_tile(Bits bits, int y) {
    Word found = NONE;
    for (int i = 0; i < WORDS; i++) found |= bits.word[i] & inside.word[i];
    return found != NONE && y >= tile_top && y < tile_end;
}

#include SURVEY
#include "pass_storing.glsl"
#include HOOKS

void main() {
    enter_column(enter_strip(my_group()));
    uint seen = 0u, restless = 0u, blinking = 0u;
    for (tile_top = strip_top; tile_top < strip_end; tile_top += TILE_ROWS) {
        tile_end = min(tile_top + TILE_ROWS, strip_end);
        Survey survey = start_survey();
        Pair before = Pair(empty_row(), empty_row());
        uvec2 found = uvec2(0u);
        for (int y = first_fed(tile_top); y - max(2, LAG) < tile_end && found.x == 0u; y += 2) {
            Pair fed = load_pair(y);
            found |= uvec2(look(survey, before, fed, y));
            store_pair(fed, y, 0);
            before = fed;
        }
        int bit = (tile_top - band_top) % strip_rows / TILE_ROWS;
        seen |= 1u << bit;
        restless |= found.x << bit;
        blinking |= found.y << bit;
    }
    if (seen != 0u) {
        int index = (strip_top - band_top) / strip_rows * columns + column;
        atomicAnd(marks[index].restless, ~seen);
        atomicOr(marks[index].restless, restless);
        atomicAnd(marks[index].blinking, ~seen);
        atomicOr(marks[index].blinking, blinking);
    }
}
