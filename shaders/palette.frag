// Colours pixels by the cells that they cover. gpuca/reference/picture.py says the same in numpy.
//
// Cells outside the stored ones are 0.
//
// Without SHADED, a pixel covers one cell, which GRID gives a line on two sides and DISCS draws as
// a disc or a small box. With SHADED, a pixel may cover more rows than one draw can reach, since
// they may lie in several bands. PARTIAL draws then add up its row of pixels in `carry`, and a
// CARRIED draw takes over from there.
#include "sampled.glsl"

uniform sampler2D palette;
uniform isampler2D cover;  // row 0 across, row 1 down: a pixel covers cells [x, y), z pixels in
uniform ivec2 origin;      // the fragment of pixel (0, 0)
uniform int y_direction;
uniform uvec3 empty;       // the colour of 0

const uvec3 GREY = uvec3(128u);

vec3 colour_of(uint state) { return texelFetch(palette, ivec2(state, 0), 0).rgb; }

uvec3 bytes_of(uint state) { return uvec3(colour_of(state) * 255.0 + 0.5); }

// `weight` is in 255ths. The shifts divide by 255 exactly, and llvmpipe has no vector division.
vec3 blend(uvec3 under, uvec3 over, uint weight) {
    uvec3 sum = over * weight + under * (255u - weight);
    return vec3((sum + 1u + (sum >> 8)) >> 8) / 255.0;
}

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

// The sum of the colours of the cells that are not 0, and their number.
#if STATE_COUNT
const uint states[STATE_COUNT] = uint[](STATE_LIST);  // all but 0
uniform uvec3 state_colours[STATE_COUNT];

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
    for (int s = 0; s < STATE_COUNT; s++) total += counts[s] * uvec4(state_colours[s], 1u);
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

// A quotient of at most 255, rounded down: a float's guess is within one of it.
uint quotient(uint above, uint below) {
    uint guess = min(uint(float(above) / float(below) + 0.5), 255u);
    return guess - uint(guess * below > above);
}

// The floor keeps a lone cell visible, and the square root tells sparse regions apart.
vec3 shade(uvec4 total, uint area) {
    uint density = quotient(255u * total.a + area - 1u, area), count = max(total.a, 1u);
    uint weight = (95u + uint(sqrt(float(101u * density) + 0.5))) & all_if(total.a != 0u);
#if STATE_COUNT == 1
    uvec3 mean = state_colours[0];
#else
    uvec3 mean = uvec3(quotient(total.r, count), quotient(total.g, count), quotient(total.b, count));
#endif
    return blend(empty, mean, weight);
}
#else
uniform int scale;  // pixels a cell

// `within` counts pixels from the cell's top-left one.
vec3 mark(uint state, ivec2 within) {
#if DISCS
    ivec2 out_by = abs(2 * within + 1 - scale);  // half pixels from the cell's centre
    int radius = scale - scale / 8;
    int inside = radius * (radius + 2) - out_by.x * out_by.x - out_by.y * out_by.y;
    if (state != 0u)
        return blend(empty, bytes_of(state), uint(255 * clamp(inside, 0, 4 * radius) / (4 * radius)));
    return blend(empty, GREY, 3 * max(out_by.x, out_by.y) < scale ? 96u : 0u);
#elif GRID
    return blend(bytes_of(state), GREY, min(within.x, within.y) == 0 ? 64u : 0u);
#else
    return colour_of(state);
#endif
}
#endif

void main() {
    ivec2 pixel = (ivec2(gl_FragCoord.xy) - origin) * ivec2(1, y_direction);
    ivec3 across = texelFetch(cover, ivec2(pixel.x, 0), 0).xyz;
    ivec3 down = texelFetch(cover, ivec2(pixel.y, 1), 0).xyz;
#if SHADED
    uvec4 total = add_up(clamp(across.xy, 0, world_size.x), clamp(down.xy, rows.x, rows.y));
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
    uint state = state_at(across.x, down.x) & all_if(stored);
    result = vec4(mark(state, ivec2(across.z, down.z)), 1.0);
#endif
}
