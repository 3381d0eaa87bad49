// All the light that a point of a surface sends to the eye.

#if defined(FRAGMENT) && defined(SHADED)
vec3 from_ambient(Point point) {
    float seen = clamp(dot(point.normal, point.towards_eye), 0.0, 1.0);
    // Karis's fit to the integral of the specular lobe.
    vec4 fit = point.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 lobe = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * seen)) * fit.x + fit.y) + fit.zw;
    vec3 specular = point.reflectance * lobe.x + lobe.y;
    // Light that bounces more than once between the facets, without which rough metal goes dark.
    specular *= 1.0 + point.reflectance * (1.0 / (lobe.x + lobe.y) - 1.0);
    // A rough lobe leans towards the normal.
    vec3 peak = mix(reflect(-point.towards_eye, point.normal), point.normal, point.roughness * point.roughness);
    vec3 mirrored = specular * ambient_radiance(point.position, normalize(peak), point.roughness);
    vec3 scattered = point.diffuse * (1.0 - specular) * ambient_irradiance(point.position, point.normal);
    return (scattered + mirrored) * point.occlusion;
}

vec3 lit(Point point) {
    return from_ambient(point) + from_suns(point) + from_local_lights(point);
}
#endif
