/* The classic sequential sand program, as a baseline only: a byte a cell, two buffers.
 * Every decision reads the old buffer, so two grains can claim one cell, and one is lost. */
#include <stdint.h>
#include <string.h>

enum { EMPTY = 0, WALL = 7 };

/* The result is in `cells` after an even number of steps, and in `spare` after an odd one. */
void classic_sand(uint8_t *cells, uint8_t *spare, long width, long height, long steps) {
    uint32_t random = 2463534242u;
    while (steps--) {
        memcpy(spare, cells, width * height);
        for (long y = 0; y + 1 < height; y++) {
            const uint8_t *restrict row = cells + y * width, *restrict below = row + width;
            uint8_t *restrict next = spare + y * width;
            for (long x = 0; x < width; x++) {
                uint8_t grain = row[x];
                if (grain == EMPTY || grain == WALL) continue;
                long to = x;
                if (below[x] != EMPTY) {
                    int left = x > 0 && below[x - 1] == EMPTY;
                    int right = x + 1 < width && below[x + 1] == EMPTY;
                    if (!left && !right) continue;
                    if (left && right) {
                        random ^= random << 13, random ^= random >> 17, random ^= random << 5;
                        left = random & 1;
                    }
                    to = left ? x - 1 : x + 1;
                }
                next[x] = EMPTY;
                next[width + to] = grain;
            }
        }
        uint8_t *done = spare;
        spare = cells;
        cells = done;
    }
}
