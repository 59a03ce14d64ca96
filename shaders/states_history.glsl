// States as in states_two.glsl, for History.
//
//   0 never alive   1 alive          2 once alive
//   3 marked alive  4 marked dead    5 alive since the start    6 a wall that kills
#include "cells_planes.glsl"

Word alive_in(Cells cells) { return cells.plane[0]; }

Word deadly_in(Cells cells) { return cells.plane[1] & cells.plane[2]; }

Cells next_cells(Cells cells, Word lives, Word doomed) {
    Word alive = alive_in(cells), wall = deadly_in(cells);
    Word marked = choose(alive, cells.plane[1] | cells.plane[2], cells.plane[2]);
    lives &= ~wall & ~(alive & doomed);
    Word original = lives & alive & cells.plane[2];
    cells.plane[1] = wall | choose(lives, marked & ~original, occupied(cells) & ~marked);
    cells.plane[2] = original | (marked & ~lives);
    cells.plane[0] = lives;
    return cells;
}
