// The background, on a quad at the far plane.

uniform mat3 u_rays;
VARYING vec3 v_ray;

#ifdef VERTEX
void main() {
    v_ray = u_rays * vec3(quad_corner(), 1.0);
    gl_Position = vec4(quad_corner(), 1.0, 1.0);
}
#else
uniform vec3 u_color;
// The gain is what the exposure and the sky's intensity do to screen colours.
uniform float u_blur, u_painted_gain;
uniform sampler2D u_panorama;
uniform bool u_is_capture;

// The built-in sky is painted in screen colours, with a dark ground that overlays stand out on.
vec3 painted(vec3 ray) {
    vec3 above = mix(vec3(0.70, 0.75, 0.82), vec3(0.27, 0.42, 0.66), sqrt(clamp(ray.y * 1.4, 0.0, 1.0)));
    vec3 below = mix(vec3(0.36, 0.39, 0.44), vec3(0.165, 0.175, 0.20), sqrt(clamp(-ray.y * 2.0, 0.0, 1.0)));
    float haze = 0.035 + u_blur;
    vec3 color = mix(below, above, smoothstep(-haze, haze, ray.y + 0.015));
#ifdef RADIANCE
    // A probe wants the sky that lights the level.
    return (u_is_capture ? built_in_sky(ray, 0.0) : from_srgb(color)) * u_sky_intensity;
#else
    return from_srgb(min(color * u_painted_gain, 1.0));
#endif
}

void main() {
    vec3 direction = normalize(v_ray);
    vec3 ray = u_sky_from_world * direction;
    float fog = fog_on_sky(direction);
#if defined(FLAT_BACKGROUND)
    write_exposed(min(u_color, 1.0), 0.0, fog, 1.0);
#elif defined(PANORAMA)
    vec2 uv = vec2(atan(ray.x, -ray.z) / (2.0 * PI) + 0.5, acos(clamp(ray.y, -1.0, 1.0)) / PI);
    write_exposed(textureLod(u_panorama, uv, 0.0).rgb * u_sky_intensity * u_exposure, 1.0, fog, 1.0);
#elif defined(SKY_MAP)
    write_exposed(textureLod(u_sky, ray, blur_level(u_blur)).rgb * u_sky_intensity * u_exposure, 1.0, fog, 1.0);
#else
    write_exposed(painted(ray), 0.0, fog, 1.0);
#endif
}
#endif
