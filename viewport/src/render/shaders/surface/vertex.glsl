// Places the vertices of a mesh.

uniform mat4 u_clip_from_world;
VARYING vec3 v_position, v_normal;
VARYING vec4 v_tangent, v_uvs, v_color;
flat VARYING uvec2 v_pick;
#ifdef MORE_UVS
VARYING vec4 v_more_uvs;
#endif
#ifdef OBJECT_TRIPLANAR
// Along the object's axes, in metres, and before any posing.
VARYING vec3 v_cast_position, v_cast_normal;
#else
#define v_cast_position v_position
#define v_cast_normal v_normal
#endif
#ifdef VOLUME
flat VARYING mat3 v_mesh_from_world;
#endif

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_tangent;
layout(location = 3) in vec2 a_uv0;
layout(location = 4) in vec2 a_uv1;
layout(location = 5) in vec2 a_uv2;
layout(location = 6) in vec2 a_uv3;
layout(location = 7) in vec4 a_color;
layout(location = 8) in mat4x3 a_world;
layout(location = 12) in uvec2 a_pick;

void main() {
    vec3 position = a_position;
    vec3 normal = a_normal;
    vec3 tangent = a_tangent.xyz;
#ifdef DEFORMED
    deform(position, normal, tangent);
#endif
    v_position = a_world * vec4(position, 1.0);
    // Cofactors turn normals rightly under any scale, and need no division that a zero scale would break.
    mat3 cofactors = mat3(cross(a_world[1], a_world[2]), cross(a_world[2], a_world[0]), cross(a_world[0], a_world[1]));
    float handedness = dot(a_world[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = cofactors * normal * handedness;
    v_normal *= inversesqrt(max(dot(v_normal, v_normal), 1e-36));
    v_tangent = vec4(mat3(a_world) * tangent, a_tangent.w * handedness);
    v_uvs = vec4(a_uv0, a_uv1);
#ifdef MORE_UVS
    v_more_uvs = vec4(a_uv2, a_uv3);
#endif
#ifdef OBJECT_TRIPLANAR
    vec3 scale = vec3(length(a_world[0]), length(a_world[1]), length(a_world[2]));
    v_cast_position = a_position * scale;
    v_cast_normal = a_normal / max(scale, 1e-12);
#endif
#ifdef VOLUME
    v_mesh_from_world = transpose(cofactors) / max(abs(dot(a_world[0], cofactors[0])), 1e-30);
#endif
    v_color = a_color;
    // Merged brushes have no id of their own, but one at each vertex.
    v_pick = a_pick.x == 0u ? uvec2(a_uv3) : a_pick;
    gl_PointSize = 3.0;
    clip_to_section(v_position);
    gl_Position = u_clip_from_world * vec4(v_position, 1.0);
}
#endif
