// A VERDICT for any Life-like rule: add up the 3x3 block, and ask the rule about that count.
#include "rule_moore_sums.glsl"

#if LOOKED_UP
// One kernel serves every such rule, at some cost in speed.
#ifdef OWN_RULES
uniform usampler2D own_rules;  // a texel for each world of a batch

uvec2 verdicts() { return texelFetch(own_rules, place, 0).xy; }
#else
uniform uint births, survivals;  // a bit for each count of the block

uvec2 verdicts() { return uvec2(births, survivals); }
#endif

Word lives(Word count[4], Word alive) {
    uvec2 rule = verdicts();
    Word ones = count[0], twos = count[1], fours = count[2], eights = count[3], at[10];
    for (int n = 0; n < 10; n++) at[n] = choose(alive, plane_of(rule.y, n), plane_of(rule.x, n));
    Word below_four = choose(twos, choose(ones, at[3], at[2]), choose(ones, at[1], at[0]));
    Word from_four = choose(twos, choose(ones, at[7], at[6]), choose(ones, at[5], at[4]));
    return choose(eights, choose(ones, at[9], at[8]), choose(fours, from_four, below_four));
}
#else
#include CIRCUITS
#endif

Word next_state(Sum far, Sum near, Sum other, Word alive) {
    Sum shared_low = half_add(near.ones, other.ones);
    Sum shared_high = full_add(near.twos, other.twos, shared_low.twos);

    Sum low = half_add(shared_low.ones, far.ones);
    Sum middle = full_add(shared_high.ones, far.twos, low.twos);
    Sum high = half_add(shared_high.twos, middle.twos);
    return lives(Word[](low.ones, middle.ones, high.ones, high.twos), alive);
}
