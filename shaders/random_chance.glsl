// Tosses at any odds for 32 cells from one hash: see `fractions` in gpuca/rules/randomness.py.
#include "random_keys.glsl"
#include "cells_row.glsl"

// The hashes of the runs that the two halves of each word come from.
struct Luck { uvec2 word[RING]; };

Luck luck_of(int y, uvec2 key) {
    Luck luck;
    for (int i = 0; i < RING; i++) {
        ivec2 runs = column * RUNS + FIRST_RUN + runs_of(i);
        luck.word[i] = uvec2(random_word(key, runs.x, y), random_word(key, runs.y, y));
    }
    return luck;
}

Word coins(uvec2 hash) { return from_halves(hash.x, hash.y); }

uvec2 draw_for(int purpose, uvec2 hash) { return hash * (scramble(uint(purpose) + 1u) | 1u); }

// The winners are the bits of `sure`, or of `maybe` if the draw's fraction is below `fraction`,
// turned round the run at random.
struct Odds { uint sure; uint maybe; uint fraction; };

uint winners(uint draw, Odds odds) {
    bool more = (draw & lowest(FRACTION_BITS)) < odds.fraction;
    return turned(more ? odds.maybe : odds.sure, draw >> FRACTION_BITS);
}

Word chance(uvec2 draw, Odds odds) {
    return coins(uvec2(winners(draw.x, odds), winners(draw.y, odds)));
}

// Declares `lucky`, which holds the winners of one draw at each of a list of odds.
#define TOSS(draw, odds) Word lucky[odds.length()]; for (int o = 0; o < odds.length(); o++) lucky[o] = chance(draw, odds[o])
