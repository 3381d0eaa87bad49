#include "shaders.h"

#include "support.h"

static const char MESH_VERTEX[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec4 color;\n"
    "layout(location = 4) in vec4 joint_numbers;\n"
    "layout(location = 5) in vec4 weights;\n"
    "layout(std140) uniform Skin { mat4 joints[256]; };\n"
    "uniform mat4 clip_from_world, world_from_part;\n"
    "uniform bool is_skinned;\n"
    "out vec3 world_position, world_normal;\n"
    "out vec2 mesh_uv;\n"
    "out vec4 vertex_color;\n"
    "void main() {\n"
    "    mat4 world_from_vertex = world_from_part;\n"
    "    if (is_skinned) {\n"
    "        mat4 skin = mat4(0);\n"
    "        for (int i = 0; i < 4; i++) skin += weights[i] * joints[min(int(joint_numbers[i]), 255)];\n"
    "        world_from_vertex *= skin / max(dot(weights, vec4(1)), 1e-6);\n"
    "    }\n"
    "    world_position = vec3(world_from_vertex * vec4(position, 1));\n"
    "    world_normal = transpose(inverse(mat3(world_from_vertex))) * normal;\n"
    "    mesh_uv = uv;\n"
    "    vertex_color = color;\n"
    "    gl_Position = clip_from_world * vec4(world_position, 1);\n"
    "}\n";

static const char SURFACE_FRAGMENT[] =
    "in vec3 world_position, world_normal;\n"
    "in vec2 mesh_uv;\n"
    "in vec4 vertex_color;\n"
    "uniform sampler2D color_map;\n"
    "uniform sampler2DShadow shadow_map;\n"
    "uniform mat3x2 map_from_uv;\n"
    "uniform mat4 shadow_from_world;\n"
    "uniform vec4 base_color;\n"
    "// For a text's outline or glow: its outset and softness, whether it is hollow, and whether alpha is the "
    "distance.\n"
    "uniform vec4 distance_edge;\n"
    "uniform vec3 emission, sky_light, sun_light, to_sun;\n"
    "uniform float alpha_cutoff, distance_range, exposure;\n"
    "uniform bool has_color_map, is_unlit, is_triplanar;\n"
    "uniform int light_count;\n"
    "// Position and range; colour and the cosine where a cone ends; direction and the cosine where it fades.\n"
    "uniform vec4 lights[8 * 3];\n"
    "out vec4 pixel;\n"
    "vec4 map_color(vec3 normal) {\n"
    "    vec3 side = abs(normal), at = world_position;\n"
    "    vec2 projected = side.y > max(side.x, side.z) ? at.xz : vec2(side.x > side.z ? at.z : at.x, -at.y);\n"
    "    vec2 uv = map_from_uv * vec3(is_triplanar ? projected : mesh_uv, 1);\n"
    "    vec4 texel = texture(color_map, uv);\n"
    "    if (distance_range == 0) return texel;\n"
    "    float median = max(min(texel.r, texel.g), min(max(texel.r, texel.g), texel.b));\n"
    "    float pixels = 0.5 * dot(distance_range / vec2(textureSize(color_map, 0)), 1 / fwidth(uv));\n"
    "    float inside = (mix(median, texel.a, distance_edge.w) - 0.5) * distance_range;\n"
    "    float one_pixel = distance_range / pixels;\n"
    "    float fade = min(max(distance_edge.y, one_pixel), distance_range - 2 * distance_edge.x);\n"
    "    float cover = clamp((inside + distance_edge.x) / fade + 0.5, 0, 1);\n"
    "    if (distance_edge.y > one_pixel) cover = smoothstep(0, 1, cover);\n"
    "    return vec4(1, 1, 1, cover * mix(1, clamp(1.5 - inside / one_pixel, 0, 1), distance_edge.z));\n"
    "}\n"
    "vec3 lamp_light(int lamp, vec3 normal) {\n"
    "    vec4 place = lights[lamp * 3], color = lights[lamp * 3 + 1], axis = lights[lamp * 3 + 2];\n"
    "    vec3 to_lamp = place.xyz - world_position;\n"
    "    float metres = max(length(to_lamp), 0.1);\n"
    "    float fade = clamp(1 - pow(metres / place.w, 4), 0, 1) / (metres * metres);\n"
    "    float cone = smoothstep(color.w, axis.w, dot(axis.xyz, -to_lamp / metres));\n"
    "    return color.rgb * fade * cone * max(dot(normal, to_lamp / metres), 0);\n"
    "}\n"
    "void main() {\n"
    "    vec3 flat_normal = cross(dFdx(world_position), dFdy(world_position));\n"
    "    vec3 smooth_normal = gl_FrontFacing ? world_normal : -world_normal;\n"
    "    vec3 normal = normalize(world_normal == vec3(0) ? flat_normal : smooth_normal);\n"
    "    pixel = base_color * vertex_color * (has_color_map ? map_color(normal) : vec4(1));\n"
    "    if (pixel.a < alpha_cutoff) discard;\n"
    "    if (is_unlit) return;\n"
    "    vec3 in_shadow_map = vec3(shadow_from_world * vec4(world_position + normal * 0.06, 1)) * 0.5 + 0.5;\n"
    "    vec3 light = sun_light * max(dot(normal, to_sun), 0) * texture(shadow_map, in_shadow_map);\n"
    "    for (int lamp = 0; lamp < light_count; lamp++) light += lamp_light(lamp, normal);\n"
    "    vec3 ambient = sky_light * (0.7 + 0.3 * normal.y);\n"
    "    pixel.rgb = (pixel.rgb * (ambient + light / 3.14159) + emission) * exposure;\n"
    "}\n";

static const char SHADOW_FRAGMENT[] = "void main() {}\n";

static const char PARTICLE_VERTEX[] =
    "layout(location = 0) in vec4 place_and_size;\n"
    "layout(location = 1) in vec4 color;\n"
    "uniform mat4 clip_from_world, world_from_camera;\n"
    "out vec2 corner;\n"
    "out vec4 tint;\n"
    "void main() {\n"
    "    corner = vec2(gl_VertexID % 2, gl_VertexID / 2) - 0.5;\n"
    "    tint = color;\n"
    "    vec3 offset = mat3(world_from_camera) * vec3(corner * place_and_size.w, 0);\n"
    "    gl_Position = clip_from_world * vec4(place_and_size.xyz + offset, 1);\n"
    "}\n";

static const char PARTICLE_FRAGMENT[] =
    "in vec2 corner;\n"
    "in vec4 tint;\n"
    "uniform sampler2D color_map;\n"
    "uniform bool has_color_map;\n"
    "uniform float brightness;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec4 soft_dot = vec4(1, 1, 1, 1 - smoothstep(0.0, 0.5, length(corner)));\n"
    "    pixel = tint * (has_color_map ? texture(color_map, vec2(0.5 + corner.x, 0.5 - corner.y)) : soft_dot);\n"
    "    pixel.rgb *= brightness;\n"
    "}\n";

static GLuint compile_shader(GLenum stage, const char *text) {
    const char *texts[] = {"#version 330 core\n", text};
    GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 2, texts, NULL);
    gl.CompileShader(shader);
    GLint is_compiled;
    gl.GetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) {
        char log[1024];
        gl.GetShaderInfoLog(shader, sizeof log, NULL, log);
        fail(log);
    }
    return shader;
}

static GLuint link_program(const char *vertex, const char *fragment) {
    GLuint program = gl.CreateProgram();
    gl.AttachShader(program, compile_shader(GL_VERTEX_SHADER, vertex));
    gl.AttachShader(program, compile_shader(GL_FRAGMENT_SHADER, fragment));
    gl.LinkProgram(program);
    GLint is_linked;
    gl.GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char log[1024];
        gl.GetProgramInfoLog(program, sizeof log, NULL, log);
        fail(log);
    }
    return program;
}

GLuint compile_surface_program(void) {
    return link_program(MESH_VERTEX, SURFACE_FRAGMENT);
}

GLuint compile_shadow_program(void) {
    return link_program(MESH_VERTEX, SHADOW_FRAGMENT);
}

GLuint compile_particle_program(void) {
    return link_program(PARTICLE_VERTEX, PARTICLE_FRAGMENT);
}
