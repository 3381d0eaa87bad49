// The background, on a quad at the far plane.

uniform mat3 u_rays;
VARYING vec3 v_ray;

#ifdef VERTEX
void main() {
    v_ray = u_rays * vec3(quad_corner(), 1.0);
    gl_Position = vec4(quad_corner(), 1.0, 1.0);
}
#else
uniform vec4 u_color;
uniform float u_blur;
uniform sampler2D u_panorama;
out vec4 color;

vec3 seen(vec3 ray) {
#if defined(PANORAMA)
    vec2 uv = vec2(atan(ray.x, -ray.z) / (2.0 * PI) + 0.5, acos(clamp(ray.y, -1.0, 1.0)) / PI);
    return to_srgb(tone_mapped(min(textureLod(u_panorama, uv, 0.0).rgb, 6e4) * u_sky_intensity));
#elif defined(SKY_MAP)
    return to_srgb(tone_mapped(textureLod(u_sky, ray, u_blur * LAST_SKY_LEVEL).rgb * u_sky_intensity));
#else
    // The built-in sky is painted in screen colours, with a dark ground that overlays stand out on.
    vec3 above = mix(vec3(0.70, 0.75, 0.82), vec3(0.27, 0.42, 0.66), sqrt(clamp(ray.y * 1.4, 0.0, 1.0)));
    vec3 below = mix(vec3(0.36, 0.39, 0.44), vec3(0.165, 0.175, 0.20), sqrt(clamp(-ray.y * 2.0, 0.0, 1.0)));
    float haze = 0.035 + u_blur;
    return mix(below, above, smoothstep(-haze, haze, ray.y + 0.015)) * pow(u_exposure * u_sky_intensity, 1.0 / 2.2);
#endif
}

void main() {
    color = vec4(u_color.a > 0.0 ? to_srgb(u_color.rgb) : seen(u_sky_from_world * normalize(v_ray)), 1.0);
}
#endif
