// A circuit for moore.glsl that can be any rule at all: the GATES that gpuca/rules/diagram.py makes
// of its table, which end by setting `result`.
#include "bits.glsl"

struct Summary { uint west; uint cells; uint east; };

Summary summarise(uint west, uint cells, uint east) { return Summary(west, cells, east); }

uint next_upper(Summary north, Summary middle, Summary south, uint alive) {
    uint nw = north.west, n = north.cells, ne = north.east;
    uint w = middle.west, c = alive, e = middle.east;
    uint sw = south.west, s = south.cells, se = south.east;
    GATES
    return result;
}

#define next_lower next_upper
