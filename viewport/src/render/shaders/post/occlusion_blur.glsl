// Evens out the pattern in the ambient occlusion, along one axis and within one surface.

#ifdef FRAGMENT
uniform sampler2D u_source;
uniform vec2 u_axis;
out vec4 result;

void main() {
    ivec2 last = textureSize(u_source, 0) - 1;
    vec4 centre = texelFetch(u_source, ivec2(gl_FragCoord.xy), 0);
    vec2 sum = vec2(0.0);
    for (int offset = -3; offset <= 3; offset++) {
        vec4 texel = texelFetch(u_source, clamp(ivec2(gl_FragCoord.xy) + ivec2(u_axis) * offset, ivec2(0), last), 0);
        // Texels four apart are the same place in the pattern, and each place gets the same weight in all.
        float weight = float(4 - abs(offset));
        weight *= clamp(2.0 - abs(texel.y - centre.y) / (centre.z * float(max(abs(offset), 1))), 0.0, 1.0);
        sum += vec2(texel.x, 1.0) * weight;
    }
    result = vec4(sum.x / sum.y, centre.yzw);
}
#endif
