// How compute shaders read and write a band, and share it out in strips.
#include "planes.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(rgba32ui, binding = 0) readonly restrict uniform uimage2D band;
layout(rgba32ui, binding = 1) writeonly restrict uniform uimage2D next_band;

uniform ivec2 band_size;
uniform int columns;
uniform int strip_rows;

#if TORUS
// Floats are exact at these sizes, and llvmpipe divides integers one lane at a time.
int wrapped(int at, int size) { return at - size * int(floor((at + 0.5) * (1.0 / size))); }

uvec4 texel_at(int x, int row) {
    return imageLoad(band, ivec2(wrapped(x, band_size.x), wrapped(row, band_size.y)));
}
#else
uvec4 texel_at(int x, int row) { return imageLoad(band, ivec2(x, row)); }
#endif

int strip_top, strip_end;  // the world rows that this invocation writes

// Returns its column.
int enter_strip() {
    int invocation = int(gl_GlobalInvocationID.x);
    strip_top = band_top + invocation / columns * strip_rows;
    strip_end = min(strip_top + strip_rows, band_top + band_size.y);
    return invocation % columns;
}
