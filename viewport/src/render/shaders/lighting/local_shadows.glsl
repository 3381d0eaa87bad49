// Writes and reads the shadow maps of point and spot lights. `lights/shadows/map.rs` lays out their faces.

#ifdef FRAGMENT
// What a map holds: the logarithm of the distance from the light, from a millimetre to 20 km.
// In sixteen bits that has steps of 0.03 %, whatever the light's range.
float shadow_depth(vec3 from_light) {
    return log2(dot(from_light, from_light)) / 48.0 + 0.4;
}

#ifdef LIGHT_DISTANCE
// The light's position and size.
uniform vec4 u_light_source;

void write_light_distance(vec3 position) {
    vec3 from_light = position - u_light_source.xyz;
    gl_FragDepth = shadow_depth(from_light);
    if (dot(from_light, from_light) <= u_light_source.w * u_light_source.w) discard;
}
#endif

#ifdef LOCAL_SHADOWS
// In texels.
const float SHADOW_BORDER = 2.0;
// In metres.
const float LONGEST_STEP = 0.02;
const float DEPTH_ROUNDING = 2.0 / 65535.0;

uniform sampler2DShadow u_shadow_atlas;

// A tent filter over four texels each way, from four filtered comparisons. `place` is in texels.
float filtered_shadow(vec2 place, float depth) {
    vec2 corner = floor(place + 0.5);
    vec2 offset = place + 0.5 - corner;
    vec2 low_weight = 3.0 - 2.0 * offset;
    vec2 high_weight = 1.0 + 2.0 * offset;
    vec2 texel = 1.0 / vec2(textureSize(u_shadow_atlas, 0));
    vec2 low = (corner - 1.5 + (2.0 - offset) / low_weight) * texel;
    vec2 high = (corner + 0.5 + offset / high_weight) * texel;
    float below = low_weight.x * textureLod(u_shadow_atlas, vec3(low.x, low.y, depth), 0.0)
        + high_weight.x * textureLod(u_shadow_atlas, vec3(high.x, low.y, depth), 0.0);
    float above = low_weight.x * textureLod(u_shadow_atlas, vec3(low.x, high.y, depth), 0.0)
        + high_weight.x * textureLod(u_shadow_atlas, vec3(high.x, high.y, depth), 0.0);
    float share = (low_weight.y * below + high_weight.y * above) / 16.0;
    // The outer texels can see a slanted wall farther off than the floor just behind it. So they alone light nothing.
    return max(share - 0.25, 0.0) / 0.75;
}

// Where a direction meets a cube: the place on a face from -1 to 1, and that face's column and row.
vec4 cube_place(vec3 ray) {
    vec3 size = abs(ray);
    bool is_x = size.x >= max(size.y, size.z);
    bool is_y = size.y >= size.z;
    vec3 turned = is_x ? ray : is_y ? ray.yzx : ray.zxy;
    return vec4(turned.yz / abs(turned.x), is_x ? 0.0 : is_y ? 1.0 : 2.0, turned.x < 0.0 ? 1.0 : 0.0);
}

// The share of a light that one of its maps lets through to a point at `ray` from it.
// `map` has the block's origin and a face's side. `right` is zero for a cube, and for one face that looks along
// `axis` it is the way to the right, divided by the tangent of the angle that the face covers.
float unblocked_share(vec3 ray, vec3 face, vec3 axis, vec3 right, vec3 map) {
    bool is_cube = right == vec3(0.0);
    float half_side = map.z * 0.5 - SHADOW_BORDER;
    vec3 size = abs(ray);
    float half_width = is_cube ? max(size.x, max(size.y, size.z)) : dot(ray, axis) / max(length(right), 1e-6);
    float cosine = dot(face, unit_or(ray, face));
    float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
    float texel = half_width / half_side;
    // The point is lifted off its surface until the whole filter clears that.
    ray += face * (texel * (2.2 * sine + 0.2));
    // A step towards the light clears the other wall of a corner. A long one would go through walls.
    ray -= unit_or(ray, face) * min(1.5 * texel, LONGEST_STEP);
    vec2 across = vec2(dot(ray, right), dot(ray, cross(axis, right))) / max(dot(ray, axis), 1e-6);
    vec4 place = is_cube ? cube_place(ray) : vec4(clamp(across, -1.0, 1.0), 0.0, 0.0);
    float depth = shadow_depth(ray) - DEPTH_ROUNDING;
    // A normal map can turn a pixel to a light that its face is turned from. The lift may carry that past an edge.
    float facing = clamp(1.0 - 20.0 * cosine, 0.0, 1.0);
    return facing * filtered_shadow(map.xy + (place.zw + 0.5) * map.z + place.xy * half_side, depth);
}
#endif
#endif
