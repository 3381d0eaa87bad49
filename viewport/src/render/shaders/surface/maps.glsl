// Reads a material's maps: by UVs or cast along three axes, and moved by parallax.
//
// `maps.rs` defines a name such as ROUGHNESS_MAP for each map of a variant. It stands for two arguments: the image, and
// the matrix that places it. The matrix's last element picks the UV set.

#ifdef FRAGMENT
uniform vec3 u_eye, u_forward;
uniform float u_orthographic, u_triplanar_sharpness;

vec3 unit_or(vec3 vector, vec3 otherwise) {
    float squared = dot(vector, vector);
    return squared > 1e-36 ? vector * inversesqrt(squared) : otherwise;
}

vec3 towards_eye() {
    return mix(normalize(u_eye - v_position), -u_forward, u_orthographic);
}

// The triangle's normal, on the side that is seen.
vec3 face_normal() {
    return unit_or(cross(dFdx(v_position), dFdy(v_position)), -u_forward);
}

// The mesh's own normal, on the side that is seen.
vec3 seen_face() {
#ifdef NORMALS
    return unit_or(gl_FrontFacing ? v_normal : -v_normal, -u_forward);
#else
    return face_normal();
#endif
}

vec2 mesh_uv(float set) {
#ifdef MORE_UVS
    vec4 sets = set < 1.5 ? v_uvs : v_more_uvs;
    return mix(sets.xy, sets.zw, mod(set, 2.0));
#else
    return mix(v_uvs.xy, v_uvs.zw, set);
#endif
}

#ifdef TRIPLANAR
// A map is the blend of this many readings.
const int SIDES = 3;

// The normal in the space that maps are cast in, on the side that is seen.
vec3 cast_normal() {
#ifdef NORMALS
    return unit_or(gl_FrontFacing ? v_cast_normal : -v_cast_normal, vec3(0.0, 1.0, 0.0));
#else
    return unit_or(cross(dFdx(v_cast_position), dFdy(v_cast_position)), vec3(0.0, 1.0, 0.0));
#endif
}

float side_weight(int side) {
    vec3 weights = pow(max(abs(cast_normal()), 1e-6), vec3(u_triplanar_sharpness));
    return weights[side] / (weights.x + weights.y + weights.z);
}

// Upright and unmirrored from outside. A map on a later UV set was baked for the mesh, and keeps to that set.
vec2 side_uv(float set, int side) {
    vec3 p = v_cast_position;
    vec3 turn = step(0.0, cast_normal()) * 2.0 - 1.0;
    vec2 sides[3] = vec2[](vec2(-p.z * turn.x, -p.y), vec2(p.x, p.z * turn.y), vec2(p.x * turn.z, -p.y));
    return set > 0.5 ? mesh_uv(set) : sides[side];
}
#else
const int SIDES = 1;

float side_weight(int side) {
    return 1.0;
}

vec2 side_uv(float set, int side) {
    return mesh_uv(set);
}
#endif

vec2 placed(mat3 placing, int side) {
    return (placing * vec3(side_uv(placing[2][2], side), 1.0)).xy;
}

// How far parallax moves every map, in pixels. Those mean the same to all UV sets and placings.
vec2 parallax_shift = vec2(0.0);

vec4 read_at(sampler2D image, vec2 uv) {
#ifdef HEIGHT_MAP
    // The shift jumps where one bump hides another, so it must not choose the mipmap.
    mat2 per_pixel = mat2(dFdx(uv), dFdy(uv));
    return textureGrad(image, uv + per_pixel * parallax_shift, per_pixel[0], per_pixel[1]);
#else
    return texture(image, uv);
#endif
}

vec4 read(sampler2D image, mat3 placing) {
    vec4 sum = vec4(0.0);
    for (int side = 0; side < SIDES; side++) {
        sum += read_at(image, placed(placing, side)) * side_weight(side);
    }
    return sum;
}

// The directions of a normal map's red and green on the surface. `normal` is that of the side that it was made for.
mat2x3 tangent_frame(mat3 placing, vec2 uv, vec3 normal) {
#ifdef TANGENTS
    vec3 tangent = unit_or(v_tangent.xyz - normal * dot(normal, v_tangent.xyz), vec3(0.0));
    vec3 bitangent = cross(normal, tangent) * sign(v_tangent.w);
    // The map may lie turned or mirrored on the UVs that the tangents follow.
    mat2 uv_from_map = inverse(mat2(placing));
    mat2x3 frame = mat2x3(tangent, -bitangent);
    return mat2x3(unit_or(frame * uv_from_map[0], tangent), unit_or(frame * -uv_from_map[1], bitangent));
#else
    vec3 across = cross(dFdy(v_position), normal);
    vec3 along = cross(normal, dFdx(v_position));
    float turn = sign(dot(dFdx(v_position), across));
    vec3 tangent = unit_or(across * dFdx(uv.x) + along * dFdy(uv.x), vec3(0.0)) * turn;
    // V runs down the image, and a normal map's green points up it.
    vec3 bitangent = unit_or(across * dFdx(uv.y) + along * dFdy(uv.y), vec3(0.0)) * -turn;
    return mat2x3(tangent, bitangent);
#endif
}

// What a normal map adds to the unit `face`. The tilts of several maps add up, as the slopes of their bumps would.
vec3 read_tilt(sampler2D image, mat3 placing, vec3 face) {
#ifdef TRIPLANAR
    float flip = 1.0;
#else
    // Seen from behind, a bump is a dent.
    float flip = gl_FrontFacing ? 1.0 : -1.0;
#endif
    vec3 tilt = vec3(0.0);
    for (int side = 0; side < SIDES; side++) {
        vec2 uv = placed(placing, side);
        vec3 bump = read_at(image, uv).xyz * 255.0 - 128.0;
        tilt += tangent_frame(placing, uv, face * flip) * bump.xy * (side_weight(side) * flip / max(bump.z, 1.0));
    }
    return tilt;
}
#endif
