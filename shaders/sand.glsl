// Sand in a 2x2 block: grains fall, then a grain that could not fall topples into the other
// column's lower cell if that is still empty.
#include "grains.glsl"

void update_blocks(inout Row top, inout Row bottom, uint left) {
    Bits grain, hole;
    for (int i = 0; i < RING; i++) {
        grain.word[i] = grains_in(
            top.plane[FILLED].word[i], top.plane[GREY].word[i], top.plane[PALE].word[i]);
        hole.word[i] = ~(bottom.plane[FILLED].word[i] | grain.word[i]);
    }
    Bits hole_across = across(hole, left);

    // Moving bits across is the dear part, and two signals are enough for three colours.
    Bits falls, leaves, pale, warm;
    for (int i = 0; i < RING; i++) {
        uint topples = grain.word[i] & bottom.plane[FILLED].word[i] & hole_across.word[i];
        falls.word[i] = grain.word[i] & ~bottom.plane[FILLED].word[i];
        leaves.word[i] = falls.word[i] | topples;
        pale.word[i] = topples & top.plane[PALE].word[i];
        warm.word[i] = topples & ~top.plane[GREY].word[i];
    }
    pale = across(pale, left);
    warm = across(warm, left);

    for (int i = 0; i < RING; i++) {
        bottom.plane[FILLED].word[i] |= pale.word[i] | warm.word[i];
        bottom.plane[PALE].word[i] |= pale.word[i];
        bottom.plane[GREY].word[i] |= pale.word[i] & ~warm.word[i];
    }
    for (int p = 0; p < PLANES; p++)
        for (int i = 0; i < RING; i++) {
            bottom.plane[p].word[i] |= top.plane[p].word[i] & falls.word[i];
            top.plane[p].word[i] &= ~leaves.word[i];
        }
    top.plane[FILLED_COPY] = top.plane[FILLED];
    bottom.plane[FILLED_COPY] = bottom.plane[FILLED];
}
