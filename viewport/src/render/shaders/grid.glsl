// An editor's ground grid, on the plane that u_u and u_v span.

uniform mat4 u_clip_from_world;
uniform vec3 u_u, u_v;
uniform vec2 u_center;
// The colour of the plain lines, and a factor on their opacity.
uniform vec4 u_tint;
uniform float u_reach, u_spacing, u_fade;
VARYING vec2 v_place;

#ifdef VERTEX
void main() {
    v_place = u_center + quad_corner() * u_reach;
    gl_Position = u_clip_from_world * vec4(u_u * v_place.x + u_v * v_place.y, 1.0);
}
#else
out vec4 color;

// Lines one pixel wide, which fade where they would crowd.
float lines(float spacing, vec2 pixel) {
    vec2 away = abs(fract(v_place / spacing - 0.5) - 0.5) * spacing / pixel;
    vec2 cover = clamp(1.0 - away, 0.0, 1.0) * smoothstep(2.0, 12.0, spacing / pixel);
    return max(cover.x, cover.y);
}

vec4 axis_line(vec3 axis, float away) {
    vec3 tint = mat3(0.90, 0.33, 0.36, 0.50, 0.78, 0.30, 0.30, 0.55, 0.95) * axis;
    return vec4(tint, 1.0) * clamp(1.3 - away, 0.0, 0.6);
}

void main() {
    vec2 pixel = max(fwidth(v_place), 1e-9);
    float fine = lines(u_spacing, pixel) * 0.10 * (1.0 - u_fade * u_fade);
    float coarse = lines(u_spacing * 10.0, pixel) * mix(0.18, 0.10, u_fade);
    vec2 away = abs(v_place) / pixel;
    vec4 axis = away.y < away.x ? axis_line(u_u, away.y) : axis_line(u_v, away.x);
    color = axis + vec4(u_tint.rgb, 1.0) * (max(fine, coarse) * u_tint.a) * (1.0 - axis.a);
    color *= 1.0 - smoothstep(0.15, 1.0, distance(v_place, u_center) / u_reach);
}
#endif
