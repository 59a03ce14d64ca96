// The keys that the host prepares for a random rule: see gpuca/engines/planes/feeding.py.
#include "random_hash.glsl"
#include "cells_planes.glsl"

uniform int steps_ready;  // the host prepares many generations at once
uniform int first_step;   // where this pass's first is among them

ivec2 prepared(int step) { return ivec2(place.x, place.y * steps_ready + first_step + step); }

uniform usampler2D keys;  // each world has a column of them, for as many steps as are ready

uvec2 key_of(int step) { return texelFetch(keys, prepared(step), 0).xy; }
