// `entry` reads a kernel's table: see gpuca/rules/kernel.py.

ivec2 texel_with(uint index) { return ivec2(index % uint(TABLE_WIDTH), index / uint(TABLE_WIDTH)); }

// On llvmpipe either way is far faster than texelFetch.
#if __VERSION__ >= 430
layout(TABLE_FORMAT, binding = 3) readonly uniform uimage2D table_image;

uint entry(uint index) { return imageLoad(table_image, texel_with(index)).x; }
#else
uniform usampler2D table;

uint entry(uint index) {
    return textureLod(table, (vec2(texel_with(index)) + 0.5) / vec2(textureSize(table, 0)), 0.0).x;
}
#endif
