// Tone curves, which bring exposed light into the screen's range. What they give is still linear.

#ifdef FRAGMENT
// Khronos PBR Neutral: base colours come out as they went in, and highlights roll off to white.
vec3 neutral(vec3 light) {
    const float KNEE = 0.76;
#ifdef BLOOM
    // The halo shows how bright a thing is, so it can keep more of its colour.
    const float FADE_TO_WHITE = 0.02;
#else
    const float FADE_TO_WHITE = 0.15;
#endif
    float darkest = min(light.r, min(light.g, light.b));
    light -= darkest < 0.08 ? darkest * (1.0 - darkest / 0.16) : 0.04;
    float top = max(KNEE, largest(light));
    float eased = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (top + 1.0 - 2.0 * KNEE);
    return mix(vec3(eased), light * (eased / top), 1.0 / (1.0 + FADE_TO_WHITE * (top - eased)));
}

// Narkowicz's fit.
vec3 aces(vec3 light) {
    light *= 0.6;
    return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
}

// Sobotka's AgX, with Blender's primaries and Wrensch's fit to the curve, as in Filament and three.js.
vec3 agx(vec3 light) {
    const mat3 REC2020_FROM_SRGB = mat3(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0113, 0.8956);
    const mat3 SRGB_FROM_REC2020 = mat3(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);
    const mat3 INSET = mat3(0.85663, 0.13732, 0.11190, 0.09512, 0.76124, 0.07680, 0.04825, 0.10144, 0.81130);
    const mat3 OUTSET = mat3(1.12710, -0.14133, -0.14133, -0.11061, 1.15782, -0.11061, -0.01649, -0.01649, 1.25194);
    const float DARKEST_STOP = -12.47393;
    const float STOPS = 16.5;
    vec3 stops = log2(max(INSET * REC2020_FROM_SRGB * light, 1e-10));
    vec3 x = clamp((stops - DARKEST_STOP) / STOPS, 0.0, 1.0);
    vec3 curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return SRGB_FROM_REC2020 * pow(max(OUTSET * curved, 0.0), vec3(2.2));
}

vec3 tone_mapped(vec3 light) {
#if defined(TONE_OFF)
    return light;
#elif defined(TONE_REINHARD)
    return light / (1.0 + luma(light));
#elif defined(TONE_ACES)
    return aces(light);
#elif defined(TONE_AGX)
    return agx(light);
#else
    return neutral(light);
#endif
}

// `lit_share` is how much of it the tone curve applies to. The rest, such as an unlit colour, is shown as it is.
vec3 on_screen(vec3 light, float lit_share) {
    return to_srgb(mix(min(light, 1.0), min(tone_mapped(light), 1.0), lit_share));
}

#ifdef GRADING
uniform vec3 u_white_balance, u_lift, u_inverse_gamma, u_gain;
uniform float u_contrast, u_saturation;

vec3 graded_on_screen(vec3 light, float lit_share) {
    const float MIDDLE_GREY = 0.18;
    light = MIDDLE_GREY * pow(max(light * u_white_balance / MIDDLE_GREY, 1e-10), vec3(u_contrast));
    light = max(mix(vec3(luma(light)), light, u_saturation), 0.0);
    return mix(to_srgb(u_lift), to_srgb(u_gain), pow(on_screen(light, lit_share), u_inverse_gamma));
}
#else
vec3 graded_on_screen(vec3 light, float lit_share) {
    return on_screen(light, lit_share);
}
#endif
#endif
