// Tosses at any odds for 32 cells from one hash: see `fractions` in gpuca/rules/randomness.py.
#include "random.glsl"
#include "row.glsl"

uniform uvec2 keys[DEPTH];

// The halo word has cells of two runs, so it takes two hashes. For other words they are the same.
struct Luck { uvec2 word[RING]; };

const int FIRST_RUN = 4, ROW_OF_COLUMNS = -8;  // clear of the coins that place the blocks
const int DECAYING = 0, REACTING = 1, FALLING = 2, TOPPLING = 3, GLIDING = 4, JOSTLING = 5;

Luck luck_of(int y, int step) {
    Luck luck;
    int first = column * RUNS + FIRST_RUN;
    for (int i = 0; i < RING; i++) luck.word[i] = uvec2(random_word(keys[step], first + i, y));
    luck.word[RUNS].y = random_word(keys[step], first - 1, y);
    return luck;
}

uint coins(uvec2 hash) { return choose(EAST_HALO, hash.x, hash.y); }

uvec2 draw_for(int purpose, uvec2 hash) { return hash * (scramble(uint(purpose) + 1u) | 1u); }

// The bits of `sure`, or if the draw's fraction is low enough those of `maybe`, turned at random.
uint winners(uint draw, uint sure, uint maybe, uint fraction) {
    return turned((draw & 0x07FFFFFFu) < fraction ? maybe : sure, draw >> 27);
}

uint chance(uvec2 draw, uint sure, uint maybe, uint fraction) {
    return coins(
        uvec2(winners(draw.x, sure, maybe, fraction), winners(draw.y, sure, maybe, fraction)));
}
