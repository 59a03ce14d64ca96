// wide.frag as a compute shader: an invocation takes a strip of a column one texel wide.
#include "images.glsl"
#include RULE

void main() {
    int x = enter_strip();
    for (int y = strip_top; y < strip_end; y++)
        imageStore(next_band, ivec2(x, y - band_top), next_texel(x, y));
}
