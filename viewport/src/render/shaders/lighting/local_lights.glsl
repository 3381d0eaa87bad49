// The light of the point and spot lights of a pixel's tile.
//
// A software renderer runs all of a loop's body even for pixels that skip it, and once more to find that the loop has
// ended. So the search for lights in range is a loop of its own, and the costly loops have their tests at the end.

#if defined(FRAGMENT) && defined(SHADED)
const int TILE = 32;
const int ROW = 1024;

uniform int u_tiles_across;
uniform sampler2D u_lights;
uniform usampler2D u_tiles;

ivec2 cell(int index) {
    return ivec2(index & (ROW - 1), index >> 10);
}

#ifdef LOCAL_SHADOWS
// The share of a light that its maps let through. It has two while it changes between resolutions.
float lit_share(int first_texel, vec3 ray, vec3 face, vec3 cone) {
    vec4 right_and_count = texelFetch(u_lights, cell(first_texel), 0);
    vec3 axis = unit_or(cone, vec3(0.0));
    float share = 1.0;
    int number = 1;
    do {
        vec4 map = texelFetch(u_lights, cell(first_texel + number), 0);
        share -= map.w * (1.0 - unblocked_share(ray, face, axis, right_and_count.xyz, map.xyz));
        number++;
    } while (number <= int(right_and_count.w));
    // Rounding must not let a trace of a strong light through a wall.
    return share < 1e-5 ? 0.0 : share;
}
#endif

// Steps `entry` on to the next light of a tile that has `position` in range, or to `end`. It gives that light's first
// texel, and its place and range.
bool find_light(vec3 position, inout int entry, int end, out int first, out vec4 place) {
    for (; entry < end; entry++) {
        first = int(texelFetch(u_tiles, cell(entry), 0).r);
        place = texelFetch(u_lights, cell(first), 0);
        vec3 towards = place.xyz - position;
        if (dot(towards, towards) < place.w * place.w) break;
    }
    return entry < end;
}

// The radiance that a point sends to the eye from one light.
vec3 from_local_light(Point point, int first, vec4 place) {
    vec4 color = texelFetch(u_lights, cell(first + 1), 0);
    vec4 cone = texelFetch(u_lights, cell(first + 2), 0);
    vec3 towards = place.xyz - point.position;
    float squared = max(dot(towards, towards), 1e-4);
    float reached = min(squared / (place.w * place.w), 1.0);
    float nearness = inversesqrt(squared);
    towards *= nearness;
    float inside = clamp(cone.w - dot(cone.xyz, towards), 0.0, 1.0);
    float share = inside * inside * (1.0 - reached * reached) / squared;
#ifdef LOCAL_SHADOWS
    if (place.w < 0.0 && share > 0.0) share *= lit_share(first + 3, point.position - place.xyz, point.face, cone.xyz);
#endif
    return color.rgb * reflected(point, towards, min(color.w * nearness, 1.0)) * share;
}

// The radiance that a point sends to the eye from point and spot lights.
vec3 from_local_lights(Point point) {
    vec3 light = vec3(0.0);
#ifdef LOCAL_LIGHTS
    ivec2 tile_place = ivec2(gl_FragCoord.xy / float(TILE));
    int tile = tile_place.y * u_tiles_across + tile_place.x;
    int entry = int(texelFetch(u_tiles, cell(tile), 0).r);
    int end = int(texelFetch(u_tiles, cell(tile + 1), 0).r);
    int first;
    vec4 place;
    if (!find_light(point.position, entry, end, first, place)) return light;
    do {
        light += from_local_light(point, first, place);
        entry++;
    } while (find_light(point.position, entry, end, first, place));
#endif
    return light;
}
#endif
