// The light that a point of a surface reflects: from the sky, the suns, and the point and spot lights of its tile.

#if defined(FRAGMENT) && defined(SHADED)
const int MAX_SUNS = 4;
const int TILE = 32;
const int ROW = 1024;

uniform int u_suns, u_tiles_across;
uniform vec3 u_towards_suns[MAX_SUNS], u_sun_colors[MAX_SUNS];
uniform sampler2D u_lights;
uniform usampler2D u_tiles;
uniform sampler2DShadow u_shadow_map, u_spot_shadows;
uniform vec3 u_sky_diffuse[9];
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
    float alpha = point.roughness * point.roughness;
    float alpha2 = alpha * alpha;
    float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
    float masking = 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
    float grazing = 1.0 - clamp(dot(halfway, towards_light), 0.0, 1.0);
    float grazing2 = grazing * grazing;
    vec3 fresnel = mix(point.reflectance, vec3(1.0), grazing2 * grazing2 * grazing);
    return (point.diffuse * (1.0 - fresnel) + fresnel * masking * alpha2 / (spread * spread)) * lit / PI;
}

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

vec3 ambient(Point point) {
    float seen = clamp(dot(point.normal, point.towards_eye), 0.0, 1.0);
    // Karis's fit to the integral of the specular lobe.
    vec4 fit = point.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 lobe = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * seen)) * fit.x + fit.y) + fit.zw;
    vec3 specular = point.reflectance * lobe.x + lobe.y;
    // Light that bounces more than once between the facets, without which rough metal goes dark.
    specular *= 1.0 + point.reflectance * (1.0 / (lobe.x + lobe.y) - 1.0);
    // A rough lobe leans towards the normal.
    vec3 peak = mix(reflect(-point.towards_eye, point.normal), point.normal, point.roughness * point.roughness);
    vec3 mirrored = specular * sky_reflection(normalize(peak), point.roughness);
    return (point.diffuse * (1.0 - specular) * sky_diffuse(point.normal) + mirrored) * point.occlusion * u_sky_intensity;
}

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

// In screen colours. Floors, ceilings and the walls along each axis get a brightness of their own. The head light
// rounds things off, and is too weak to make two of those alike.
vec3 work_lit(Point point, vec3 base) {
    vec3 n = point.normal;
    float by_axis = dot(n * n, vec3(0.87, n.y > 0.0 ? 1.08 : 0.48, 0.66));
    // This tells the walls of a room apart when it is turned by 45 degrees.
    float by_side = 0.03 * (n.x + n.z);
    float head_light = 0.9 + 0.1 * max(dot(n, point.towards_eye), 0.0);
    // Even black shows its shape.
    return to_srgb(mix(base * point.occlusion, vec3(1.0), 0.025)) * (by_axis + by_side) * head_light;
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
        float squared = max(dot(towards, towards), 1e-4);
        float reached = squared / (place.w * place.w);
        if (reached >= 1.0) continue;
        vec4 color = texelFetch(u_lights, cell(first + 1), 0);
        vec4 cone = texelFetch(u_lights, cell(first + 2), 0);
        towards *= inversesqrt(squared);
        float inside = clamp(dot(cone.xyz, -towards) * color.w + cone.w, 0.0, 1.0);
        float share = inside * inside * (1.0 - reached * reached) / squared;
#ifdef SPOT_SHADOWS
        if (place.w < 0.0 && share > 0.0) {
            mat4 atlas_from_world = mat4(texelFetch(u_lights, cell(first + 3), 0), texelFetch(u_lights, cell(first + 4), 0),
                texelFetch(u_lights, cell(first + 5), 0), texelFetch(u_lights, cell(first + 6), 0));
            vec4 seen = atlas_from_world * vec4(point.position + (point.face + towards * 0.5) * sqrt(squared) * 0.008, 1.0);
            share *= unshadowed(u_spot_shadows, seen.xyz / seen.w);
        }
#endif
        light += color.rgb * reflected(point, towards) * share;
    }
#endif
    return light;
}
#endif
