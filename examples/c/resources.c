#include "resources.h"

#include <stdlib.h>

static GLuint upload_buffer(GLenum target, const void *bytes, size_t size) {
    GLuint buffer;
    gl.GenBuffers(1, &buffer);
    gl.BindBuffer(target, buffer);
    gl.BufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static void upload_attribute(Mesh *mesh, GLuint location, const void *floats, int width, size_t vertex_count) {
    if (floats == NULL) {
        return;
    }
    mesh->buffers[location] = upload_buffer(GL_ARRAY_BUFFER, floats, vertex_count * (size_t)width * sizeof(float));
    gl.EnableVertexAttribArray(location);
    gl.VertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, 0, NULL);
}

/* Only the first four joints of each vertex. */
static void upload_skin(Mesh *mesh, quintet_game game, quintet_mesh handle) {
    LIST_OF(quintet_influence) influences = {0};
    FILL(influences, quintet_mesh_influences, game, handle, 0);
    const GLsizei stride = sizeof(quintet_influence);
    mesh->buffers[JOINTS] = upload_buffer(GL_ARRAY_BUFFER, influences.items, influences.count * (size_t)stride);
    gl.EnableVertexAttribArray(JOINTS);
    gl.VertexAttribPointer(JOINTS, 4, GL_UNSIGNED_SHORT, GL_FALSE, stride, NULL);
    gl.EnableVertexAttribArray(WEIGHTS);
    gl.VertexAttribPointer(WEIGHTS, 4, GL_FLOAT, GL_FALSE, stride, (void *)offsetof(quintet_influence, weights));
    free(influences.items);
}

static GLenum topology_in_gl(quintet_topology topology) {
    switch (topology) {
    case QUINTET_LINES:
        return GL_LINES;
    case QUINTET_POINTS:
        return GL_POINTS;
    default:
        return GL_TRIANGLES;
    }
}

static void upload_mesh(Mesh *mesh, quintet_game game, quintet_mesh handle) {
    quintet_mesh_info info;
    check(quintet_describe_mesh(game, handle, &info));
    gl.GenVertexArrays(1, &mesh->vertex_array);
    gl.BindVertexArray(mesh->vertex_array);
    upload_attribute(mesh, POSITION, info.positions, 3, info.vertex_count);
    upload_attribute(mesh, NORMAL, info.normals, 3, info.vertex_count);
    upload_attribute(mesh, UV, info.uvs[0], 2, info.vertex_count);
    upload_attribute(mesh, COLOR, info.colors, 4, info.vertex_count);
    if (info.influence_sets > 0) {
        upload_skin(mesh, game, handle);
    }
    mesh->indices = upload_buffer(GL_ELEMENT_ARRAY_BUFFER, info.indices, info.index_count * sizeof *info.indices);
    mesh->index_count = (GLsizei)info.index_count;
    mesh->topology = topology_in_gl(info.topology);
}

static Mesh *mesh_slot(Resources *resources, quintet_mesh handle) {
    RESERVE(resources->meshes, quintet_index(handle) + 1);
    return &resources->meshes.items[quintet_index(handle)];
}

const Mesh *find_mesh(Resources *resources, quintet_mesh handle) {
    Mesh *mesh = mesh_slot(resources, handle);
    if (mesh->vertex_array == 0) {
        upload_mesh(mesh, resources->game, handle);
    }
    return mesh;
}

void forget_mesh(Resources *resources, quintet_mesh handle) {
    Mesh *mesh = mesh_slot(resources, handle);
    gl.DeleteVertexArrays(1, &mesh->vertex_array);
    gl.DeleteBuffers(ATTRIBUTE_COUNT, mesh->buffers);
    gl.DeleteBuffers(1, &mesh->indices);
    *mesh = (Mesh){0};
}

static GLuint upload_image(quintet_game game, quintet_image handle, bool is_srgb) {
    quintet_image_info info;
    check(quintet_describe_image(game, handle, &info));
    GLsizei width = (GLsizei)info.width;
    GLsizei height = (GLsizei)info.height;
    GLuint texture;
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    if (info.floats != NULL) {
        gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, width, height, 0, GL_RGBA, GL_FLOAT, info.floats);
    } else {
        GLint format = is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
        gl.TexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, info.bytes);
    }
    gl.GenerateMipmap(GL_TEXTURE_2D);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

static Textures *image_slot(Resources *resources, quintet_image handle) {
    RESERVE(resources->images, quintet_index(handle) + 1);
    return &resources->images.items[quintet_index(handle)];
}

GLuint find_texture(Resources *resources, quintet_image handle, bool is_srgb) {
    Textures *textures = image_slot(resources, handle);
    GLuint *texture = is_srgb ? &textures->srgb : &textures->linear;
    if (*texture == 0) {
        *texture = upload_image(resources->game, handle, is_srgb);
    }
    return *texture;
}

void forget_image(Resources *resources, quintet_image handle) {
    Textures *textures = image_slot(resources, handle);
    gl.DeleteTextures(1, &textures->srgb);
    gl.DeleteTextures(1, &textures->linear);
    *textures = (Textures){0};
}

/* The GPU's objects go with the window. */
void free_resources(Resources *resources) {
    free(resources->meshes.items);
    free(resources->images.items);
}
