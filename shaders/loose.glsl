// A measure for reduce.frag: the grains with an empty cell below, below-left or below-right.
#include "grains.glsl"

uint holes_at(int run, int y) {
    return ~cells_at(run, y).plane[FILLED] & within_width(run) & all_if(y < world_size.y);
}

uvec4 measure(uvec4 so_far, Cells cells, int run, int y) {
    uint below = holes_at(run, y + 1);
    uint below_left = (below << 1) | (holes_at(run - 1, y + 1) >> 31);
    uint below_right = (below >> 1) | (holes_at(run + 1, y + 1) << 31);
    uint grains = grains_in(cells.plane[FILLED], cells.plane[GREY], cells.plane[PALE]);
    so_far.x += count_bits(grains & (below | below_left | below_right));
    return so_far;
}
