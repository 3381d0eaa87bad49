// The reflection probes around a point, and their light. `render/probes` lays out the block and the atlas.

#if defined(FRAGMENT) && defined(PROBES)
const int MAX_PROBES = 128;
const int PROBE_SLABS = 64;
// The most that are blended at one point.
const int MAX_NEAR_PROBES = 4;
const float LAST_PROBE_LEVEL = 5.0;
// In texels.
const float PROBE_CELL_SIDE = 256.0;
const float MIN_PROBE_SIDE = 16.0;
// In metres. It tells the two sides of a surface apart that lies right on a face of a box.
const float PROBE_SKIN = 0.02;

struct Probe {
    // Multiplies a row vector.
    mat3x4 box_from_world;
    // With the blend distance.
    vec4 half_size;
    // In the box's space, with 1 for box projection.
    vec4 capture_point;
    // Its cell's first texel, the side of its sharpest level, and its intensity.
    vec4 map;
};

layout(std140) uniform Probes {
    vec4 u_first_slab;
    vec4 u_slabs_per_metre;
    uvec4 u_slabs[3 * PROBE_SLABS];
    // The smallest comes first.
    Probe u_probes[MAX_PROBES];
};
uniform sampler2D u_probe_atlas;

// What `find_probes` has found.
int near_probe_count = 0;
ivec4 near_probes = ivec4(0);
vec4 near_probe_shares = vec4(0.0);
float sky_share = 1.0;

// The piece of a surface that a pixel covers.
struct Footprint {
    vec3 position, face, across, up;
};

// 1 inside the box, and less and less outside it.
float probe_weight(int probe, Footprint pixel) {
    mat3x4 box_from_world = u_probes[probe].box_from_world;
    vec3 facing = vec4(pixel.face, 0.0) * box_from_world;
    vec3 place = vec4(pixel.position, 1.0) * box_from_world + facing * PROBE_SKIN;
    // With antialiasing, a pixel in a room's corner is shaded at its middle, which may lie behind the other wall.
    vec3 slack = 0.5 * (abs(vec4(pixel.across, 0.0) * box_from_world) + abs(vec4(pixel.up, 0.0) * box_from_world));
    vec4 half_size = u_probes[probe].half_size;
    vec3 outside = max(abs(place) - slack - half_size.xyz, 0.0);
    // A surface that turns its back on the box, as the top of a roof does, gets none of the fade.
    vec3 turned_away = smoothstep(0.1, 0.6, facing * sign(place));
    vec3 fade = mix(vec3(max(half_size.w, PROBE_SKIN)), vec3(PROBE_SKIN), turned_away);
    return 1.0 - smoothstep(0.0, 1.0, length(outside / fade));
}

// Each takes what it can of the share that is left. So where two fade into each other, no sky shows between them.
void offer_probe(int probe, Footprint pixel) {
    float share = min(probe_weight(probe, pixel), sky_share);
    if (share <= 0.0) return;
    sky_share -= share;
    if (near_probe_count < MAX_NEAR_PROBES) {
        near_probes[near_probe_count] = probe;
        near_probe_count++;
    }
    near_probe_shares[near_probe_count - 1] += share;
}

// OpenGL 3.3 has no findLSB, but a float's exponent tells the same.
int lowest_bit(uint bits) {
    return (floatBitsToInt(float(bits & (~bits + 1u))) >> 23) - 127;
}

// Call it once for a pixel, before any ambient light is asked for.
void find_probes(vec3 position, vec3 face) {
    Footprint pixel = Footprint(position, face, dFdx(position), dFdy(position));
    ivec3 slab = ivec3(clamp((position - u_first_slab.xyz) * u_slabs_per_metre.xyz, 0.0, float(PROBE_SLABS - 1)));
    uvec4 near = u_slabs[slab.x] & u_slabs[PROBE_SLABS + slab.y] & u_slabs[2 * PROBE_SLABS + slab.z];
    while (near != uvec4(0u) && sky_share > 0.0) {
        int word = near.x != 0u ? 0 : near.y != 0u ? 1 : near.z != 0u ? 2 : 3;
        offer_probe(word * 32 + lowest_bit(near[word]), pixel);
        near[word] &= near[word] - 1u;
    }
}

// From 0 to 1, with up in the middle and down in the corners.
vec2 octahedral_uv(vec3 direction) {
    vec3 point = direction / max(dot(abs(direction), vec3(1.0)), 1e-20);
    vec2 quadrant = step(0.0, point.xz) * 2.0 - 1.0;
    return (point.xz - quadrant * min(point.y, 0.0)) * 0.5 + 0.5;
}

vec3 probe_level(int probe, vec2 uv, float level) {
    vec4 map = u_probes[probe].map;
    float shrink = exp2(-level);
    vec2 origin = level == 0.0 ? vec2(0.0) : PROBE_CELL_SIDE * vec2(1.0, 1.0 - 2.0 * shrink);
    float side = max(floor(map.z * shrink + 0.01), MIN_PROBE_SIDE);
    vec2 texel = map.xy + origin + 0.5 + uv * (side - 1.0);
    return textureLod(u_probe_atlas, texel / vec2(textureSize(u_probe_atlas, 0)), 0.0).rgb * map.w;
}

// The direction in which the probe saw the point where this ray leaves its box.
vec3 box_projected(int probe, vec3 position, vec3 direction) {
    mat3x4 box_from_world = u_probes[probe].box_from_world;
    vec3 half_size = u_probes[probe].half_size.xyz;
    vec3 start = clamp(vec4(position, 1.0) * box_from_world, -half_size, half_size);
    vec3 along = vec4(direction, 0.0) * box_from_world;
    vec3 distances = (half_size - start * sign(along)) / max(abs(along), 1e-6);
    vec3 end = start + along * min(distances.x, min(distances.y, distances.z));
    return normalize(mat3(box_from_world) * (end - u_probes[probe].capture_point.xyz + along * 1e-3));
}

// The probes' share of `ambient_radiance`.
vec3 probe_radiance(vec3 position, vec3 direction, float roughness) {
    float level = blur_level(roughness);
    float sharper = min(floor(level), LAST_PROBE_LEVEL - 1.0);
    vec3 radiance = vec3(0.0);
    for (int index = 0; index < near_probe_count; index++) {
        int probe = near_probes[index];
        // A wide lobe meets the box at no one point.
        float projection = u_probes[probe].capture_point.w * (1.0 - roughness * roughness);
        vec2 uv = octahedral_uv(mix(direction, box_projected(probe, position, direction), projection));
        vec3 seen = mix(probe_level(probe, uv, sharper), probe_level(probe, uv, sharper + 1.0), level - sharper);
        radiance += seen * near_probe_shares[index];
    }
    return radiance;
}

// The probes' share of `ambient_irradiance`.
vec3 probe_irradiance(vec3 normal) {
    vec2 uv = octahedral_uv(normal);
    vec3 irradiance = vec3(0.0);
    for (int index = 0; index < near_probe_count; index++) {
        irradiance += probe_level(near_probes[index], uv, LAST_PROBE_LEVEL) * near_probe_shares[index];
    }
    return irradiance;
}
#endif
