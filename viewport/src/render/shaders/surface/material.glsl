// What a material gives at a point.

#ifdef FRAGMENT
uniform vec3 u_eye, u_forward, u_emission;
uniform vec4 u_base_color;
uniform float u_orthographic, u_cut_off, u_metallic, u_roughness, u_normal_strength, u_occlusion_strength;
uniform float u_is_gloss, u_distance_range;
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

struct Material {
    vec3 color, normal, emission;
    float metallic, roughness, occlusion;
};

// `face` is the mesh's own normal, on the side that is seen.
Material material_at(vec3 color, vec3 face) {
    Material material;
    material.color = color;
    material.normal = bumped(face, gl_FrontFacing ? 1.0 : -1.0);
    material.roughness = u_roughness;
#ifdef ROUGHNESS_MAP
    material.roughness *= abs(u_is_gloss - dot(texture(u_roughness_map, placed(u_roughness_map_uv)), u_roughness_map_channel));
#endif
    material.metallic = u_metallic;
#ifdef METALLIC_MAP
    material.metallic *= dot(texture(u_metallic_map, placed(u_metallic_map_uv)), u_metallic_map_channel);
#endif
    material.occlusion = 1.0;
#ifdef OCCLUSION_MAP
    float open = dot(texture(u_occlusion_map, placed(u_occlusion_map_uv)), u_occlusion_map_channel);
    material.occlusion = mix(1.0, open, u_occlusion_strength);
#endif
    material.emission = u_emission;
#ifdef EMISSION_MAP
    material.emission *= texture(u_emission_map, placed(u_emission_map_uv)).rgb;
#endif
    return material;
}
#endif
