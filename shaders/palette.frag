// Colours pixels by the cells that they cover. gpuca/reference/picture.py says the same in numpy.
//
// Cells outside the stored ones are 0.
//
// Without SHADED, a pixel covers one cell. With it, a pixel may cover more rows than one draw can
// reach, since they may lie in several bands. PARTIAL draws then add up its row of pixels in
// `carry`, and a CARRIED draw takes over from there.
#include "sampled.glsl"

uniform sampler2D palette;
uniform isampler2D cover;  // the cells [x, y) that each pixel covers: row 0 across, row 1 down
uniform ivec2 origin;      // the fragment of pixel (0, 0)
uniform int y_direction;

vec3 colour_of(uint state) { return texelFetch(palette, ivec2(state, 0), 0).rgb; }

uint state_at(int x, int y) {
    Cells cells = cells_at(x >> 5, y);
    uint state = 0u;
    for (int p = 0; p < SHOWN_PLANES; p++) state |= ((cells.plane[p] >> (x & 31)) & 1u) << p;
    return state;
}

#if PARTIAL
out uvec4 result;
#else
out vec4 result;
#endif

#if SHADED
uniform usampler2D carry;
uniform ivec2 rows;  // the world rows that this draw can reach

uvec3 bytes_of(uint state) { return uvec3(colour_of(state) * 255.0 + 0.5); }

// The sum of the colours of the cells that are not 0, and their number.
#if STATE_COUNT
const uint states[STATE_COUNT] = uint[](STATE_LIST);  // all but 0

uvec4 add_up(ivec2 across, ivec2 down) {
    uint counts[STATE_COUNT];
    for (int s = 0; s < STATE_COUNT; s++) counts[s] = 0u;
    for (int run = across.x >> 5; 32 * run < across.y; run++) {
        uint covered = lowest(across.y - 32 * run) & ~lowest(across.x - 32 * run);
        for (int y = down.x; y < down.y; y++) {
            Cells cells = cells_at(run, y);
            for (int s = 0; s < STATE_COUNT; s++)
                counts[s] += count_bits(in_state(cells, states[s]) & covered);
        }
    }
    uvec4 total = uvec4(0u);
    for (int s = 0; s < STATE_COUNT; s++) total += counts[s] * uvec4(bytes_of(states[s]), 1u);
    return total;
}
#else
// With many states it is quicker to go cell by cell.
uvec4 add_up(ivec2 across, ivec2 down) {
    uvec4 total = uvec4(0u);
    for (int y = down.x; y < down.y; y++)
        for (int x = across.x; x < across.y; x++) {
            uint state = state_at(x, y);
            total += uvec4(bytes_of(state), 1u) & all_if(state != 0u);
        }
    return total;
}
#endif

// The square root of the density keeps sparse regions visible.
vec3 shade(uvec4 total, uint area) {
    uint density = (255u * total.a + area - 1u) / area;
    uint weight = uint(sqrt(float(255u * density) + 0.5));
    uvec3 mean = total.rgb / max(total.a, 1u);
    return vec3((mean * weight + bytes_of(0u) * (255u - weight)) / 255u) / 255.0;
}
#endif

void main() {
    ivec2 pixel = (ivec2(gl_FragCoord.xy) - origin) * ivec2(1, y_direction);
    ivec2 across = texelFetch(cover, ivec2(pixel.x, 0), 0).xy;
    ivec2 down = texelFetch(cover, ivec2(pixel.y, 1), 0).xy;
#if SHADED
    uvec4 total = add_up(clamp(across, 0, world_size.x), clamp(down, rows.x, rows.y));
#if CARRIED
    total += texelFetch(carry, ivec2(pixel.x, 0), 0);
#endif
#if PARTIAL
    result = total;
#else
    result = vec4(shade(total, uint((across.y - across.x) * (down.y - down.x))), 1.0);
#endif
#else
    bool stored = all(lessThan(uvec2(across.x, down.x), uvec2(world_size)));
    result = vec4(colour_of(state_at(across.x, down.x) & all_if(stored)), 1.0);
#endif
}
