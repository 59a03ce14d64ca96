// Operations on one word: 32 cells of one plane, the westmost in the lowest bit.

const uint NONE = 0u;
const uint ALL = 0xFFFFFFFFu;

uint all_if(bool condition) { return condition ? ALL : NONE; }

uint choose(uint mask, uint where_set, uint where_clear) {
    return (mask & where_set) | (~mask & where_clear);
}

// The lowest `count` bits, for any count: GLSL leaves a shift by 32 or more undefined.
uint lowest(int count) { return count >= 32 ? ALL : (1u << max(count, 0)) - 1u; }

uint turned(uint word, uint turn) { return (word << turn) | (word >> (-turn & 31u)); }

// GLSL 330 has no bitCount.
uint count_bits(uint word) {
    word -= (word >> 1) & 0x55555555u;
    word = (word & 0x33333333u) + ((word >> 2) & 0x33333333u);
    return (((word + (word >> 4)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24;
}

// A number from 0 to 3 for each of 32 cells.
struct Sum { uint ones; uint twos; };

Sum half_add(uint a, uint b) { return Sum(a ^ b, a & b); }

Sum full_add(uint a, uint b, uint c) { return Sum(a ^ b ^ c, (a & b) | ((a ^ b) & c)); }
