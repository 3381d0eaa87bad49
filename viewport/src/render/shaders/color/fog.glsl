// The share of a point's light that fog takes away, and puts its own in place of.

#ifdef FRAGMENT
uniform vec3 u_fog_color;

#ifdef FOG
uniform vec3 u_fog_eye;
// The direction of all rays, or zero if they are not parallel.
uniform vec3 u_fog_axis;
uniform float u_fog_density, u_fog_start, u_fog_sky;
uniform float u_mist_density, u_mist_height, u_mist_decay;

// The mist's mean density along a line between two heights.
float mist_between(float from, float to) {
    float low = min(from, to) - u_mist_height;
    float high = max(max(from, to) - u_mist_height, low + 0.01);
    float below = min(high, 0.0) - min(low, 0.0);
    float above = (exp(-u_mist_decay * max(low, 0.0)) - exp(-u_mist_decay * max(high, 0.0))) / u_mist_decay;
    return u_mist_density * (below + above) / max(high - low, 0.001);
}

float fog_at(vec3 position) {
    vec3 ray = position - u_fog_eye;
    if (u_fog_axis != vec3(0.0)) ray = u_fog_axis * dot(ray, u_fog_axis);
    float metres = max(length(ray), 1e-6);
    float fogged = max(metres - u_fog_start, 0.0);
    float mist = mist_between(position.y - ray.y * fogged / metres, position.y);
    return 1.0 - exp(-(u_fog_density + mist) * fogged);
}

float fog_on_sky(vec3 direction) {
    // Endless haze would hide the whole sky. It counts as a layer this deep, so that it fills only the horizon.
    const float HAZE_METRES = 10.0;
    const float SKY_METRES = 1e4;
    float haze = u_fog_density * HAZE_METRES / max(direction.y, HAZE_METRES / SKY_METRES);
    float first = u_fog_eye.y + direction.y * u_fog_start;
    float mist = mist_between(first, first + direction.y * SKY_METRES) * SKY_METRES;
    return (1.0 - exp(-haze - mist)) * u_fog_sky;
}
#else
float fog_at(vec3 position) {
    return 0.0;
}

float fog_on_sky(vec3 direction) {
    return 0.0;
}
#endif
#endif
