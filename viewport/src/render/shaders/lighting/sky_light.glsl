// The light of the sky, at an intensity of one.

#if defined(FRAGMENT) && defined(SHADED)
#ifdef SKY_MAP
// As `Diffuse` in `scene/sky` has them.
uniform vec3 u_sky_diffuse[9];
uniform vec3 u_towards_sky_sun, u_sky_sun_color;

vec3 sky_reflection(vec3 direction, float roughness) {
    return textureLod(u_sky, u_sky_from_world * direction, blur_level(roughness)).rgb;
}

vec3 sky_diffuse(vec3 normal) {
    vec3 n = u_sky_from_world * normal;
    vec3 broad = u_sky_diffuse[0] + u_sky_diffuse[1] * n.y + u_sky_diffuse[2] * n.z + u_sky_diffuse[3] * n.x
        + u_sky_diffuse[4] * (n.x * n.y) + u_sky_diffuse[5] * (n.y * n.z) + u_sky_diffuse[6] * (3.0 * n.z * n.z - 1.0)
        + u_sky_diffuse[7] * (n.x * n.z) + u_sky_diffuse[8] * (n.x * n.x - n.y * n.y);
    return max(broad, 0.0) + u_sky_sun_color * max(dot(n, u_towards_sky_sun), 0.0);
}
#else
vec3 sky_reflection(vec3 direction, float roughness) {
    return built_in_sky(direction, roughness);
}

vec3 sky_diffuse(vec3 normal) {
    return sky_reflection(normal, 1.0);
}
#endif
#endif
