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
// The scene's alpha where it shows what no effect may touch.
const float AID_MARK = -0.25;

vec3 to_srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, step(linear, vec3(0.0031308)));
}

vec3 from_srgb(vec3 srgb) {
    srgb = max(srgb, 0.0);
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, step(srgb, vec3(0.04045)));
}

// The surface shader packs a normal into ten bits an axis.
vec3 unpacked_normal(uint bits) {
    return vec3(ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u)) / 511.0 - 1.0;
}

float largest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

float luma(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

uniform float u_sky_intensity;
uniform mat3 u_sky_from_world;
uniform samplerCube u_sky;

// The level of a blurred panorama that is for this roughness. `scene/sky` has the inverse.
float blur_level(float roughness) {
    return clamp(6.3463 * sqrt(roughness) - 1.3463, 0.0, 5.0);
}

// The light of the built-in sky. It is a formula, which costs a software renderer far less than a cube map.
vec3 built_in_sky(vec3 direction, float roughness) {
    float blur = 0.02 + roughness * 1.28;
    vec3 above = mix(vec3(0.70, 0.72, 0.76), vec3(0.44, 0.54, 0.74), clamp(direction.y, 0.0, 1.0));
    return mix(vec3(0.20, 0.185, 0.17), above, smoothstep(-blur, blur, direction.y));
}
