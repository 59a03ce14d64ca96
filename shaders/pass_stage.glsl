// A RULE is a stage, which takes a column's rows one generation on, two at a time from the top down.
// Its file defines:
//
//   struct Stage                what it keeps of the rows above
//   Stage start(int step)       `step` counts generations, from 0 for the dispatch's first
//   int pair_start(int y)       y, or the row above if a pair may not start at y
//   void advance(inout Stage, inout Pair, int y, int step)
//                               takes rows y and y+1; gives two from y-LAG, a generation on
//
// LAG is how many rows away a cell can have an effect, and is mostly 1. What a stage gives for its
// first LAG pairs is never used. cells_row.glsl has `Row`, `Pair`, `west_of` and the like, and
// cells_planes.glsl has `Cells`. The world's edges are not its concern.
#pragma optionNV(unroll all)  // or NVIDIA may leave a long loop rolled, and its arrays in memory
#include "cells_edges.glsl"
#include RULE

const int BEHIND = DEPTH * LAG;  // the rows by which a pass's results trail those that it loads

void advance_confined(inout Stage stage, inout Pair pair, int y, int step) {
    advance(stage, pair, y, step);
    confine(pair, y - LAG, step + 1);
}
