// How the colour of a surface, a particle or the sky is written. `cover` is the share of the pixel that it hides.
//
// With LINEAR, the target holds exposed light. Its alpha is the share that the tone curve applies to, or AID_MARK.
// With RADIANCE too, nothing is exposed or tone-mapped, and alpha is the cover. With neither, it holds screen colours.

#if defined(FRAGMENT) && defined(SHADED)
uniform float u_exposure;
// The most light that is written, so that a few layers of it still fit the target's floats.
#ifdef RADIANCE
const float BRIGHTEST = 1e30;
#else
const float BRIGHTEST = 16000.0;
#endif
layout(location = 0) out vec4 result;
#ifdef TINTING
layout(location = 0, index = 1) out vec4 stopped;
#endif
#ifdef COVERAGE
layout(location = 1) out vec4 coverage;
#endif

void write_result(vec3 color, float lit_share, float cover) {
#ifdef ADDITIVE
    float hidden = 0.0;
#else
    float hidden = cover;
#endif
#if defined(LINEAR) && !defined(RADIANCE) && !defined(BLEND)
    result = vec4(color, lit_share);
#else
    result = vec4(color * cover, hidden);
#endif
#ifdef COVERAGE
    coverage = vec4(hidden);
#endif
}

// Writes a colour that no light, exposure or effect changes.
void write_screen_color(vec3 color, float cover) {
#if defined(GHOST)
    color = mix(color, vec3(0.40, 0.78, 1.0), 0.42);
    cover *= 0.66;
#elif defined(DIMMED)
    color = vec3(0.15, 0.155, 0.17) + 0.42 * luma(color);
#endif
#ifdef LINEAR
    color = from_srgb(color);
#endif
    write_result(color, AID_MARK, cover);
}

void write_exposed(vec3 light, float lit_share, float fog, float cover) {
    light = clamp(mix(light, vec3(0.0), isnan(light)), 0.0, BRIGHTEST);
#if defined(FOG) && defined(ADDITIVE)
    light *= 1.0 - fog;
#elif defined(FOG)
    light = mix(light, u_fog_color, fog);
    lit_share = mix(lit_share, 1.0, fog);
#endif
#if defined(LINEAR) && !defined(AID)
    write_result(light, lit_share, cover);
#else
    write_screen_color(graded_on_screen(light, lit_share), cover);
#endif
}

// Writes a linear colour that skips exposure and tone mapping.
void write_unlit(vec3 color, vec3 position, float cover) {
    write_exposed(min(color, 1.0), 0.0, fog_at(position), cover);
}

// Writes the linear radiance that `position` sends to the eye.
void write_radiance(vec3 radiance, vec3 position, float cover) {
    write_exposed(radiance * u_exposure, 1.0, fog_at(position), cover);
}

#ifdef GLASS
// What glass adds to the picture. The share that `passes` from behind has had its fog already.
vec3 own_light(vec3 radiance, vec3 passes, vec3 position) {
    vec3 light = clamp(mix(radiance * u_exposure, vec3(0.0), isnan(radiance)), 0.0, BRIGHTEST);
#ifdef FOG
    light = mix(light, u_fog_color * (1.0 - passes), fog_at(position));
#endif
    return light;
}
#endif

#ifdef TINTING
// As `write_radiance`, for glass that lets a share of each colour pass. The blend multiplies the target by that.
void write_tinting(vec3 radiance, vec3 passes, vec3 position, float cover) {
    result = vec4(own_light(radiance, passes, position), 1.0 - luma(passes)) * cover;
    stopped = vec4(1.0 - passes, 1.0) * cover;
}
#endif

#ifdef REFRACTION
// The same for glass that replaces the picture. `behind` was read from a copy of the target. Where the backdrop can be
// seen through, its alpha is how much of that is to be hidden.
void write_refracting(vec3 radiance, vec3 passes, vec4 behind, vec3 position, float cover) {
    vec3 light = own_light(radiance, passes, position) + passes * behind.rgb;
#if defined(COVERAGE) || defined(RADIANCE)
    result = vec4(light, behind.a) * cover;
#elif defined(BLEND)
    result = vec4(light, 1.0) * cover;
#else
    result = vec4(light, mix(1.0, clamp(behind.a, 0.0, 1.0), luma(passes)));
#endif
#ifdef COVERAGE
    coverage = vec4(result.a);
#endif
}
#endif
#endif
