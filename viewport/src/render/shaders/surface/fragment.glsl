// Meshes, as colours, as ids or as depth alone. `key.rs` lists the defines.

#ifdef FRAGMENT
#ifdef SHADED
uniform float u_glow;

vec3 seen_face() {
#ifdef NORMALS
    return unit_or(gl_FrontFacing ? v_normal : -v_normal, -u_forward);
#else
    return face_normal();
#endif
}

Point point_of(Material material, vec3 face) {
    Point point;
    point.position = v_position;
    point.towards_eye = mix(normalize(u_eye - v_position), -u_forward, u_orthographic);
    point.face = face;
    point.normal = material.normal;
    point.roughness = clamp(material.roughness, 0.045, 1.0);
    point.diffuse = material.color * (1.0 - material.metallic);
    point.reflectance = mix(vec3(0.04), material.color, material.metallic);
    point.occlusion = material.occlusion;
    return point;
}

void write_shaded(vec3 color, float cover) {
    vec3 face = seen_face();
    Material material = material_at(color, face);
    Point point = point_of(material, face);
#if defined(SHOW_NORMALS)
    write_screen_color(point.normal * 0.5 + 0.5, cover);
#elif defined(SHOW_ROUGHNESS)
    write_screen_color(vec3(material.roughness), cover);
#elif defined(SHOW_UVS)
    write_screen_color(uv_checker() * (0.6 + 0.4 * max(dot(face, point.towards_eye), 0.0)), cover);
#elif defined(WORK_LIGHT)
    // Held to a half, so that what glows keeps its shape.
    vec3 emission = material.emission;
    emission *= 0.5 / max(1.0, max(emission.r, max(emission.g, emission.b)));
    write_screen_color(min(work_lit(point, material.color + emission), 1.0), cover);
#else
    write_radiance(lit(point) + material.emission * u_glow, v_position, cover);
#endif
}
#elif defined(IDS)
out uvec4 result;
#endif

void main() {
    vec4 base = base_color();
#ifdef SHADED
#ifdef METRE_GRID
    base.rgb *= metre_grid();
#endif
#ifndef BLEND
    float cover = 1.0;
#else
    float cover = clamp(base.a, 0.0, 1.0);
#endif
#ifdef UNLIT
    write_screen_color(to_srgb(base.rgb), cover);
#else
    write_shaded(base.rgb, cover);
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
