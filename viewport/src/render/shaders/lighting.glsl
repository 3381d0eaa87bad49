#if defined(FRAGMENT) && defined(SHADED)
const int MAX_SUNS = 4;
const int TILE = 32;
const int ROW = 1024;

uniform int u_suns, u_tiles_across;
uniform vec3 u_towards_suns[MAX_SUNS], u_sun_colors[MAX_SUNS];
uniform sampler2D u_lights;
uniform usampler2D u_tiles;
uniform sampler2DShadow u_shadow_map;
uniform mat4 u_shadow_from_world;
uniform float u_shadow_texel;

struct Point {
    vec3 position, normal, face, towards_eye, diffuse, reflectance;
    float roughness, occlusion;
};

// GGX with height-correlated Smith masking and Schlick's Fresnel term, over a Lambert base.
vec3 reflected(Point point, vec3 towards_light) {
    vec3 halfway = normalize(towards_light + point.towards_eye);
    float lit = max(dot(point.normal, towards_light), 0.0);
    float seen = max(dot(point.normal, point.towards_eye), 1e-4);
    float aligned = max(dot(point.normal, halfway), 0.0);
    float alpha = point.roughness * point.roughness, alpha2 = alpha * alpha;
    float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
    float masking = 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
    float grazing = 1.0 - clamp(dot(halfway, towards_light), 0.0, 1.0), grazing2 = grazing * grazing;
    vec3 fresnel = mix(point.reflectance, vec3(1.0), grazing2 * grazing2 * grazing);
    return (point.diffuse * (1.0 - fresnel) + fresnel * masking * alpha2 / (spread * spread)) * lit / PI;
}

vec3 sky_light(vec3 direction, float blur) {
    vec3 above = mix(vec3(0.70, 0.72, 0.76), vec3(0.44, 0.54, 0.74), clamp(direction.y, 0.0, 1.0));
    return mix(vec3(0.20, 0.185, 0.17), above, smoothstep(-blur, blur, direction.y));
}

vec3 ambient(Point point) {
    float seen = clamp(dot(point.normal, point.towards_eye), 0.0, 1.0);
    // Karis's fit to the integral of the specular lobe.
    vec4 fit = point.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 lobe = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * seen)) * fit.x + fit.y) + fit.zw;
    vec3 specular = point.reflectance * lobe.x + lobe.y;
    vec3 mirrored = sky_light(reflect(-point.towards_eye, point.normal), 0.02 + point.roughness * 1.2);
    return (point.diffuse * (1.0 - specular) * sky_light(point.normal, 1.3) + specular * mirrored) * point.occlusion;
}

float sunlit_share(Point point) {
#ifdef SUN_SHADOW
    vec3 lifted = point.position + (point.face * 1.6 + u_towards_suns[0] * 0.6) * u_shadow_texel;
    vec3 place = (u_shadow_from_world * vec4(lifted, 1.0)).xyz;
    float beyond = smoothstep(0.96, 1.0, max(abs(place.x), abs(place.y)));
    place = place * 0.5 + 0.5;
    vec3 tap = vec3(0.6, -0.6, 0.0) / float(textureSize(u_shadow_map, 0).x);
    float share = texture(u_shadow_map, place + tap.xxz) + texture(u_shadow_map, place + tap.xyz)
        + texture(u_shadow_map, place + tap.yxz) + texture(u_shadow_map, place + tap.yyz);
    return mix(share * 0.25, 1.0, beyond);
#else
    return 1.0;
#endif
}

ivec2 cell(int index) {
    return ivec2(index & (ROW - 1), index >> 10);
}

vec3 lit(Point point) {
    vec3 light = ambient(point) + u_sun_colors[0] * reflected(point, u_towards_suns[0]) * sunlit_share(point);
    for (int sun = 1; sun < u_suns; sun++) {
        light += u_sun_colors[sun] * reflected(point, u_towards_suns[sun]);
    }
#ifdef LOCAL_LIGHTS
    ivec2 tile_place = ivec2(gl_FragCoord.xy / float(TILE));
    int tile = tile_place.y * u_tiles_across + tile_place.x;
    int end = int(texelFetch(u_tiles, cell(tile + 1), 0).r);
    for (int entry = int(texelFetch(u_tiles, cell(tile), 0).r); entry < end; entry++) {
        int first = int(texelFetch(u_tiles, cell(entry), 0).r);
        vec4 place = texelFetch(u_lights, cell(first), 0);
        vec3 towards = place.xyz - point.position;
        float squared = max(dot(towards, towards), 1e-4), reached = squared / (place.w * place.w);
        if (reached >= 1.0) continue;
        vec4 color = texelFetch(u_lights, cell(first + 1), 0), cone = texelFetch(u_lights, cell(first + 2), 0);
        towards *= inversesqrt(squared);
        float inside = clamp(dot(cone.xyz, -towards) * color.w + cone.w, 0.0, 1.0);
        light += color.rgb * reflected(point, towards) * (inside * inside * (1.0 - reached * reached) / squared);
    }
#endif
    return light;
}
#endif
