// How fragment shaders read a band. The sampler repeats, which closes a torus for nothing,
// and on llvmpipe it is twice as fast as texelFetch.
#include "planes.glsl"

uniform usampler2D band;
uniform vec2 texel_size;

uvec4 texel_at(int x, int row) { return textureLod(band, (vec2(x, row) + 0.5) * texel_size, 0.0); }
