// What a traced rule can read beside the cells: coordinates, the generation and luck.
#include "cells_edges.glsl"
#include "random_keys.glsl"

// Whatever goes by place is worked out for these runs: the column's own, one on each side, and the
// three that close a SEAM.
const int SOURCES = RUNS + 2 + 3 * SEAM;
struct Runs { uint run[SOURCES]; };

int on_torus(int at, int size) {
    if (TORUS == 0) return at;
    at -= size * int(floor((float(at) + 0.5) * (1.0 / float(size))));  // as in `wrapped`
    return at + (at < 0 ? size : at >= size ? -size : 0);
}

int source_run(int k) {
#if SEAM
    return k < RUNS + 2 ? column * RUNS + k - 1 : k == RUNS + 2 ? 0 : (tail_start >> 5) + k - RUNS - 3;
#else
    return on_torus(column * RUNS + k - 1, world_size.x >> 5);
#endif
}

Bits ring_of(Runs runs) {
    Bits bits;
    for (int i = 0; i < RING; i++)
        bits.word[i] = from_halves(runs.run[runs_of(i).x + 1], runs.run[runs_of(i).y + 1]);
#if SEAM
    uvec3 ends;
    for (int k = 0; k < 3; k++) ends[k] = runs.run[RUNS + 2 + k] & within_width(source_run(RUNS + 2 + k));
    bits = seamed(bits, ends.x, ends.y, ends.z);
#endif
    return bits;
}

Bits everywhere(bool set) {
    Bits bits;
    for (int i = 0; i < RING; i++) bits.word[i] = all_if(set);
    return bits;
}

Bits x_digit(int place) {
    const uint in_run[5] = uint[](0xAAAAAAAAu, 0xCCCCCCCCu, 0xF0F0F0F0u, 0xFF00FF00u, 0xFFFF0000u);
    Runs runs;
    for (int k = 0; k < SOURCES; k++)
        runs.run[k] = place < 5 ? in_run[min(place, 4)] : uint(-(32 * source_run(k) >> place & 1));
    return ring_of(runs);
}

Bits y_digit(int y, int place) { return everywhere((on_torus(y, world_size.y) >> place & 1) != 0); }

uniform uvec2 first_generation;  // of the dispatch: its low half and its high one

Bits generation_digit(int step, int place) {
    uint low = first_generation.x + uint(step), high = first_generation.y + uint(low < uint(step));
    return everywhere(((place < 32 ? low : high) >> (place & 31) & 1u) != 0u);
}

// A run's next 32 coins, and a spare word: see `own_fractions` in gpuca/rules/randomness.py.
uvec2 first_coins(uvec2 key, int k, int y, int toss) {
    uint down = scramble(key.y + uint(on_torus(y, world_size.y)));
    uint coins = scramble(scramble(key.x + uint(source_run(k))) + down + uint(toss) * TOSS_STEP);
    return uvec2(coins, scramble(coins + down));
}

uvec2 next_coins(uvec2 coins) {
    return uvec2(coins.y * COIN_MULTIPLIER, turned(coins.y - coins.x, COIN_TURN));
}

#if DIGITS
// The first binary digits of every cell's fraction, for a circuit to work on.
void spell(uvec2 key, int y, int toss, out Bits digits[DIGITS]) {
    uvec2 coins[SOURCES];
    for (int k = 0; k < SOURCES; k++) coins[k] = first_coins(key, k, y, toss);
    for (int d = 0; d < DIGITS; d++) {
        Runs runs;
        for (int k = 0; k < SOURCES; k++) {
            runs.run[k] = coins[k].x;
            coins[k] = next_coins(coins[k]);
        }
        digits[d] = ring_of(runs);
    }
}
#endif

#if ODDS
uniform uvec2 odds[ODDS];  // each is a threshold's binary digits, and whether all cells are below it
const int toss_of[ODDS] = int[](TOSS_OF);

// In a single generation, a halo's luck matters only if it SPREADS along the row.
bool matters(int k) { return DEPTH > 1 || SPREADS != 0 || (k >= 1 && k <= RUNS); }

// Finds the cells whose coins spell less than each of a toss's odds. A cell's coins are compared
// from the first, and half of the cells that are still tied are settled by each.
void toss(uvec2 key, int y, int number, inout Bits wins[ODDS]) {
    uvec2 coins[SOURCES];
    Runs below[ODDS], tied[ODDS];
    for (int k = 0; k < SOURCES; k++) {
        coins[k] = first_coins(key, k, y, number);
        for (int o = 0; o < ODDS; o++) {
            below[o].run[k] = -odds[o].y;
            tied[o].run[k] = matters(k) && odds[o].x != 0u ? ~0u : 0u;
        }
    }
    int first = 0;
    uint left;
    do {
        left = 0u;
        for (int k = 0; k < SOURCES; k++)
            for (int c = 0; c < COINS_A_TURN; c++) {
                for (int o = 0; o < ODDS; o++) {
                    if (toss_of[o] != number || !matters(k)) continue;
                    uint digit = uint(int(odds[o].x << (first + c)) >> 31);
                    below[o].run[k] |= tied[o].run[k] & digit & ~coins[k].x;
                    tied[o].run[k] &= ~(digit ^ coins[k].x);
                    if (c == COINS_A_TURN - 1) left |= tied[o].run[k];
                }
                coins[k] = next_coins(coins[k]);
            }
        first += COINS_A_TURN;
    } while (left != 0u && first < COINS);
    for (int o = 0; o < ODDS; o++)
        if (toss_of[o] == number) wins[o] = ring_of(below[o]);
}
#endif
