// Draws a line where a pixel's surface ends before the pixel to its right, or the one above it.

#ifdef VERTEX
void main() {
    gl_Position = vec4(quad_corner(), 0.0, 1.0);
}
#else
// The object, its slot, its depth and its normal, as the surface shader writes them.
uniform usampler2D u_ids;
uniform sampler2D u_picture;
// A pixel to the right and a pixel up, both at a depth of one metre, and a metre ahead.
uniform mat3 u_axes;
uniform vec2 u_pixels;
uniform float u_pixel_size, u_orthographic;
out vec4 color;

// Faces that meet at over 40 degrees make a crease.
const float CREASE_COSINE = 0.766;
// Creases are fainter, so that a piece's detail does not drown its outline.
const float CREASE_STRENGTH = 0.5;

// `batches.rs` has the same constant.
const uint CAP_FLAG = 1u << 31;

struct Seen {
    uint object;
    bool is_cap;
    // The position is measured from the eye.
    vec3 position, normal;
    float pixel_size;
};

Seen seen_at(vec2 offset) {
    vec2 pixel = min(gl_FragCoord.xy + offset, u_pixels - 0.5);
    uvec4 texel = texelFetch(u_ids, ivec2(pixel), 0);
    float depth = uintBitsToFloat(texel.z);
    float spread = mix(depth, 1.0, u_orthographic);
    vec3 position = u_axes * vec3((pixel - u_pixels * 0.5) * spread, depth);
    vec3 normal = unpacked_normal(texel.w);
    return Seen(texel.x, (texel.y & CAP_FLAG) != 0u, position, normal, u_pixel_size * spread);
}

float strength_between(Seen a, Seen b) {
    vec3 apart = b.position - a.position;
    // On one smooth surface, each point lies close to the other's plane.
    float rise = min(abs(dot(apart, a.normal)), abs(dot(apart, b.normal)));
    float step_strength = clamp(rise / a.pixel_size * 0.5 - 0.5, 0.0, 1.0);
    float crease_strength = dot(a.normal, b.normal) < CREASE_COSINE ? CREASE_STRENGTH : 0.0;
    float within_object = a.object == 0u ? 0.0 : max(step_strength, crease_strength);
    // Caps that overlap lie in one plane. Unless they are seen face on, rounding picks the nearer anew at each pixel.
    bool is_tie = a.is_cap && b.is_cap && u_axes[2].y * u_orthographic > -0.9999;
    return a.object == b.object || is_tie ? within_object : 1.0;
}

void main() {
    Seen here = seen_at(vec2(0.0));
    float strength = max(strength_between(here, seen_at(vec2(1.0, 0.0))), strength_between(here, seen_at(vec2(0.0, 1.0))));
    if (strength == 0.0) discard;
    vec4 under = texelFetch(u_picture, ivec2(gl_FragCoord.xy), 0);
    // A dark line would be lost in an unlit room.
    vec3 line = luma(under.rgb) > 0.12 ? under.rgb * 0.3 : under.rgb + 0.28;
    color = mix(under, vec4(line, 1.0), strength);
}
#endif
