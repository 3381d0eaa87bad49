// How a surface's colour is written.

#if defined(FRAGMENT) && defined(SHADED)
out vec4 result;

// From a screen colour to one with premultiplied alpha.
vec4 emphasised(vec3 color) {
#if defined(GHOST)
    return vec4(mix(color, vec3(0.40, 0.78, 1.0), 0.42), 1.0) * 0.66;
#elif defined(DIMMED)
    return vec4(vec3(0.15, 0.155, 0.17) + 0.42 * luma(color), 1.0);
#else
    return vec4(color, 1.0);
#endif
}

// Writes a colour that no light, exposure or tone curve changes. `cover` is the share of the pixel that it hides.
void write_screen_color(vec3 color, float cover) {
    result = emphasised(color) * cover;
}

// Writes the linear radiance that `position` sends to the eye.
void write_radiance(vec3 radiance, vec3 position, float cover) {
    write_screen_color(to_srgb(tone_mapped(radiance)), cover);
}
#endif
