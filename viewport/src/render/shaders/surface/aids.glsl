// Looks that help with editing: the work light, the UV checker and the metre grid.

#if defined(FRAGMENT) && defined(SHADED)
// In screen colours. Floors, ceilings and the walls along each axis get a brightness of their own. The head light
// rounds things off, and is too weak to make two of those alike.
vec3 work_lit(Point point, vec3 base) {
    vec3 n = point.normal;
    float by_axis = dot(n * n, vec3(0.87, n.y > 0.0 ? 1.08 : 0.48, 0.66));
    // This tells the walls of a room apart when it is turned by 45 degrees.
    float by_side = 0.03 * (n.x + n.z);
    float head_light = 0.9 + 0.1 * max(dot(n, point.towards_eye), 0.0);
    // Even black shows its shape.
    return to_srgb(mix(base * point.occlusion, vec3(1.0), 0.025)) * (by_axis + by_side) * head_light;
}

// Eight squares a side, redder along U and greener along V.
vec3 uv_checker() {
    vec2 squares = v_uvs.xy * 8.0;
    vec2 wave = (abs(fract(squares * 0.5 + 0.25) - 0.5) * 4.0 - 1.0) / max(fwidth(squares) * 2.0, 1e-6);
    wave = clamp(wave, -1.0, 1.0);
    return vec3(0.35 + 0.65 * fract(floor(squares) / 8.0), 0.75) * (0.78 + 0.22 * wave.x * wave.y);
}

// A line at each whole metre and a faint one at each half, on the two axes that run along the face.
float metre_grid() {
    vec3 facing = abs(face_normal());
    vec3 width = max(fwidth(v_position), 1e-6);
    vec3 along = 1.0 - step(max(facing.x, max(facing.y, facing.z)) - 1e-3, facing) * step(0.75, facing);
    vec3 whole = 1.0 - smoothstep(vec3(0.0), width * 1.2, abs(fract(v_position + 0.5) - 0.5) - 0.008);
    vec3 half_way = 1.0 - smoothstep(vec3(0.0), width, abs(fract(v_position) - 0.5));
    vec3 lines = max(whole, half_way * 0.3) * along * clamp(0.06 / width, 0.0, 1.0);
    return 1.0 - 0.55 * max(lines.x, max(lines.y, lines.z));
}
#endif
