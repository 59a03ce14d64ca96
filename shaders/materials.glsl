// What each cell's material is like. gpuca/rules/sand.py makes the formulas from the table.
#include "planes.glsl"

const int HEADING = PLANES - 1;  // hidden, and there only if the table has a liquid: 1 is east

uint empty_in(Cells c) { return IS_EMPTY; }
uint wall_in(Cells c) { return IS_WALL; }
uint solid_in(Cells c) { return IS_SOLID; }
uint liquid_in(Cells c) { return IS_LIQUID; }
uint gas_in(Cells c) { return IS_GAS; }
uint fluid_in(Cells c) { return IS_FLUID; }  // empty, liquid or gas
uint thin_in(Cells c) { return IS_THIN; }    // empty or gas
uint can_flow(Cells c) { return CAN_FLOW; }

// A place in the order of density. A solid weighs nothing and resists everything.
struct Rank {
    uint digit[RANK_BITS];
    uint sifting;  // the powders, if their ranks alone would let one sink through another
};

Rank weight_of(Cells c) { return Rank(uint[](WEIGHT), SIFTING); }

Rank resistance_of(Cells c) { return Rank(uint[](RESISTANCE), SIFTING); }

Rank immovable_where(uint cells, Rank resistance) {
    for (int d = 0; d < RANK_BITS; d++) resistance.digit[d] |= cells;
    return resistance;
}

uint outweighs(Rank weight, Rank resistance) {
    uint more = NONE;
    for (int d = 0; d < RANK_BITS; d++)
        more = choose(weight.digit[d] ^ resistance.digit[d], weight.digit[d], more);
    return more & ~(weight.sifting & resistance.sifting);
}

uint sinks_into(Cells upper, Cells lower) {
    return outweighs(weight_of(upper), resistance_of(lower));
}

// Sideways, a liquid pushes any lighter fluid aside, and a gas moves only into empty cells.
uint liquid_pushes(Cells cells, Cells beside) {
    return liquid_in(cells) & fluid_in(beside) & outweighs(weight_of(cells), weight_of(beside));
}

uint gas_spreads(Cells cells, Cells beside) { return gas_in(cells) & empty_in(beside); }
