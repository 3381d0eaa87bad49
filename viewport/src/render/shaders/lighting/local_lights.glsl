// The light of the point and spot lights of a pixel's tile.

#if defined(FRAGMENT) && defined(SHADED)
const int TILE = 32;
const int ROW = 1024;

uniform int u_tiles_across;
uniform sampler2D u_lights;
uniform usampler2D u_tiles;
uniform sampler2DShadow u_spot_shadows;

ivec2 cell(int index) {
    return ivec2(index & (ROW - 1), index >> 10);
}

// The radiance that a point sends to the eye from point and spot lights.
vec3 from_local_lights(Point point) {
    vec3 light = vec3(0.0);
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
