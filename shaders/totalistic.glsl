// Any Life-like rule: add up the 3x3 block, then apply the FORMULA that gpuca/rules/moore.py
// makes of the count's binary digits and the cell itself.
#include "row_sums.glsl"

uint next_state(Sum far, Sum near, Sum other, uint alive) {
    Sum shared_low = half_add(near.ones, other.ones);
    Sum shared_high = full_add(near.twos, other.twos, shared_low.twos);

    Sum low = half_add(shared_low.ones, far.ones);
    Sum middle = full_add(shared_high.ones, far.twos, low.twos);
    Sum high = half_add(shared_high.twos, middle.twos);

    uint ones = low.ones, twos = middle.ones, fours = high.ones, eights = high.twos;
    return FORMULA;
}
