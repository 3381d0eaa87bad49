// A mirror ball that shows one probe's map, painted on a quad.

// In clip space.
uniform vec2 u_center, u_radius;
VARYING vec2 v_corner;

#ifdef VERTEX
void main() {
    v_corner = quad_corner();
    gl_Position = vec4(u_center + v_corner * u_radius, 0.0, 1.0);
}
#else
uniform int u_probe;
uniform float u_exposure;
uniform mat3 u_world_from_view;
out vec4 result;

void main() {
    vec3 normal = vec3(v_corner, sqrt(max(1.0 - dot(v_corner, v_corner), 0.0)));
    vec3 mirrored = u_world_from_view * reflect(vec3(0.0, 0.0, -1.0), normal);
    vec3 color = on_screen(probe_level(u_probe, octahedral_uv(mirrored), 0.0) * u_exposure, 1.0);
    float pixels_inside = (1.0 - length(v_corner)) / abs(dFdx(v_corner.x));
    // A rim, so that the ball of a dark room can be seen.
    color = mix(vec3(0.6), color, clamp(pixels_inside - 1.0, 0.0, 1.0));
    result = vec4(color, 1.0) * clamp(pixels_inside, 0.0, 1.0);
}
#endif
