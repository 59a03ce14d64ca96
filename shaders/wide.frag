// One generation of a rule that reaches past the halo word. RULE supplies `next_texel(x, y)`.
#include "sampled.glsl"
#include RULE

out uvec4 texel;

void main() { texel = next_texel(int(gl_FragCoord.x), band_top + int(gl_FragCoord.y)); }
