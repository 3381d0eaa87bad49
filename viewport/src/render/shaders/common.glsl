#ifdef VERTEX
#define VARYING out

// From (-1, -1) to (1, 1).
vec2 quad_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
}
#else
#define VARYING in
#endif

const float PI = 3.14159265;

vec3 to_srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, step(linear, vec3(0.0031308)));
}

// The Khronos PBR Neutral curve: base colours come out as they went in, and highlights roll off to white.
vec3 tone_mapped(vec3 light) {
    const float KNEE = 0.76;
    float darkest = min(light.r, min(light.g, light.b));
    light -= darkest < 0.08 ? darkest * (1.0 - darkest / 0.16) : 0.04;
    float peak = max(KNEE, max(light.r, max(light.g, light.b)));
    float eased = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(eased), light * eased / peak, 1.0 / (1.0 + 0.15 * (peak - eased)));
}
