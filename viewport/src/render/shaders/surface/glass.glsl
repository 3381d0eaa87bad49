// The light that shines through a surface from the scene behind it.

#if defined(FRAGMENT) && defined(GLASS)
// Beer's coefficient, for each metre.
uniform vec3 u_absorption;

// The line of sight inside the volume, in metres. A thin wall has none.
vec3 path_inside(Point point, Material material) {
#ifdef VOLUME
    vec3 direction = refract(-point.towards_eye, point.normal, 1.0 / material.ior);
    // The thickness is measured in the mesh's own space.
    return direction * material.thickness / max(length(v_mesh_from_world * direction), 1e-12);
#else
    return vec3(0.0);
#endif
}

// The share of the light from behind that reaches the eye.
vec3 transmittance(Point point, vec3 path) {
    float entering = (1.0 - largest(dielectric_albedo(point))) * point.under_sheen * point.under_coat;
    return point.passing * entering * exp(-u_absorption * length(path));
}

#ifdef REFRACTION
// How far rough glass blurs for each unit of alpha and of index above one, in radians. It is less than the rays
// spread, since what is behind glass is most often nearer to that than the eye is.
const float FROST_SPREAD = 0.16;

// With mipmaps. Its alpha is the cover if the backdrop can be seen through, and as the scene's otherwise.
uniform sampler2D u_behind;
uniform sampler2DShadow u_behind_depth;
uniform float u_pixels_per_radian;

// A cubic B-spline, from four bilinear reads. It hides the texels of a coarse level.
vec4 smooth_level(vec2 uv, float level) {
    vec2 size = max(floor(vec2(textureSize(u_behind, 0)) / exp2(level)), 1.0);
    vec2 corner = floor(uv * size - 0.5);
    vec2 t = uv * size - 0.5 - corner;
    vec2 s = 1.0 - t;
    vec2 first = s * s * s / 6.0;
    vec2 second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    vec2 last = t * t * t / 6.0;
    vec2 share = 1.0 - first - second;
    vec2 low = (corner - 0.5 + second / (first + second)) / size;
    vec2 high = (corner + 1.5 + last / share) / size;
    vec4 lower = mix(textureLod(u_behind, low, level), textureLod(u_behind, vec2(high.x, low.y), level), share.x);
    vec4 upper = mix(textureLod(u_behind, vec2(low.x, high.y), level), textureLod(u_behind, high, level), share.x);
    return mix(lower, upper, share.y);
}

// Blurred over about this many pixels.
vec4 blurred_behind(vec2 uv, float pixels) {
    ivec2 size = textureSize(u_behind, 0);
    float level = log2(clamp(pixels, 1.0, float(max(size.x, size.y))));
    vec4 sharper = level < 1.0 ? textureLod(u_behind, uv, 0.0) : smooth_level(uv, floor(level));
    return mix(sharper, smooth_level(uv, floor(level) + 1.0), fract(level));
}

// Where in the picture the line of sight leaves the glass.
vec2 exit_uv(vec3 path) {
    vec2 size = vec2(textureSize(u_behind, 0));
    vec2 straight = gl_FragCoord.xy / size;
#ifdef VOLUME
    vec4 exit = u_clip_from_world * vec4(v_position + path, 1.0);
    vec2 uv = clamp(exit.xy / max(exit.w, 1e-6) * 0.5 + 0.5, 0.0, 1.0);
    // What stands before the glass there must not be seen through it.
    vec2 slope = vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z));
    float depth = gl_FragCoord.z + min(dot(slope, (uv - straight) * size), 0.0) - length(slope);
    return textureLod(u_behind_depth, vec3(uv, depth), 0.0) > 0.99 ? uv : straight;
#else
    return straight;
#endif
}

void write_glass(Point point, Material material, vec3 radiance, float cover) {
    vec3 path = path_inside(point, material);
    vec3 passed = transmittance(point, path);
    float frost = material.roughness * material.roughness * min(material.ior - 1.0, 1.0);
    vec4 behind = blurred_behind(exit_uv(path), frost * FROST_SPREAD * u_pixels_per_radian);
#if defined(COVERAGE) || defined(RADIANCE)
    // A clear pane lets a see-through backdrop show. That can be neither tinted nor bent, so other glass shows the sky.
    float open = 1.0 - clamp(behind.a, 0.0, 1.0);
    bool is_bent = material.ior > 1.0 && length(path) > 0.0;
    float clear = is_bent ? 0.0 : min(passed.r, min(passed.g, passed.b)) * (1.0 - smoothstep(0.0, 0.05, frost));
    vec3 sky = ambient_radiance(point.position, unit_or(path, -point.towards_eye), sqrt(point.passing_alpha));
    write_refracting(radiance + (passed - clear) * open * sky, passed, vec4(behind.rgb, 1.0 - clear * open), v_position, cover);
#else
    write_refracting(radiance, passed, behind, v_position, cover);
#endif
}
#else
void write_glass(Point point, Material material, vec3 radiance, float cover) {
    write_tinting(radiance, transmittance(point, path_inside(point, material)), v_position, cover);
}
#endif
#endif
