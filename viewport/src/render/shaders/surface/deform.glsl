// Morph targets and skinning, for the surface shader.

#if defined(VERTEX) && defined(DEFORMED)
// Arrays, a texel a vertex: joints and weights for each set of four, then the offsets that morphs have.
uniform sampler2D u_deformation;
// For each morph in use, the array and the weight of its positions and of its normals. Then four columns for each joint.
uniform sampler2D u_pose;
uniform int u_vertices, u_morphs, u_sets, u_joints;

vec4 item(sampler2D table, int index) {
    int width = textureSize(table, 0).x;
    return texelFetch(table, ivec2(index & (width - 1), index / width), 0);
}

void deform(inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    for (int morph = 0; morph < u_morphs; morph++) {
        vec4 used = item(u_pose, morph);
        position += item(u_deformation, int(used.x) * u_vertices + gl_VertexID).xyz * used.y;
        normal += item(u_deformation, int(used.z) * u_vertices + gl_VertexID).xyz * used.w;
    }
    mat4 blend = mat4(0.0);
    for (int set = 0; set < u_sets; set++) {
        int first = set * 2 * u_vertices + gl_VertexID;
        vec4 joints = item(u_deformation, first);
        vec4 weights = item(u_deformation, first + u_vertices);
        for (int at = 0; at < 4; at++) {
            if (weights[at] <= 0.0 || int(joints[at]) >= u_joints) continue;
            int column = u_morphs + int(joints[at]) * 4;
            blend += weights[at] * mat4(item(u_pose, column), item(u_pose, column + 1), item(u_pose, column + 2), item(u_pose, column + 3));
        }
    }
    // The last element is the sum of the weights, which exporters do not always make one.
    if (blend[3][3] > 0.0) {
        mat3 turn = mat3(blend);
        position = (blend * vec4(position, 1.0)).xyz / blend[3][3];
        normal = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1])) * normal * sign(determinant(turn));
        tangent = turn * tangent;
    }
}
#endif
