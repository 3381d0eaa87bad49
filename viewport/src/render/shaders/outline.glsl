// Draws a line wherever the id buffer changes.

#ifdef VERTEX
void main() {
    gl_Position = vec4(quad_corner(), 0.0, 1.0);
}
#else
uniform usampler2D u_ids;
uniform uint u_active;
uniform int u_width;
uniform int u_dimmed;
out vec4 color;

uint id_at(int x, int y) {
    return texelFetch(u_ids, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), textureSize(u_ids, 0) - 1), 0).r;
}

void main() {
    uint here = id_at(0, 0);
    // Between two selected objects the line is thinner.
    int reach = here == 0u ? u_width : (u_width + 1) / 2;
    uvec4 around = uvec4(id_at(reach, 0), id_at(-reach, 0), id_at(0, reach), id_at(0, -reach));
    if (!any(greaterThan(around, uvec4(here)))) discard;
    bool is_active = u_active != 0u && (here == u_active || any(equal(around, uvec4(u_active))));
    color = is_active ? vec4(1.0, 0.76, 0.28, 1.0) : vec4(0.98, 0.50, 0.12, 1.0);
    if (u_dimmed != 0) color = vec4(0.55, 0.55, 0.55, 1.0);
}
#endif
