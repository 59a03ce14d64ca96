// The hash of gpuca/rules/randomness.py. The host makes the keys.

const uint multipliers[2] = uint[](MULTIPLIERS);

uint scramble(uint word) {
    word = (word ^ (word >> 16)) * multipliers[0];
    word = (word ^ (word >> 15)) * multipliers[1];
    return word ^ (word >> 16);
}

// 32 fair coins.
uint random_word(uvec2 key, int x, int y) {
    return scramble(scramble(key.x + uint(x)) + scramble(key.y + uint(y)));
}
