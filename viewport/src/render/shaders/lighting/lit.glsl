// All the light that a point of a surface sends to the eye, but for what shines through it from the scene behind.

#if defined(FRAGMENT) && defined(SHADED)
vec3 ambient_reflection(Point point, vec3 normal, float roughness) {
    // A rough lobe leans towards the normal.
    vec3 peak = mix(reflect(-point.towards_eye, normal), normal, roughness * roughness);
    return ambient_radiance(point.position, normalize(peak), roughness);
}

vec2 base_integrals(Point point) {
    return ggx_integrals(seen_cosine(point, mirroring_normal(point, point.normal)), point.roughness);
}

// The share of ambient light that the dielectric reflects. The rest enters it.
vec3 dielectric_albedo(Point point) {
    return ggx_albedo(base_integrals(point), point.reflectance, point.grazing_reflectance);
}

vec3 from_ambient(Point point) {
    vec3 dielectric = dielectric_albedo(point);
    vec3 specular = mix(dielectric, ggx_albedo(base_integrals(point), point.color, 1.0), point.metallic);
    vec3 light = specular * ambient_reflection(point, mirroring_normal(point, point.normal), point.roughness);
    light += point.diffuse * (1.0 - largest(dielectric)) * ambient_irradiance(point.position, point.normal);
#ifdef SHEEN
    // Fibres scatter light back, from a broad band that lies the lower the smoother they are.
    float seen = seen_cosine(point, point.normal);
    vec3 back = point.towards_eye - point.normal * dot(point.normal, point.towards_eye);
    vec3 middle = normalize(point.normal * (point.sheen_roughness * point.sheen_roughness) + back * 0.18);
    vec3 sheen = point.sheen_color * fibre_albedo(seen, point.sheen_roughness);
    light = light * point.under_sheen + sheen * ambient_irradiance(point.position, middle);
#endif
#ifdef CLEARCOAT
    light = mix(ambient_reflection(point, point.coat_normal, point.coat_roughness), light, point.under_coat);
#endif
    return light * point.occlusion;
}

vec3 lit(Point point) {
    return from_ambient(point) + from_suns(point) + from_local_lights(point);
}
#endif
