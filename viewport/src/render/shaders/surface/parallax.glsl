// Parallax occlusion: follows the line of sight below the surface until it meets the height map.

#if defined(FRAGMENT) && defined(HEIGHT_MAP)
const float MAX_PARALLAX_STEPS = 32.0;
const int PARALLAX_REFINEMENTS = 2;
// The cosine below which the line of sight is followed no further, since a flat mesh cannot show relief edge on.
const float FLATTEST_PARALLAX = 0.15;

uniform float u_parallax_depth;

// One reading of the height map. Derivatives are taken beforehand, since neighbouring pixels leave the loop apart.
struct Relief {
    vec2 uv;
    mat2 per_pixel;
    float weight;
};

// From 0 on the surface to 1 at the full depth.
float depth_at(sampler2D image, Relief reliefs[SIDES], vec2 shift) {
    float height = 0.0;
    for (int side = 0; side < SIDES; side++) {
        mat2 per_pixel = reliefs[side].per_pixel;
        vec4 texel = textureGrad(image, reliefs[side].uv + per_pixel * shift, per_pixel[0], per_pixel[1]);
        height += texel[HEIGHT_MAP_CHANNEL] * reliefs[side].weight;
    }
    return clamp(1.0 - height, 0.0, 1.0);
}

// In pixels, how far the line of sight runs along the surface on its way to the full depth.
vec2 deepest_shift(float uv_area) {
    vec3 across = dFdx(v_position);
    vec3 up = dFdy(v_position);
    vec3 face = seen_face();
    vec3 eye = towards_eye();
    float depth = u_parallax_depth * sqrt(length(cross(across, up)) / max(uv_area, 1e-30));
    vec3 travel = (face * dot(face, eye) - eye) * depth / max(dot(face, eye), FLATTEST_PARALLAX);
    float area = dot(across, cross(up, face));
    if (uv_area < 1e-30 || abs(area) < 1e-30) return vec2(0.0);
    return vec2(dot(travel, cross(up, face)), dot(travel, cross(face, across))) / area;
}

// The depth at which the line of sight first meets the relief.
float meeting_depth(sampler2D image, Relief reliefs[SIDES], vec2 deepest) {
    float stride = 1.0 / clamp(ceil(length(deepest)), 2.0, MAX_PARALLAX_STEPS);
    // Each is a depth on the line, and how far the relief lies below it there.
    vec2 above = vec2(0.0, depth_at(image, reliefs, vec2(0.0)));
    vec2 below = above;
    while (below.y > 0.0 && below.x < 1.0) {
        above = below;
        below.x += stride;
        below.y = depth_at(image, reliefs, deepest * below.x) - below.x;
    }
    float depth = mix(above.x, below.x, above.y / max(above.y - below.y, 1e-6));
    for (int refinement = 0; refinement < PARALLAX_REFINEMENTS; refinement++) {
        vec2 between = vec2(depth, depth_at(image, reliefs, deepest * depth) - depth);
        if (between.y > 0.0) {
            above = between;
        } else {
            below = between;
        }
        depth = mix(above.x, below.x, above.y / max(above.y - below.y, 1e-6));
    }
    return depth;
}

vec2 parallax(sampler2D image, mat3 placing) {
    Relief reliefs[SIDES];
    float uv_area = 0.0;
    for (int side = 0; side < SIDES; side++) {
        vec2 uv = placed(placing, side);
        reliefs[side] = Relief(uv, mat2(dFdx(uv), dFdy(uv)), side_weight(side));
        uv_area += abs(determinant(reliefs[side].per_pixel)) * reliefs[side].weight;
    }
    vec2 deepest = deepest_shift(uv_area);
    return deepest * meeting_depth(image, reliefs, deepest);
}
#endif
