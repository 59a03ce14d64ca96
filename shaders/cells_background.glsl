// The state of empty space, under a rule that brings it to life.
#include "cells_bits.glsl"

uniform int parity;  // of the pass's first generation

// BACKGROUND has a bit for even generations and one for odd ones.
Word background(int step) {
    return BACKGROUND == 0 ? NONE : all_if(((BACKGROUND >> ((parity + step) & 1)) & 1) != 0);
}
