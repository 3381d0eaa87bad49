uniform mat3 u_rays;
VARYING vec3 v_ray;

#ifdef VERTEX
void main() {
    v_ray = u_rays * vec3(quad_corner(), 1.0);
    gl_Position = vec4(quad_corner(), 1.0, 1.0);
}
#else
out vec4 color;

void main() {
    float height = normalize(v_ray).y;
    vec3 above = mix(vec3(0.70, 0.75, 0.82), vec3(0.27, 0.42, 0.66), sqrt(clamp(height * 1.4, 0.0, 1.0)));
    vec3 below = mix(vec3(0.36, 0.39, 0.44), vec3(0.165, 0.175, 0.20), sqrt(clamp(-height * 2.0, 0.0, 1.0)));
    color = vec4(mix(below, above, smoothstep(-0.05, 0.02, height)), 1.0);
}
#endif
