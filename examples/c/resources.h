/* The GPU's copies of the game's meshes and images. Each is uploaded when it is first drawn. */
#ifndef RESOURCES_H
#define RESOURCES_H

#include "gl.h"
#include "support.h"

/* The locations of a mesh's attributes in the shaders. */
enum {
    POSITION,
    NORMAL,
    UV,
    COLOR,
    JOINTS,
    WEIGHTS,
    ATTRIBUTE_COUNT
};

typedef struct {
    GLuint vertex_array;
    GLuint buffers[ATTRIBUTE_COUNT];
    GLuint indices;
    GLsizei index_count;
    GLenum topology;
} Mesh;

/* An image can be read both as colours and as plain numbers. */
typedef struct {
    GLuint srgb;
    GLuint linear;
} Textures;

/* Both lists go by quintet_index. */
typedef struct {
    quintet_game game;
    LIST_OF(Mesh) meshes;
    LIST_OF(Textures) images;
} Resources;

const Mesh *find_mesh(Resources *resources, quintet_mesh handle);
GLuint find_texture(Resources *resources, quintet_image handle, bool is_srgb);

void forget_mesh(Resources *resources, quintet_mesh handle);
void forget_image(Resources *resources, quintet_image handle);
void free_resources(Resources *resources);

#endif
