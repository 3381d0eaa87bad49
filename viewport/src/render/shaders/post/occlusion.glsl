// Ambient occlusion, by the horizons along slices through each point (Jimenez and others, "Practical Real-Time
// Strategies for Accurate Indirect Occlusion"). Positions are to the right, up and ahead of the eye.
//
// It writes the open share, the depth, and how much the depth of the same surface may differ one texel away.

#ifdef FRAGMENT
// The object, its slot, its depth and its normal, as the surface shader writes them.
uniform usampler2D u_ids;
uniform mat3 u_view_from_world;
// At a depth of one metre.
uniform vec2 u_texel_size;
uniform float u_orthographic, u_radius;
out vec4 result;

const int SLICES = 2;
const int STEPS = 6;
// Each texel of a block of four by four looks other ways, and the blur weighs them all alike.
const int PATTERN[16] = int[](0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);

struct Centre {
    vec3 position, normal, towards_eye;
    // The radius, in metres and in texels.
    float radius, reach;
};

vec3 position_of(ivec2 texel, uvec4 ids) {
    float depth = uintBitsToFloat(ids.z);
    vec2 from_middle = vec2(texel) + 0.5 - vec2(textureSize(u_ids, 0)) * 0.5;
    return vec3(from_middle * u_texel_size * mix(depth, 1.0, u_orthographic), depth);
}

// The angle from the eye's direction to the highest thing along `direction`. With nothing there, it is `flat_angle`.
float horizon(Centre centre, vec2 direction, float flat_angle, float offset) {
    float lowest = cos(flat_angle);
    float highest = lowest;
    for (int index = 0; index < STEPS; index++) {
        float along = (float(index) + offset) / float(STEPS);
        ivec2 texel = ivec2(gl_FragCoord.xy + direction * (1.0 + along * along * centre.reach));
        texel = clamp(texel, ivec2(0), textureSize(u_ids, 0) - 1);
        uvec4 ids = texelFetch(u_ids, texel, 0);
        vec3 apart = position_of(texel, ids) - centre.position;
        float metres = max(length(apart), 1e-9);
        float nearness = clamp(2.5 - 2.5 * metres / centre.radius, 0.0, 1.0);
        // A texel lies a little off the slice, so a flat surface would shade itself.
        float rise = clamp(dot(apart, centre.normal) / metres * 8.0 - 0.8, 0.0, 1.0);
        float weight = ids.x == 0u ? 0.0 : nearness * rise;
        highest = max(highest, mix(lowest, dot(apart, centre.towards_eye) / metres, weight));
    }
    return acos(clamp(highest, -1.0, 1.0));
}

// The light that arrives between the eye's direction and `angle`, on a surface whose normal leans by `lean`.
float arc(float angle, float lean) {
    return cos(lean) + 2.0 * angle * sin(lean) - cos(2.0 * angle - lean);
}

// The light that arrives within a slice, and the light that would with nothing in the way.
vec2 slice_light(Centre centre, vec2 direction, float offset) {
    vec3 across = normalize(vec3(direction, 0.0) - centre.towards_eye * dot(direction, centre.towards_eye.xy));
    vec2 normal = vec2(dot(centre.normal, across), max(dot(centre.normal, centre.towards_eye), 1e-3));
    float lean = atan(normal.x, normal.y);
    float ahead = horizon(centre, direction, PI * 0.5 + lean, offset);
    float behind = horizon(centre, -direction, PI * 0.5 - lean, offset);
    float whole = 4.0 * (cos(lean) + lean * sin(lean));
    return vec2(arc(ahead, lean) + arc(-behind, lean), whole) * length(normal);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    uvec4 ids = texelFetch(u_ids, texel, 0);
    Centre centre;
    centre.position = position_of(texel, ids);
    centre.normal = normalize(u_view_from_world * unpacked_normal(ids.w));
    centre.towards_eye = u_orthographic > 0.0 ? vec3(0.0, 0.0, -1.0) : -normalize(centre.position);
    float texel_metres = u_texel_size.y * mix(centre.position.z, 1.0, u_orthographic);
    // Close up, the radius shrinks, since the picture does not show what lies within it.
    centre.reach = min(u_radius / texel_metres, float(textureSize(u_ids, 0).y) * 0.4);
    centre.radius = centre.reach * texel_metres;

    int turn = PATTERN[(texel.y & 3) * 4 + (texel.x & 3)];
    float offset = (float(turn * 7 & 15) + 0.5) / 16.0;
    int slices = ids.x == 0u ? 0 : SLICES;
    vec2 light = vec2(0.0);
    for (int slice = 0; slice < slices; slice++) {
        float angle = (float(slice) + (float(turn) + 0.5) / 16.0) * PI / float(SLICES);
        light += slice_light(centre, vec2(cos(angle), sin(angle)), offset);
    }
    float facing = max(dot(centre.normal, centre.towards_eye), 0.05);
    vec4 measured = vec4(clamp(light.x / light.y, 0.0, 1.0), centre.position.z, texel_metres * (1.0 + 1.5 / facing), 0.0);
    result = ids.x == 0u ? vec4(1.0, 1e20, 1.0, 0.0) : measured;
}
#endif
