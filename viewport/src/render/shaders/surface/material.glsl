// What a material gives at a point.

#ifdef FRAGMENT
// Middle grey in sRGB. `Surface::NEUTRAL_DETAIL` is the same.
const float NEUTRAL_DETAIL = 0.2158605;

uniform vec4 u_base_color;
// A `DistanceEdge`, in the order of its fields. It is all zero for the letters themselves.
uniform vec4 u_distance_edge;
uniform vec3 u_emission, u_specular_color, u_sheen_color;
uniform float u_cut_off, u_distance_range, u_metallic, u_roughness, u_is_gloss, u_occlusion_strength;
uniform float u_normal_strength, u_detail_color_strength, u_detail_normal_strength;
uniform float u_ior, u_specular, u_transmission, u_thickness;
uniform float u_clearcoat, u_clearcoat_roughness, u_clearcoat_normal_strength, u_sheen_roughness;

// As glTF defines them. Those of a layer are set only in a variant that has it.
struct Material {
    vec3 color, normal, emission;
    float metallic, roughness, occlusion;
    float ior, specular;
    vec3 specular_color;
    float transmission, thickness;
    float clearcoat, clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
};

// As `DistanceEdge::cover`.
float underlay_cover(float inside, float pixel) {
    float outset = u_distance_edge.x;
    float softness = u_distance_edge.y;
    float widest = max(u_distance_range - 2.0 * outset - 0.5, 0.01);
    float cover = clamp((inside + outset) / min(max(softness, pixel), widest) + 0.5, 0.0, 1.0);
    if (softness > pixel) cover = smoothstep(0.0, 1.0, cover);
    return cover * mix(1.0, clamp(1.5 - inside / pixel, 0.0, 1.0), u_distance_edge.z);
}

// How much of the pixel a glyph covers, from a font's distance field.
float glyph_cover(sampler2D image, mat3 placing) {
    vec4 distances = texture(image, v_uvs.xy);
    float median = max(min(distances.r, distances.g), min(max(distances.r, distances.g), distances.b));
    vec2 texels = fwidth(v_uvs.xy) * vec2(textureSize(image, 0));
    if (u_distance_edge != vec4(0.0)) {
        float level = mix(median, distances.a, u_distance_edge.w);
        return underlay_cover((level - 0.5) * u_distance_range, (texels.x + texels.y + 1e-9) / 2.0);
    }
    return clamp((median - 0.5) * max(2.0 * u_distance_range / (texels.x + texels.y + 1e-9), 1.0) + 0.5, 0.0, 1.0);
}

vec4 base_color() {
    vec4 color = u_base_color;
#if defined(BASE_COLOR_MAP) && defined(DISTANCE_FIELD)
    color.a *= glyph_cover(BASE_COLOR_MAP);
#elif defined(BASE_COLOR_MAP)
    color *= read(BASE_COLOR_MAP);
#endif
#ifdef OPACITY_MAP
    color.a *= read(OPACITY_MAP)[OPACITY_MAP_CHANNEL];
#endif
#ifdef COLORS
    color *= v_color;
#endif
#ifdef DETAIL_COLOR_MAP
    vec3 detail = mix(vec3(1.0), read(DETAIL_COLOR_MAP).rgb / NEUTRAL_DETAIL, u_detail_color_strength);
    color.rgb = min(color.rgb * detail, 1.0);
#endif
    return color;
}

vec3 bumped(vec3 face) {
#if defined(NORMAL_MAP) || defined(DETAIL_NORMAL_MAP)
    vec3 normal = face;
#ifdef NORMAL_MAP
    normal += read_tilt(NORMAL_MAP, face) * u_normal_strength;
#endif
#ifdef DETAIL_NORMAL_MAP
    normal += read_tilt(DETAIL_NORMAL_MAP, face) * u_detail_normal_strength;
#endif
    return unit_or(normal, face);
#else
    return face;
#endif
}

float metallic() {
#ifdef METALLIC_MAP
    return u_metallic * read(METALLIC_MAP)[METALLIC_MAP_CHANNEL];
#else
    return u_metallic;
#endif
}

float transmission() {
#ifdef TRANSMISSION_MAP
    return u_transmission * read(TRANSMISSION_MAP)[TRANSMISSION_MAP_CHANNEL];
#elif defined(TRANSMISSION)
    return u_transmission;
#else
    return 0.0;
#endif
}

// How much of the surface is glass, from 0 to 1. Metal lets no light through.
float glass_share() {
    return clamp(transmission() * (1.0 - metallic()), 0.0, 1.0);
}

void read_dielectric(inout Material material) {
#ifdef SPECULAR
    material.ior = u_ior;
    material.specular = u_specular;
    material.specular_color = u_specular_color;
#else
    material.ior = 1.5;
    material.specular = 1.0;
    material.specular_color = vec3(1.0);
#endif
#ifdef SPECULAR_MAP
    material.specular *= read(SPECULAR_MAP)[SPECULAR_MAP_CHANNEL];
#endif
#ifdef SPECULAR_COLOR_MAP
    material.specular_color *= read(SPECULAR_COLOR_MAP).rgb;
#endif
    material.transmission = transmission();
    material.thickness = u_thickness;
#ifdef THICKNESS_MAP
    material.thickness *= read(THICKNESS_MAP)[THICKNESS_MAP_CHANNEL];
#endif
}

void read_layers(inout Material material, vec3 face) {
    material.clearcoat = u_clearcoat;
#ifdef CLEARCOAT_MAP
    material.clearcoat *= read(CLEARCOAT_MAP)[CLEARCOAT_MAP_CHANNEL];
#endif
    material.clearcoat_roughness = u_clearcoat_roughness;
#ifdef CLEARCOAT_ROUGHNESS_MAP
    material.clearcoat_roughness *= read(CLEARCOAT_ROUGHNESS_MAP)[CLEARCOAT_ROUGHNESS_MAP_CHANNEL];
#endif
    material.clearcoat_normal = face;
#ifdef CLEARCOAT_NORMAL_MAP
    vec3 tilt = read_tilt(CLEARCOAT_NORMAL_MAP, face) * u_clearcoat_normal_strength;
    material.clearcoat_normal = unit_or(face + tilt, face);
#endif
    material.sheen_color = u_sheen_color;
#ifdef SHEEN_COLOR_MAP
    material.sheen_color *= read(SHEEN_COLOR_MAP).rgb;
#endif
    material.sheen_roughness = u_sheen_roughness;
#ifdef SHEEN_ROUGHNESS_MAP
    material.sheen_roughness *= read(SHEEN_ROUGHNESS_MAP)[SHEEN_ROUGHNESS_MAP_CHANNEL];
#endif
}

// `face` is the mesh's own normal, on the side that is seen.
Material material_at(vec3 color, vec3 face) {
    Material material;
    material.color = color;
    material.normal = bumped(face);
    material.metallic = metallic();
    material.roughness = u_roughness;
#ifdef ROUGHNESS_MAP
    material.roughness *= abs(u_is_gloss - read(ROUGHNESS_MAP)[ROUGHNESS_MAP_CHANNEL]);
#endif
    material.occlusion = 1.0;
#ifdef OCCLUSION_MAP
    material.occlusion = mix(1.0, read(OCCLUSION_MAP)[OCCLUSION_MAP_CHANNEL], u_occlusion_strength);
#endif
    material.emission = u_emission;
#ifdef EMISSION_MAP
    material.emission *= read(EMISSION_MAP).rgb;
#endif
    read_dielectric(material);
    read_layers(material, face);
    return material;
}
#endif
