// Reads the scene's exposed light, as `color/output.glsl` wrote it.

#ifdef FRAGMENT
#ifdef MULTISAMPLED
const int SAMPLES = 4;
uniform sampler2DMS u_scene, u_coverage;
#else
const int SAMPLES = 1;
uniform sampler2D u_scene, u_coverage;
#endif
uniform float u_bloom_threshold;

// Many layers of added light can come to infinity.
vec4 scene_sample(ivec2 pixel, int index) {
    vec4 texel = texelFetch(u_scene, pixel, index);
    return mix(texel, vec4(6e4), isinf(texel));
}

// How much of a sample shows an editing aid, which effects leave alone.
float aid_share(vec4 texel) {
    return clamp(texel.a / AID_MARK, 0.0, 1.0);
}

// Mixed with white in linear light, a colour drifts towards its strongest primary: orange turns pink. This makes up for
// that by raising the middle channel, at the same luminance. An `amount` of 1 suits a colour that is nearly all white.
vec3 hue_kept(vec3 light, float amount) {
    float least = min(light.r, min(light.g, light.b));
    float range = max(largest(light) - least, 1e-9);
    vec3 raised = least + range * pow(max((light - least) / range, 1e-20), vec3(mix(1.0, 1.0 / 2.2, amount)));
    return raised * (luma(light) / max(luma(raised), 1e-9));
}

// The part of a sample's light that bloom can scatter. It starts smoothly at the threshold.
vec3 scattered(vec4 texel) {
    // Past this it grows ever more slowly, so that one sparkling sample does not flash.
    const float KNEE = 32.0;
    float top = max(largest(texel.rgb), 1e-6);
    float over = max(top - u_bloom_threshold, 0.0);
    over *= over / (over + 0.5 * u_bloom_threshold + 1e-6);
    over = min(over, KNEE) + KNEE * log(max(over / KNEE, 1.0));
    return texel.rgb * (over / top * (1.0 - aid_share(texel)));
}
#endif
