// The COUNTING of a SQUARE, a DIAMOND or a circle, whose rows reach equally far to both sides.

Block alive_near(int block, int y) {
    Block alive;
    for (int i = 0; i < TEXEL_RUNS; i++) alive.run[i] = alive_in(cells_near(block, i, y));
    return alive;
}

Windows windows_on(int y, int reach) {
    Block far_west = alive_near(-1, y), west = alive_near(0, y);
    Block east = west, far_east = alive_near(1, y);
    int between = 0;
    for (int block = 1; RANGE >= BLOCK_CELLS && block * BLOCK_CELLS <= reach; block++) {
        between += population(far_west, 0, BLOCK_CELLS) + population(east, 0, BLOCK_CELLS);
        west = far_west, far_west = alive_near(-block - 1, y);
        east = far_east, far_east = alive_near(block + 1, y);
    }
    // The lesser mask lets the compiler see which runs a short range never needs.
    int end = reach & (RANGE < 32 ? 31 : BLOCK_CELLS - 1), first = end ^ (BLOCK_CELLS - 1);
    int before = population(far_west, first, BLOCK_CELLS) + between + population(east, 0, end);
    return Windows(ivec2(before, 0), straddling(far_west, west, first),
                   straddling(east, far_east, end));
}

// How far the neighbourhood reaches to each side, `dy` rows from its middle.
int half_width(int dy) {
#if SQUARE
    return RANGE;
#elif DIAMOND
    return RANGE - dy;
#else
    return int(sqrt(float(RADIUS_SQUARED - dy * dy) + 0.5));
#endif
}

void add_rows(int y, bool upside_down) {
    add_row(windows_on(y, RANGE));
    int dy = 1;
    do {  // llvmpipe would run the body of a `for` once more, with every lane off
        add_row(windows_on(y - dy, half_width(dy)));
        add_row(windows_on(y + dy, half_width(dy)));
    } while (++dy <= RANGE);
}

// All the rows of a square are alike, so it moves down by dropping one and taking in one.
void slide_to(int y) {
    Windows dropped = windows_on(y - RANGE - 1, RANGE);
    add_row(Windows(-dropped.before, dropped.gained, dropped.lost));
    add_row(windows_on(y + RANGE, RANGE));
}
