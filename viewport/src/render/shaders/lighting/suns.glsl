// The light of the suns, and the shadow of the first.

#if defined(FRAGMENT) && defined(SHADED)
const int MAX_SUNS = 4;

uniform int u_suns;
uniform vec3 u_towards_suns[MAX_SUNS], u_sun_colors[MAX_SUNS];
uniform sampler2DShadow u_shadow_map;
uniform mat4 u_shadow_from_world;
uniform float u_shadow_texel;

float unshadowed(sampler2DShadow map, vec3 place) {
    vec3 tap = vec3(0.6, -0.6, 0.0) / float(textureSize(map, 0).x);
    return 0.25 * (textureLod(map, place + tap.xxz, 0.0) + textureLod(map, place + tap.xyz, 0.0)
        + textureLod(map, place + tap.yxz, 0.0) + textureLod(map, place + tap.yyz, 0.0));
}

float sunlit_share(Point point) {
#ifdef SUN_SHADOW
    vec3 lifted = point.position + (point.face * 1.6 + u_towards_suns[0] * 0.6) * u_shadow_texel;
    vec3 place = (u_shadow_from_world * vec4(lifted, 1.0)).xyz;
    float beyond = smoothstep(0.96, 1.0, max(abs(place.x), abs(place.y)));
    return mix(unshadowed(u_shadow_map, place * 0.5 + 0.5), 1.0, beyond);
#else
    return 1.0;
#endif
}

// The radiance that a point sends to the eye from the suns.
vec3 from_suns(Point point) {
    vec3 light = u_sun_colors[0] * reflected(point, u_towards_suns[0]) * sunlit_share(point);
    for (int sun = 1; sun < u_suns; sun++) {
        light += u_sun_colors[sun] * reflected(point, u_towards_suns[sun]);
    }
    return light;
}
#endif
