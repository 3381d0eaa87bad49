// Particles: one instance of a quad for each.

VARYING vec2 v_corner;
flat VARYING vec4 v_color;

#ifdef VERTEX
uniform mat4 u_clip_from_world;
uniform vec3 u_right, u_up;
// Two texels each: the middle and the size, then the colour.
uniform sampler2D u_sprites;

void main() {
    int row = textureSize(u_sprites, 0).x;
    int first = gl_InstanceID * 2;
    vec4 place = texelFetch(u_sprites, ivec2(first % row, first / row), 0);
    v_color = texelFetch(u_sprites, ivec2(first % row + 1, first / row), 0);
    v_corner = quad_corner();
    vec3 position = place.xyz + (u_right * v_corner.x + u_up * v_corner.y) * place.w * 0.5;
    clip_to_section(position);
    gl_Position = u_clip_from_world * vec4(position, 1.0);
}
#else
uniform sampler2D u_picture;
uniform float u_covers, u_opacity;
out vec4 result;

void main() {
#ifdef BASE_COLOR_MAP
    vec4 color = v_color * texture(u_picture, v_corner * vec2(0.5, -0.5) + 0.5);
#else
    vec4 color = vec4(v_color.rgb, v_color.a * (1.0 - smoothstep(0.1, 1.0, length(v_corner))));
#endif
    result = vec4(to_srgb(color.rgb), u_covers) * (clamp(color.a, 0.0, 1.0) * u_opacity);
}
#endif
