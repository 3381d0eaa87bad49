// Comes before every shader. Each is compiled twice: with VERTEX defined, and with FRAGMENT.

#ifdef VERTEX
#define VARYING out

// From (-1, -1) to (1, 1).
vec2 quad_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
}

uniform float u_cut_height;

void clip_to_section(vec3 position) {
#ifdef SECTION
    gl_ClipDistance[0] = u_cut_height - position.y;
#endif
}
#else
#define VARYING in
#endif

const float PI = 3.14159265;

vec3 to_srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, step(linear, vec3(0.0031308)));
}

float luma(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

uniform float u_exposure, u_sky_intensity;
uniform mat3 u_sky_from_world;
uniform samplerCube u_sky;
const float LAST_SKY_LEVEL = 5.0;

vec3 tone_mapped(vec3 light) {
    light *= u_exposure;
#if defined(TONE_OFF)
    return light;
#elif defined(TONE_REINHARD)
    return light / (1.0 + luma(light));
#elif defined(TONE_ACES)
    // Narkowicz's fit.
    light *= 0.6;
    return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
#else
    // Khronos PBR Neutral: base colours come out as they went in, and highlights roll off to white.
    const float KNEE = 0.76;
    float darkest = min(light.r, min(light.g, light.b));
    light -= darkest < 0.08 ? darkest * (1.0 - darkest / 0.16) : 0.04;
    float peak = max(KNEE, max(light.r, max(light.g, light.b)));
    float eased = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(eased), light * eased / peak, 1.0 / (1.0 + 0.15 * (peak - eased)));
#endif
}
