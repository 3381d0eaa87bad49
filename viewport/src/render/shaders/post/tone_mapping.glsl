// Turns the scene's light into screen colours. Each sample is tone-mapped before they are averaged, or the edge of
// something very bright would be jagged.

#ifdef FRAGMENT
uniform sampler2D u_bloom;
uniform float u_bloom_strength;
uniform vec4 u_backdrop;
out vec4 result;

vec3 screen_color(vec4 texel, vec3 glow) {
    vec3 light = texel.rgb;
    float lit_share = max(texel.a, 0.0);
#ifdef BLOOM
    glow *= 1.0 - aid_share(texel);
    light -= scattered(texel) * u_bloom_strength;
#if !defined(TONE_ACES) && !defined(TONE_REINHARD) && !defined(TONE_OFF)
    // Neutral and AgX fade what glows to white, and it should stay the colour of its halo.
    light = hue_kept(light, 1.0 - 1.0 / max(largest(light), 1.0));
#endif
    light += glow;
    lit_share = mix(lit_share, 1.0, min(luma(glow) / max(luma(light), 1e-9), 1.0));
#endif
    // What is brighter than the screen has had light added to it.
    lit_share = max(lit_share, 1.0 - 1.0 / max(largest(light), 1.0));
#ifdef GRADING
    return mix(graded_on_screen(light, lit_share), to_srgb(light), aid_share(texel));
#else
    return on_screen(light, lit_share);
#endif
}

#ifdef COVERAGE
// The backdrop can be seen through, so it is not in the target.
vec4 over_backdrop(ivec2 pixel, int index, vec3 glow) {
    vec4 texel = scene_sample(pixel, index);
    float cover = texelFetch(u_coverage, pixel, index).r;
    // Added light covers nothing, but has to show.
    float weight = clamp(max(cover, largest(texel.rgb + glow)), 1e-6, 1.0);
    vec3 color = screen_color(texel / weight, glow / weight) * weight;
    return vec4(color, max(cover, largest(color))) + u_backdrop * (1.0 - cover);
}
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef BLOOM
    vec3 glow = textureLod(u_bloom, v_uv, 0.0).rgb * u_bloom_strength;
#else
    vec3 glow = vec3(0.0);
#endif
#if defined(COVERAGE)
    result = vec4(0.0);
    for (int index = 0; index < SAMPLES; index++) {
        result += over_backdrop(pixel, index, glow) / float(SAMPLES);
    }
#elif defined(MULTISAMPLED)
    vec4 first = scene_sample(pixel, 0);
    vec4 second = scene_sample(pixel, 1);
    vec4 third = scene_sample(pixel, 2);
    vec4 fourth = scene_sample(pixel, 3);
    // Most pixels lie within one triangle. A software renderer runs both sides of an `if`, but does leave a loop early.
    int count = first == second && first == third && first == fourth ? 1 : SAMPLES;
    vec3 sum = vec3(0.0);
    int index = 0;
    do {
        sum += screen_color(first, glow);
        first = second;
        second = third;
        third = fourth;
    } while (++index < count);
    result = vec4(sum / float(count), 1.0);
#else
    result = vec4(screen_color(scene_sample(pixel, 0), glow), 1.0);
#endif
}
#endif
