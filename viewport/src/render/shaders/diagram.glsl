// Flat-coloured lines and faces over the scene.

uniform mat4 u_clip_from_world;
// The eye's position with a w of 1, or in a flat view the direction to it with a w of 0.
uniform vec4 u_eye;
// In clip space. A line is made bold by drawing it again a pixel away.
uniform vec2 u_shift;
uniform vec4 u_color;

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 8) in mat4x3 a_world;

// A vertex comes this many metres nearer, and this share of its distance, so that it wins over the surface it lies on.
const float PULL = 0.04;
const float PULL_SHARE = 0.003;

void main() {
    vec3 position = a_world * vec4(a_position, 1.0);
    clip_to_section(position);
    vec3 to_eye = u_eye.xyz - position * u_eye.w;
    float share = min(PULL / max(length(to_eye), 1e-6) + PULL_SHARE, 0.25);
    gl_Position = u_clip_from_world * vec4(position + to_eye * share, 1.0);
    gl_Position.xy += u_shift * gl_Position.w;
}
#else
out vec4 color;

void main() {
    color = vec4(u_color.rgb, 1.0) * u_color.a;
}
#endif
