// The COUNTING of any neighbourhood, from a table of STRETCHES: see gpuca/rules/larger_kernels.py.
// Each has a number with its place, and one with its weight.
#include "rule_lookup.glsl"

// The live cells, or those whose state's weight has that binary digit.
Block counted_near(int block, int y, uint digit) {
    Block found;
    for (int i = 0; i < TEXEL_RUNS; i++) {
        Cells cells = cells_near(block, i, y);
#if WEIGHTED_STATES
        Word chosen[4];
        for (int d = 0; d < 4; d++) chosen[d] = all_if(digit == uint(d));
        found.run[i] = counted(cells.plane, chosen);
#else
        found.run[i] = alive_in(cells);
#endif
    }
    return found;
}

// What a block's cells up to `end` add to `before`, for a stretch that has lost the cell at `lost`.
ivec2 populations(Block block, int end, int lost) {
    if (STEP == 1) return ivec2(population(block, 0, end), 0);
    Block alike, others;
    for (int i = 0; i < TEXEL_RUNS; i++) {
        alike.run[i] = block.run[i] & (EVEN_CELLS << (lost & 1));
        others.run[i] = block.run[i] ^ alike.run[i];
    }
    return ivec2(population(others, 0, end), population(alike, 0, end));
}

// Of a stretch that loses and gains the cells so far to the east of a cell's own.
Windows windows_on(int y, int lost, int gained, uint digit) {
    const int shift = TEXEL_RUNS == 4 ? 7 : 4 + TEXEL_RUNS, within = BLOCK_CELLS - 1;
    int block = lost >> shift;
    Block west = counted_near(block, y, digit), east = counted_near(block + 1, y, digit);
    Windows row;
    row.lost = straddling(west, east, lost & within);
    row.before = -populations(west, lost & within, lost);
    if (block < gained >> shift) do {
        row.before += populations(west, BLOCK_CELLS, lost);
        west = east, east = counted_near(block + 2, y, digit);
    } while (++block < gained >> shift);
    row.gained = straddling(west, east, gained & within);
    row.before += populations(west, gained & within, lost);
    return row;
}

void add_weighted(Windows row, int weight) {
    counts_before += weight * row.before;
    for (int i = 0; i < TEXEL_RUNS; i++) {
        uint up = row.gained.run[i] & ~row.lost.run[i], down = row.lost.run[i] & ~row.gained.run[i];
        uint carry = NONE;
        for (int d = 0; d < RISE_DIGITS; d++) {
            uint change = (up & plane_of(uint(weight), d)) | (down & plane_of(uint(-weight), d));
            Sum sum = full_add(rises[i].digit[d], change, carry);
            rises[i].digit[d] = sum.ones;
            carry = sum.twos;
        }
    }
}

void add_rows(int y, bool upside_down) {
    uint stretch = 0u;
    do {
        uint packed_place = entry(2u * stretch);
        ivec3 at = ivec3(uvec3(packed_place) << uvec3(22, 12, 2)) >> 22;  // down, lost and gained
        Windows row = windows_on(upside_down ? y - at.x : y + at.x, at.y, at.z, packed_place >> 30);
        if (WEIGHTED != 0) add_weighted(row, int(entry(2u * stretch + 1u)));
        else add_row(row);
    } while (++stretch < uint(STRETCHES));
}
