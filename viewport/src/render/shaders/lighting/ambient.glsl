// Where ambient light comes from.

#if defined(FRAGMENT) && defined(SHADED)
uniform vec3 u_sky_diffuse[9];

#ifdef SKY_MAP
vec3 sky_reflection(vec3 direction, float roughness) {
    return textureLod(u_sky, u_sky_from_world * direction, roughness * LAST_SKY_LEVEL).rgb;
}

vec3 sky_diffuse(vec3 normal) {
    vec3 n = u_sky_from_world * normal;
    return max(vec3(0.0), u_sky_diffuse[0] + u_sky_diffuse[1] * n.y + u_sky_diffuse[2] * n.z + u_sky_diffuse[3] * n.x
        + u_sky_diffuse[4] * n.x * n.y + u_sky_diffuse[5] * n.y * n.z + u_sky_diffuse[6] * (3.0 * n.z * n.z - 1.0)
        + u_sky_diffuse[7] * n.x * n.z + u_sky_diffuse[8] * (n.x * n.x - n.y * n.y));
}
#else
// The built-in sky is a formula, which costs a software renderer far less than a cube map.
vec3 sky_reflection(vec3 direction, float roughness) {
    float blur = 0.02 + roughness * 1.28;
    vec3 above = mix(vec3(0.70, 0.72, 0.76), vec3(0.44, 0.54, 0.74), clamp(direction.y, 0.0, 1.0));
    return mix(vec3(0.20, 0.185, 0.17), above, smoothstep(-blur, blur, direction.y));
}

vec3 sky_diffuse(vec3 normal) {
    return sky_reflection(normal, 1.0);
}
#endif

// The radiance that reaches `position` from around the unit `direction`, blurred as a surface of this roughness does.
vec3 ambient_radiance(vec3 position, vec3 direction, float roughness) {
    return sky_reflection(direction, roughness) * u_sky_intensity;
}

// The irradiance at `position` over pi, which is the radiance of a white matt surface that faces along `normal`.
vec3 ambient_irradiance(vec3 position, vec3 normal) {
    return sky_diffuse(normal) * u_sky_intensity;
}
#endif
