#include "math3d.h"

#include <math.h>

quintet_vec3 vec3(float x, float y, float z) {
    return (quintet_vec3){x, y, z};
}

quintet_vec3 add(quintet_vec3 a, quintet_vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

quintet_vec3 scaled(quintet_vec3 vector, float factor) {
    return vec3(vector.x * factor, vector.y * factor, vector.z * factor);
}

static float dot(quintet_vec3 a, quintet_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static quintet_vec3 cross(quintet_vec3 a, quintet_vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static float length(quintet_vec3 vector) {
    return sqrtf(dot(vector, vector));
}

float distance(quintet_vec3 a, quintet_vec3 b) {
    return length(add(a, scaled(b, -1.0f)));
}

quintet_vec3 turned_about_y(quintet_vec3 vector, float degrees) {
    float sine = sinf(degrees * RADIANS_PER_DEGREE);
    float cosine = cosf(degrees * RADIANS_PER_DEGREE);
    return vec3(vector.x * cosine + vector.z * sine, vector.y, vector.z * cosine - vector.x * sine);
}

float clamp(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

quintet_mat4 identity(void) {
    return (quintet_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
}

quintet_mat4 multiply(quintet_mat4 a, quintet_mat4 b) {
    quintet_mat4 product = {{0}};
    for (int across = 0; across < 4; across++) {
        for (int down = 0; down < 4; down++) {
            for (int term = 0; term < 4; term++) {
                product.m[across * 4 + down] += a.m[term * 4 + down] * b.m[across * 4 + term];
            }
        }
    }
    return product;
}

quintet_vec3 column(const quintet_mat4 *matrix, int index) {
    const float *first = &matrix->m[index * 4];
    return vec3(first[0], first[1], first[2]);
}

static void set_column(quintet_mat4 *matrix, int index, quintet_vec3 value) {
    matrix->m[index * 4] = value.x;
    matrix->m[index * 4 + 1] = value.y;
    matrix->m[index * 4 + 2] = value.z;
}

bool is_mirrored(const quintet_mat4 *matrix) {
    return dot(cross(column(matrix, 0), column(matrix, 1)), column(matrix, 2)) < 0.0f;
}

quintet_mat4 inverse_of_rigid(quintet_mat4 matrix) {
    quintet_mat4 inverse = identity();
    for (int axis = 0; axis < 3; axis++) {
        set_column(&inverse, axis, vec3(matrix.m[axis], matrix.m[4 + axis], matrix.m[8 + axis]));
        inverse.m[12 + axis] = -dot(column(&matrix, axis), column(&matrix, 3));
    }
    return inverse;
}

quintet_mat4 facing(quintet_vec3 position, quintet_vec3 forward) {
    quintet_vec3 back = scaled(forward, -1.0f / length(forward));
    quintet_vec3 up = fabsf(back.y) < 0.999f ? vec3(0, 1, 0) : vec3(0, 0, 1);
    quintet_vec3 right = cross(up, back);
    right = scaled(right, 1.0f / length(right));

    quintet_mat4 matrix = identity();
    set_column(&matrix, 0, right);
    set_column(&matrix, 1, cross(back, right));
    set_column(&matrix, 2, back);
    set_column(&matrix, 3, position);
    return matrix;
}

quintet_mat4 turned_like(quintet_mat4 matrix, const quintet_mat4 *other) {
    for (int axis = 0; axis < 3; axis++) {
        set_column(&matrix, axis, scaled(column(other, axis), length(column(&matrix, axis))));
    }
    return matrix;
}

quintet_mat4 perspective(float degrees_high, float aspect, float near_distance, float far_distance) {
    float focal_length = 1.0f / tanf(degrees_high * RADIANS_PER_DEGREE / 2.0f);
    quintet_mat4 matrix = {{0}};
    matrix.m[0] = focal_length / aspect;
    matrix.m[5] = focal_length;
    matrix.m[10] = (far_distance + near_distance) / (near_distance - far_distance);
    matrix.m[11] = -1.0f;
    matrix.m[14] = 2.0f * far_distance * near_distance / (near_distance - far_distance);
    return matrix;
}

quintet_mat4 orthographic(float height, float aspect, float near_distance, float far_distance) {
    quintet_mat4 matrix = identity();
    matrix.m[0] = 2.0f / (height * aspect);
    matrix.m[5] = 2.0f / height;
    matrix.m[10] = 2.0f / (near_distance - far_distance);
    matrix.m[14] = (far_distance + near_distance) / (near_distance - far_distance);
    return matrix;
}
