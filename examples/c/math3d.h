/* The little linear algebra that the game needs, on the library's own types. */
#ifndef MATH3D_H
#define MATH3D_H

#include <quintet.h>

#define RADIANS_PER_DEGREE 0.017453292f

quintet_vec3 vec3(float x, float y, float z);
quintet_vec3 add(quintet_vec3 a, quintet_vec3 b);
quintet_vec3 scaled(quintet_vec3 vector, float factor);
float distance(quintet_vec3 a, quintet_vec3 b);
/* Anticlockwise from above. */
quintet_vec3 turned_about_y(quintet_vec3 vector, float degrees);
float clamp(float value, float least, float most);

quintet_mat4 identity(void);
quintet_mat4 multiply(quintet_mat4 a, quintet_mat4 b);
/* Columns 0 to 2 are the axes, and 3 is the origin. */
quintet_vec3 column(const quintet_mat4 *matrix, int index);
bool is_mirrored(const quintet_mat4 *matrix);
/* Of a matrix that only turns and moves. */
quintet_mat4 inverse_of_rigid(quintet_mat4 matrix);
/* Places something at `position`, with its -Z along `forward` and its Y upwards. */
quintet_mat4 facing(quintet_vec3 position, quintet_vec3 forward);
/* Keeps the place and the scale of `matrix`, and takes the axes of `other`. */
quintet_mat4 turned_like(quintet_mat4 matrix, const quintet_mat4 *other);

quintet_mat4 perspective(float degrees_high, float aspect, float near_distance, float far_distance);
quintet_mat4 orthographic(float height, float aspect, float near_distance, float far_distance);

#endif
