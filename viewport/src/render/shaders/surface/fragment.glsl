// Meshes, as colours, as ids or as depth alone. `key.rs` lists the defines.

#ifdef FRAGMENT
const float GLASS_VEIL = 0.35;
// `render/material` has the same constant.
const float MOSTLY_GLASS = 0.5;

#ifdef SHADED
uniform float u_glow;

void write_shaded(vec3 color, float cover) {
    vec3 face = seen_face();
#ifdef PROBES
    find_probes(v_position, face);
#endif
    Material material = material_at(color, face);
    Point point = point_of(material, face);
#ifdef OCCLUSION_BUFFER
    point.occlusion = min(point.occlusion, screen_occlusion(dot(v_position - u_eye, u_forward)));
#endif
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
    vec3 radiance = lit(point) + material.emission * (u_glow * point.under_coat);
#ifdef GLASS
    write_glass(point, material, radiance, cover);
#else
    write_radiance(radiance, v_position, cover);
#endif
#endif
}
#elif defined(IDS)
out uvec4 result;
#endif

void main() {
#ifdef HEIGHT_MAP
    parallax_shift = parallax(HEIGHT_MAP);
#endif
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
#if defined(TRANSMISSION) && !defined(GLASS)
    // With no light to reflect, glass is shown as a veil.
    cover *= mix(1.0, GLASS_VEIL, glass_share());
#endif
#ifdef UNLIT
    write_unlit(base.rgb, v_position, cover);
#else
    write_shaded(base.rgb, cover);
#endif
#elif defined(IDS)
    uvec3 normal = uvec3(face_normal() * 511.0 + 511.5);
    uint depth = floatBitsToUint(dot(v_position - u_eye, u_forward));
    result = uvec4(v_pick, depth, normal.x | normal.y << 10 | normal.z << 20);
#endif
#if defined(TRANSMISSION) && !defined(SHADED)
    if (glass_share() > MOSTLY_GLASS) discard;
#endif
#ifdef LIGHT_DISTANCE
    write_light_distance(v_position);
#endif
#if defined(CUT_OUT) || (defined(GHOST) && defined(BLEND))
    if (base.a < u_cut_off) discard;
#endif
}
#endif
