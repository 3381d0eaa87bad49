// How a point of a surface reflects the light that comes from one direction.
//
// As in glTF, a clear coat lies over sheen, and that over a base that is part metal and part dielectric. What enters the
// dielectric is scattered, or passes through.

#if defined(FRAGMENT) && defined(SHADED)
struct Point {
    vec3 position, towards_eye;
    // The mesh's own normal, on the side that is seen.
    vec3 face;
    // The normal that light is reflected about, after normal maps.
    vec3 normal;
    vec3 color;
    float metallic, roughness, occlusion;
    // What the dielectric reflects head on, and at a grazing angle.
    vec3 reflectance;
    float grazing_reflectance;
    // Of the light that enters the base, what is scattered back and what passes through.
    vec3 diffuse, passing;
    // The alpha of the lobe that passes through.
    float passing_alpha;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 coat_normal;
    float coat, coat_roughness;
    // The shares of light that get past the coat, and past the sheen.
    float under_coat, under_sheen;
};

float seen_cosine(Point point, vec3 normal) {
    return clamp(dot(normal, point.towards_eye), 1e-4, 1.0);
}

// A steep bump would mirror what lies under the surface. This leans its `normal` back until it does not.
vec3 mirroring_normal(Point point, vec3 normal) {
#if defined(NORMAL_MAP) || defined(DETAIL_NORMAL_MAP) || defined(CLEARCOAT_NORMAL_MAP)
    vec3 mirrored = reflect(-point.towards_eye, normal);
    // A little above the horizon, but never higher than a smooth surface would mirror.
    float lowest = min(dot(point.towards_eye, point.face), 0.1);
    vec3 raised = unit_or(mirrored + point.face * max(lowest - dot(mirrored, point.face), 0.0), point.face);
    return unit_or(raised + point.towards_eye, point.face);
#else
    return normal;
#endif
}

// It is zero for a light right opposite the eye.
vec3 halfway_to(Point point, vec3 towards_light) {
    vec3 sum = towards_light + point.towards_eye;
    return sum * inversesqrt(max(dot(sum, sum), 1e-20));
}

// The share of ambient light that the whole coat would reflect.
float coat_albedo(Point point) {
    return ggx_albedo(ggx_integrals(seen_cosine(point, point.coat_normal), point.coat_roughness), vec3(0.04), 1.0).r;
}

void set_layers(inout Point point, Material material) {
    point.coat = material.clearcoat;
    point.coat_normal = mirroring_normal(point, material.clearcoat_normal);
    point.coat_roughness = clamp(material.clearcoat_roughness, MIN_ROUGHNESS, 1.0);
    point.under_coat = 1.0;
#ifdef CLEARCOAT
    point.under_coat -= point.coat * coat_albedo(point);
#endif
    point.sheen_color = material.sheen_color;
    point.sheen_roughness = clamp(material.sheen_roughness, MIN_SHEEN_ROUGHNESS, 1.0);
    point.under_sheen = 1.0;
#ifdef SHEEN
    point.under_sheen -= largest(point.sheen_color) * fibre_albedo(seen_cosine(point, point.normal), point.sheen_roughness);
#endif
}

Point point_of(Material material, vec3 face) {
    Point point;
    point.position = v_position;
    point.towards_eye = towards_eye();
    point.face = face;
    point.normal = material.normal;
    point.color = material.color;
    point.metallic = material.metallic;
    point.roughness = clamp(material.roughness, MIN_ROUGHNESS, 1.0);
    point.occlusion = material.occlusion;
    float contrast = (material.ior - 1.0) / (material.ior + 1.0);
    point.reflectance = min(contrast * contrast * material.specular_color, 1.0) * material.specular;
    point.grazing_reflectance = material.specular;
    vec3 tint = material.color * (1.0 - material.metallic);
    point.passing = tint * material.transmission;
#ifdef GLASS
    point.diffuse = tint - point.passing;
#else
    point.diffuse = tint;
#endif
    // Facets bend light the less, the closer the index is to that of air.
    point.passing_alpha = point.roughness * point.roughness * clamp(2.0 * material.ior - 2.0, 0.0, 1.0);
    set_layers(point, material);
    return point;
}

// A GGX lobe about `normal`, times pi and the cosine to the light. The light's size widens it.
float highlight(Point point, vec3 normal, vec3 towards_light, float alpha, float size) {
    float lit = max(dot(normal, towards_light), 0.0);
    float aligned = max(dot(normal, halfway_to(point, towards_light)), 0.0);
    float widened = size > 0.0 ? min(length(vec2(alpha, 0.5 * size)), 1.0) : alpha;
    return ggx(seen_cosine(point, normal), lit, aligned, widened) * lit;
}

// Times pi, as the lobes are.
vec3 reflected_by_base(Point point, vec3 towards_light, float size, float weight) {
    vec3 dielectric = mix(point.reflectance, vec3(point.grazing_reflectance), weight);
    vec3 fresnel = mix(dielectric, mix(point.color, vec3(1.0), weight), point.metallic);
    vec3 light = fresnel * highlight(point, point.normal, towards_light, point.roughness * point.roughness, size);
    light += point.diffuse * ((1.0 - largest(dielectric)) * max(dot(point.normal, towards_light), 0.0));
#ifdef GLASS
    // A light behind the surface shines through as its mirror image would be reflected.
    vec3 mirrored = reflect(towards_light, point.normal);
    float turned_back = fresnel_weight(dot(halfway_to(point, mirrored), mirrored));
    float entering = 1.0 - mix(largest(point.reflectance), point.grazing_reflectance, turned_back);
    float alpha = max(point.passing_alpha, MIN_ROUGHNESS * MIN_ROUGHNESS);
    light += point.passing * (entering * highlight(point, point.normal, mirrored, alpha, size));
#endif
    return light;
}

// The BRDF times the cosine, for a ball of light. `size` is its radius over its distance.
vec3 reflected(Point point, vec3 towards_light, float size) {
    vec3 halfway = halfway_to(point, towards_light);
    float weight = fresnel_weight(dot(halfway, towards_light));
    vec3 light = reflected_by_base(point, towards_light, size, weight) * point.under_sheen;
#ifdef SHEEN
    float lit = clamp(dot(point.normal, towards_light), 0.0, 1.0);
    float alpha = point.sheen_roughness * point.sheen_roughness;
    light += point.sheen_color * fibre_lobe(seen_cosine(point, point.normal), lit, dot(point.normal, halfway), alpha);
#endif
#ifdef CLEARCOAT
    float shine = highlight(point, point.coat_normal, towards_light, point.coat_roughness * point.coat_roughness, size);
    light = light * point.under_coat + point.coat * mix(0.04, 1.0, weight) * shine;
#endif
    return light / PI;
}

// The same for a light with no size.
vec3 reflected(Point point, vec3 towards_light) {
    return reflected(point, towards_light, 0.0);
}
#endif
