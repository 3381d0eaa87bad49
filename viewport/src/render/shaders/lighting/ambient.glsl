// Where ambient light comes from.

#if defined(FRAGMENT) && defined(SHADED)
// The radiance that reaches `position` from around the unit `direction`, blurred as a surface of this roughness does.
vec3 ambient_radiance(vec3 position, vec3 direction, float roughness) {
#ifdef PROBES
    vec3 radiance = probe_radiance(position, direction, roughness);
    if (sky_share > 0.0) radiance += sky_reflection(direction, roughness) * u_sky_intensity * sky_share;
    return radiance;
#else
    return sky_reflection(direction, roughness) * u_sky_intensity;
#endif
}

// The irradiance at `position` over pi, which is the radiance of a white matt surface that faces along `normal`.
vec3 ambient_irradiance(vec3 position, vec3 normal) {
#ifdef PROBES
    return probe_irradiance(normal) + sky_diffuse(normal) * u_sky_intensity * sky_share;
#else
    return sky_diffuse(normal) * u_sky_intensity;
#endif
}
#endif
