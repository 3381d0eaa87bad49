// The share of the ambient light that nearby surfaces let through, as `post/occlusion.glsl` measured it.

#if defined(FRAGMENT) && defined(OCCLUSION_BUFFER)
uniform sampler2D u_occlusion_buffer;
uniform float u_occlusion_power;
uniform vec2 u_occlusion_scale;

// The buffer is coarser than the picture. Only texels at this point's own depth count, or edges would get halos.
float screen_occlusion(float depth) {
    vec2 place = gl_FragCoord.xy * u_occlusion_scale - 0.5;
    ivec2 last = textureSize(u_occlusion_buffer, 0) - 1;
    // Where no texel counts, it is open.
    vec2 sum = vec2(1e-4);
    for (int corner = 0; corner < 4; corner++) {
        vec2 at = floor(place) + vec2(corner & 1, corner >> 1);
        vec4 texel = texelFetch(u_occlusion_buffer, clamp(ivec2(at), ivec2(0), last), 0);
        vec2 nearness = 1.01 - abs(place - at);
        float apart = min(abs(texel.y - depth) / texel.z, 1e3);
        float likeness = 1.0 / (1.0 + apart * apart * apart * apart);
        sum += vec2(texel.x, 1.0) * (nearness.x * nearness.y * likeness);
    }
    return pow(max(sum.x / sum.y, 1e-4), u_occlusion_power);
}
#endif
