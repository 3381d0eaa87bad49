// Particles: one instance of a quad for each.

VARYING vec2 v_corner;
VARYING vec3 v_position;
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
    v_position = place.xyz + (u_right * v_corner.x + u_up * v_corner.y) * place.w * 0.5;
    clip_to_section(v_position);
    gl_Position = u_clip_from_world * vec4(v_position, 1.0);
}
#else
uniform sampler2D u_picture;
uniform float u_glow, u_opacity;

void main() {
#ifdef BASE_COLOR_MAP
    vec4 color = v_color * texture(u_picture, v_corner * vec2(0.5, -0.5) + 0.5);
#else
    vec4 color = vec4(v_color.rgb, v_color.a * (1.0 - smoothstep(0.1, 1.0, length(v_corner))));
#endif
    float cover = clamp(color.a, 0.0, 1.0) * u_opacity;
#ifdef UNLIT
    write_unlit(color.rgb, v_position, cover);
#else
    write_radiance(color.rgb * u_glow, v_position, cover);
#endif
}
#endif
