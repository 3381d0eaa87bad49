// Meshes, as colours, as ids or as depth alone. `key.rs` lists the defines.

uniform mat4 u_clip_from_world;
VARYING vec3 v_position, v_normal;
VARYING vec4 v_tangent, v_uvs, v_color;
flat VARYING uvec2 v_pick;
#ifdef MORE_UVS
VARYING vec4 v_more_uvs;
#endif

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_tangent;
layout(location = 3) in vec2 a_uv0;
layout(location = 4) in vec2 a_uv1;
layout(location = 5) in vec2 a_uv2;
layout(location = 6) in vec2 a_uv3;
layout(location = 7) in vec4 a_color;
layout(location = 8) in mat4x3 a_world;
layout(location = 12) in uvec2 a_pick;

void main() {
    vec3 position = a_position;
    vec3 normal = a_normal;
    vec3 tangent = a_tangent.xyz;
#ifdef DEFORMED
    deform(position, normal, tangent);
#endif
    v_position = a_world * vec4(position, 1.0);
    // Cofactors turn normals rightly under any scale, and need no division that a zero scale would break.
    mat3 cofactors = mat3(cross(a_world[1], a_world[2]), cross(a_world[2], a_world[0]), cross(a_world[0], a_world[1]));
    float handedness = dot(a_world[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = cofactors * normal * handedness;
    v_normal *= inversesqrt(max(dot(v_normal, v_normal), 1e-36));
    v_tangent = vec4(mat3(a_world) * tangent, a_tangent.w * handedness);
    v_uvs = vec4(a_uv0, a_uv1);
#ifdef MORE_UVS
    v_more_uvs = vec4(a_uv2, a_uv3);
#endif
    v_color = a_color;
    // Merged brushes have no id of their own, but one at each vertex.
    v_pick = a_pick.x == 0u ? uvec2(a_uv3) : a_pick;
    gl_PointSize = 3.0;
    clip_to_section(v_position);
    gl_Position = u_clip_from_world * vec4(v_position, 1.0);
}
#else
uniform vec3 u_eye, u_forward, u_emission;
uniform vec4 u_base_color;
uniform float u_orthographic, u_cut_off, u_metallic, u_roughness, u_normal_strength, u_occlusion_strength;
uniform float u_is_gloss, u_distance_range, u_glow;
uniform sampler2D u_base_color_map, u_metallic_map, u_roughness_map, u_normal_map;
uniform sampler2D u_occlusion_map, u_emission_map, u_opacity_map;
uniform mat3 u_base_color_map_uv, u_metallic_map_uv, u_roughness_map_uv, u_normal_map_uv;
uniform mat3 u_occlusion_map_uv, u_emission_map_uv, u_opacity_map_uv;
uniform vec4 u_metallic_map_channel, u_roughness_map_channel, u_occlusion_map_channel, u_opacity_map_channel;

// The last element of `transform` picks the UV set.
vec2 placed(mat3 transform) {
#ifdef MORE_UVS
    vec4 sets = transform[2][2] < 1.5 ? v_uvs : v_more_uvs;
    vec2 uv = mix(sets.xy, sets.zw, mod(transform[2][2], 2.0));
#else
    vec2 uv = mix(v_uvs.xy, v_uvs.zw, transform[2][2]);
#endif
    return (transform * vec3(uv, 1.0)).xy;
}

vec3 unit_or(vec3 vector, vec3 otherwise) {
    float squared = dot(vector, vector);
    return squared > 1e-36 ? vector * inversesqrt(squared) : otherwise;
}

vec4 base_color() {
    vec4 color = u_base_color;
#if defined(DISTANCE_FIELD)
    vec3 distances = texture(u_base_color_map, v_uvs.xy).rgb;
    float median = max(min(distances.r, distances.g), min(max(distances.r, distances.g), distances.b));
    vec2 texels = fwidth(v_uvs.xy) * vec2(textureSize(u_base_color_map, 0));
    color.a *= clamp((median - 0.5) * max(2.0 * u_distance_range / (texels.x + texels.y + 1e-9), 1.0) + 0.5, 0.0, 1.0);
#elif defined(BASE_COLOR_MAP)
    color *= texture(u_base_color_map, placed(u_base_color_map_uv));
#endif
#ifdef OPACITY_MAP
    color.a *= dot(texture(u_opacity_map, placed(u_opacity_map_uv)), u_opacity_map_channel);
#endif
#ifdef COLORS
    color *= v_color;
#endif
    return color;
}

vec3 face_normal() {
    return unit_or(cross(dFdx(v_position), dFdy(v_position)), -u_forward);
}

#ifdef SHADED
out vec4 result;

vec3 bumped(vec3 normal, float side) {
#ifdef NORMAL_MAP
    vec2 uv = placed(u_normal_map_uv);
    normal *= side;
#ifdef TANGENTS
    vec3 tangent = unit_or(v_tangent.xyz - normal * dot(normal, v_tangent.xyz), vec3(0.0));
    vec3 bitangent = cross(normal, tangent) * sign(v_tangent.w);
    // The map may lie turned or mirrored on the UVs that the tangents follow.
    mat2 uv_from_map = inverse(mat2(u_normal_map_uv));
    mat2x3 frame = mat2x3(tangent, -bitangent);
    tangent = unit_or(frame * uv_from_map[0], tangent);
    bitangent = unit_or(frame * -uv_from_map[1], bitangent);
#else
    vec3 across = cross(dFdy(v_position), normal);
    vec3 along = cross(normal, dFdx(v_position));
    float turn = sign(dot(dFdx(v_position), across));
    vec3 tangent = unit_or(across * dFdx(uv.x) + along * dFdy(uv.x), vec3(0.0)) * turn;
    // V runs down the image, and a normal map's green points up it.
    vec3 bitangent = unit_or(across * dFdx(uv.y) + along * dFdy(uv.y), vec3(0.0)) * -turn;
#endif
    vec3 bump = (texture(u_normal_map, uv).xyz * 255.0 - 128.0) * vec3(vec2(u_normal_strength), 1.0);
    return unit_or(mat3(tangent, bitangent, normal) * bump, normal) * side;
#else
    return normal;
#endif
}

// Eight squares a side, redder along U and greener along V.
vec3 uv_checker() {
    vec2 squares = v_uvs.xy * 8.0;
    vec2 wave = (abs(fract(squares * 0.5 + 0.25) - 0.5) * 4.0 - 1.0) / max(fwidth(squares) * 2.0, 1e-6);
    wave = clamp(wave, -1.0, 1.0);
    return vec3(0.35 + 0.65 * fract(floor(squares) / 8.0), 0.75) * (0.78 + 0.22 * wave.x * wave.y);
}

// In screen colours.
vec3 shaded(vec3 base) {
    Point point;
    float side = gl_FrontFacing ? 1.0 : -1.0;
    float metallic = u_metallic;
    point.position = v_position;
    point.towards_eye = mix(normalize(u_eye - v_position), -u_forward, u_orthographic);
#ifdef NORMALS
    point.face = unit_or(v_normal * side, -u_forward);
#else
    point.face = face_normal();
#endif
    point.normal = bumped(point.face, side);
    point.roughness = u_roughness;
#ifdef ROUGHNESS_MAP
    point.roughness *= abs(u_is_gloss - dot(texture(u_roughness_map, placed(u_roughness_map_uv)), u_roughness_map_channel));
#endif
#ifdef METALLIC_MAP
    metallic *= dot(texture(u_metallic_map, placed(u_metallic_map_uv)), u_metallic_map_channel);
#endif
#if defined(SHOW_NORMALS)
    return point.normal * 0.5 + 0.5;
#elif defined(SHOW_ROUGHNESS)
    return vec3(point.roughness);
#elif defined(SHOW_UVS)
    return uv_checker() * (0.6 + 0.4 * max(dot(point.face, point.towards_eye), 0.0));
#endif
    point.roughness = clamp(point.roughness, 0.045, 1.0);
    point.diffuse = base * (1.0 - metallic);
    point.reflectance = mix(vec3(0.04), base, metallic);
    point.occlusion = 1.0;
#ifdef OCCLUSION_MAP
    float open = dot(texture(u_occlusion_map, placed(u_occlusion_map_uv)), u_occlusion_map_channel);
    point.occlusion = mix(1.0, open, u_occlusion_strength);
#endif
#ifdef WORK_LIGHT
    vec3 emission = u_emission;
#else
    vec3 emission = u_emission * u_glow;
#endif
#ifdef EMISSION_MAP
    emission *= texture(u_emission_map, placed(u_emission_map_uv)).rgb;
#endif
#ifdef WORK_LIGHT
    // Held to a half, so that what glows keeps its shape.
    emission *= 0.5 / max(1.0, max(emission.r, max(emission.g, emission.b)));
    return min(work_lit(point, base + emission), 1.0);
#else
    return to_srgb(tone_mapped(lit(point) + emission));
#endif
}

// From a screen colour to one with premultiplied alpha.
vec4 emphasised(vec3 color) {
#if defined(GHOST)
    return vec4(mix(color, vec3(0.40, 0.78, 1.0), 0.42), 1.0) * 0.66;
#elif defined(DIMMED)
    return vec4(vec3(0.15, 0.155, 0.17) + 0.42 * luma(color), 1.0);
#else
    return vec4(color, 1.0);
#endif
}
#elif defined(IDS)
out uvec4 result;
#endif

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

void main() {
    vec4 base = base_color();
#ifdef METRE_GRID
    base.rgb *= metre_grid();
#endif
#ifdef SHADED
#ifndef BLEND
    float cover = 1.0;
#else
    float cover = clamp(base.a, 0.0, 1.0);
#endif
#ifdef UNLIT
    result = emphasised(to_srgb(base.rgb)) * cover;
#else
    result = emphasised(shaded(base.rgb)) * cover;
#endif
#elif defined(IDS)
    uvec3 normal = uvec3(face_normal() * 511.0 + 511.5);
    uint depth = floatBitsToUint(dot(v_position - u_eye, u_forward));
    result = uvec4(v_pick, depth, normal.x | normal.y << 10 | normal.z << 20);
#endif
#if defined(CUT_OUT) || (defined(GHOST) && defined(BLEND))
    if (base.a < u_cut_off) discard;
#endif
}
#endif
