/* A plain forward renderer: diffuse light, the sun's shadow, colour maps, skinning, text and particles. */
#ifndef RENDERER_H
#define RENDERER_H

#include "scene.h"

typedef struct {
    GLuint surface_program;
    GLuint shadow_program;
    GLuint particle_program;
    /* The one of those that is in use. */
    GLuint program;
    GLuint shadow_map;
    GLuint shadow_framebuffer;
    GLuint joint_buffer;
    GLuint particle_array;
    GLuint particle_buffer;
    LIST_OF(quintet_particle) particles;
} Renderer;

Renderer create_renderer(void);
void draw_scene(Renderer *renderer, Scene *scene, const quintet_camera *camera, int width, int height);
void free_renderer(Renderer *renderer);

#endif
