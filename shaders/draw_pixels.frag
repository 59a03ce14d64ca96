// Shows a picture that the host has made, with its first row at the top.

uniform sampler2D picture;
uniform ivec2 origin;  // the fragment of pixel (0, 0)

out vec4 result;

void main() {
    ivec2 pixel = (ivec2(gl_FragCoord.xy) - origin) * ivec2(1, -1);
    result = vec4(texelFetch(picture, pixel, 0).rgb, 1.0);
}
