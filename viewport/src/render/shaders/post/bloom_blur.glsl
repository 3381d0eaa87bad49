// One level of the bloom, blurred into the next smaller or larger one.

#ifdef FRAGMENT
uniform sampler2D u_source;
// How far apart the taps are, in the source's texels.
uniform float u_reach;
// How much of the target's own light this takes the place of.
uniform float u_share;
out vec4 result;

void main() {
    vec2 tap = u_reach / vec2(textureSize(u_source, 0));
    vec2 other = vec2(tap.x, -tap.y);
    vec3 sum = textureLod(u_source, v_uv + tap, 0.0).rgb + textureLod(u_source, v_uv - tap, 0.0).rgb
        + textureLod(u_source, v_uv + other, 0.0).rgb + textureLod(u_source, v_uv - other, 0.0).rgb;
    result = vec4(sum * 0.25, 1.0) * u_share;
}
#endif
